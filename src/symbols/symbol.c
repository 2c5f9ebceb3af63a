// Decodes a symbol by taking off, in turn, what MAQAO and the compiler added to a function's name:
//
//     _Z5relaxi._omp_fn.1#0x4a6160   MAQAO's marks give the address
//     _Z5relaxi._omp_fn.1            the suffixes say that it is gcc's outlined region number 1
//     _Z5relaxi                      what is left is read as C++ or Fortran, or is a plain name
#include "symbol_parts.h"

#include "ovannotate/base/text.h"

#include <ctype.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

// The demangler of gcc's C++ support library. Unlike __cxa_demangle it hands over its text in
// pieces and keeps nothing on the heap, so it can be left at any point.
int __gcclibcxx_demangle_callback(const char *mangled, void (*take)(const char *, size_t, void *),
                                  void *data);

// A name of 300 bytes can refer to its own parts so often that it stands for gigabytes.
enum { LONGEST_DEMANGLED = 1 << 18 };

typedef struct {
    Text text;
    jmp_buf too_long;
} Demangling;

static void take_piece(const char *piece, size_t length, void *data)
{
    Demangling *demangling = data;
    if (demangling->text.length > LONGEST_DEMANGLED)
        longjmp(demangling->too_long, 1);
    text_add_bytes(&demangling->text, piece, length);
}

static bool demangle(const char *mangled, Demangling *demangling)
{
    if (setjmp(demangling->too_long))
        return false;
    return __gcclibcxx_demangle_callback(mangled, take_piece, demangling) == 0;
}

const char *symbol_demangle(Arena *arena, const char *text)
{
    Demangling demangling = {{arena}};
    return starts_with(text, "_Z") && demangle(text, &demangling) ? text_string(&demangling.text)
                                                                  : text;
}

static long number_at(const char *text)
{
    return isdigit((unsigned char)*text) ? strtol(text, NULL, 10) : -1;
}

// Cuts off what MAQAO appends: "#0x4a6160" is an address that tells functions of one name apart,
// and "#omp#loop#2" marks a region of Intel's classic compiler.
static void take_maqao_marks(char *name, Symbol *symbol)
{
    char *mark = strstr(name, "#0x");
    if (mark) {
        symbol->address = strtoull(mark + 1, NULL, 16);
        *mark = '\0';
    }
    mark = strstr(name, "#omp");
    if (mark) {
        symbol->outlining = OUTLINED_UNNUMBERED;
        *mark = '\0';
    }
}

// Some compilers name a region by its function and its directive's line. For such a name, this
// notes the line and returns the function's name. Any other name is returned unchanged.
static char *take_line_wrapper(char *name, Symbol *symbol)
{
    char *inner = NULL, *end = NULL;
    const char *line = NULL;
    if (starts_with(name, "L_") && (end = strstr(name, "__par_"))) {
        // Classic Intel: L_relax_123__par_loop0_2.0
        *end = '\0';
        inner = name + strlen("L_");
        end = strrchr(name, '_');
        line = end + 1;
    } else if (starts_with(name, "__nv_") && (end = strstr(name, "_F1L"))) {
        // Classic flang and NVIDIA: __nv_relax__F1L123_1
        inner = name + strlen("__nv_");
        line = end + strlen("_F1L");
    } else if (starts_with(name, "__omp_offloading_")) {
        // clang's target regions: __omp_offloading_DEVICE_INODE_relax_l123
        inner = strchr(name + strlen("__omp_offloading_"), '_');
        inner = inner ? strchr(inner + 1, '_') : NULL;
        for (char *at = inner; at && (at = strstr(at + 1, "_l"));)
            if (number_at(at + 2) >= 0)
                end = at;
        inner = inner ? inner + 1 : NULL;
        line = end ? end + 2 : NULL;
    }
    if (!line || end < inner)
        return name;
    symbol->outlining = OUTLINED_AT_LINE;
    symbol->number = number_at(line);
    *end = '\0';
    return inner;
}

// Cuts off and returns the suffixes: "f(int) [clone .a.0] [clone .b]" and "f.a.0.b" give ".a.0.b".
static const char *take_suffixes(Arena *arena, char *name)
{
    static const char clone[] = " [clone ";
    Text suffixes = {.arena = arena};
    char *first = strstr(name, clone);
    for (const char *at = first; at; at = strstr(at + 1, clone))
        text_add_bytes(&suffixes, at + strlen(clone), strcspn(at + strlen(clone), "]"));
    if (!first) {
        // LLVM's demangler writes "f(int) (.a.0)". Dots within a signature are an ellipsis.
        char *tail = strrchr(name, ')');
        first = strstr(name, " (.");
        // A dot also joins a Fortran module and its submodule: __geo.impl_MOD_area,
        // geo.impl_mp_area_.
        tail = tail ? tail : strstr(name, "_MOD_");
        tail = tail ? tail : strstr(name, "_mp_");
        first = first ? first : strchr(tail ? tail : name, '.');
        if (first)
            text_add(&suffixes, strchr(first, '.'));
    }
    if (first)
        *first = '\0';
    return text_string(&suffixes);
}

// clang adds ".omp_outlined" once for each level of nested regions, and a number to make it unique:
// ".omp_outlined.omp_outlined.7" has depth 1 and number 7.
static void read_clang_suffix(const char *suffixes, Symbol *symbol)
{
    static const char marker[] = ".omp_outlined";
    const char *last = strstr(suffixes, marker);
    for (const char *next; (next = strstr(last + 1, marker)); last = next)
        symbol->depth++;
    last += strlen(marker);
    last += strspn(last, ".");
    symbol->is_debug_body = starts_with(last, "_debug__");
    last += symbol->is_debug_body ? strlen("_debug__") : 0;
    symbol->outlining = OUTLINED_CLANG;
    symbol->number = number_at(last + strspn(last, "."));
}

static void read_suffixes(const char *suffixes, Symbol *symbol)
{
    const char *gcc = strstr(suffixes, "._omp_fn.");
    if (symbol->outlining != OUTLINED_NO || strstr(suffixes, ".omp.reduction"))
        return;
    if (gcc) {
        symbol->number = number_at(gcc + strlen("._omp_fn."));
        symbol->outlining = symbol->number < 0 ? OUTLINED_UNNUMBERED : OUTLINED_GCC;
    } else if (strstr(suffixes, ".omp_outlined")) {
        read_clang_suffix(suffixes, symbol);
    } else if (strstr(suffixes, ".omp_task_entry") || strstr(suffixes, ".DIR.OMP.TASK")) {
        symbol->outlining = OUTLINED_UNNUMBERED;
        symbol->is_task = true;
    } else if (strstr(suffixes, ".DIR.OMP.") || strstr(suffixes, ".extracted") ||
               strstr(suffixes, ".omp_par") || strstr(suffixes, "._omp_fn")) {
        symbol->outlining = OUTLINED_UNNUMBERED;
    }
}

Symbol symbol_decode(Arena *arena, const char *text)
{
    Symbol symbol = {.scope = "", .number = -1, .cut_off = ends_with(text, "...")};
    char *name = arena_strndup(arena, text, strlen(text) - (symbol.cut_off ? strlen("...") : 0));
    take_maqao_marks(name, &symbol);
    name = take_line_wrapper(name, &symbol);
    read_suffixes(take_suffixes(arena, name), &symbol);
    // A number at the very end may have lost digits.
    if (symbol.cut_off && symbol.outlining != OUTLINED_NO)
        symbol.outlining = OUTLINED_UNNUMBERED;

    symbol.plain = name;
    const char *demangled = symbol.cut_off ? name : symbol_demangle(arena, name);
    if (starts_with(demangled, "_Z"))
        symbol_read_mangled_start(arena, demangled, &symbol);
    else if (strpbrk(demangled, "(<:"))
        symbol_read_cxx(arena, demangled, &symbol);
    else if (*name && !symbol_read_fortran(arena, name, &symbol))
        symbol.name = name;
    return symbol;
}
