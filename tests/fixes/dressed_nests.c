#include "dressed_nests.h"

#include <string.h>

// The choices that are the same all through one function.
typedef struct {
    Language language;
    Text text;
    uint64_t *seed;
    bool omits_braces, braces_below, declares_counters, loads_bounds, is_restricted, keeps_counter;
    bool has_labels, has_names;
    unsigned last_label;
} Dress;

static unsigned below(Dress *dress, unsigned limit)
{
    *dress->seed = *dress->seed * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(*dress->seed >> 33) % limit;
}

static bool is_fortran(const Dress *dress)
{
    return dress->language >= LANGUAGE_FORTRAN_FREE;
}

// Without blanks in fixed form, whose lines are short.
static const char *packed(const Dress *dress, const char *text)
{
    Text kept = {.arena = arena};
    for (; *text; text++)
        text_add_bytes(&kept, text, *text != ' ' || dress->language != LANGUAGE_FORTRAN_FIXED);
    return text_string(&kept);
}

static const char *element_text(const Dress *dress, const Element *element)
{
    char name = DATA_NAMES[element->data];
    const char *first = affine_text(element->first), *second = affine_text(element->second);
    if (element->data >= DATA_S)
        return arena_printf(arena, "%c", name);
    if (element->data == DATA_F)
        first = arena_printf(arena, "%d + (%s) * n + %s", NEST_FLAT_EXTENT / 4, first,
                             *second == '-' ? arena_printf(arena, "(%s)", second) : second);
    if (element->data > DATA_B)
        return packed(dress,
                      arena_printf(arena, is_fortran(dress) ? "%c(%s)" : "%c[%s]", name, first));
    return is_fortran(dress) ? packed(dress, arena_printf(arena, "%c(%s, %s)", name, second, first))
                             : arena_printf(arena, "%c[%s][%s]", name, first, second);
}

// The last two divisors are fixed only in a loop that does not assign them.
static const char *scaled(Dress *dress, const char *element)
{
    static const char *const factors[][2] = {
        {"* 0.5", "* 0.5d0"}, {"* 0.5", "* 0.5d0"},       {"/ h", "/ h"}, {"/ 3", "/ 3"},
        {"/ r[2]", "/ r(2)"}, {"/ (h + 1)", "/ (h + 1)"}, {"/ t", "/ t"}, {"/ v[33]", "/ v(33)"}};
    return arena_printf(arena, "%s %s", element,
                        factors[below(dress, COUNT_OF(factors))][is_fortran(dress)]);
}

static const char *last_term(Dress *dress)
{
    if (below(dress, 8))
        return "1";
    return is_fortran(dress)                 ? "r(i + 1)**3.0"
           : dress->language == LANGUAGE_CXX ? "std::pow(r[i + 1], 3.0)"
                                             : "pow(r[i + 1] + h, 4)";
}

static void print_line(Dress *dress, unsigned label, int indent, const char *line)
{
    bool is_fixed = dress->language == LANGUAGE_FORTRAN_FIXED;
    const char *mark = label ? arena_printf(arena, "%u ", label) : "";
    int width = is_fixed ? 4 + indent : indent;
    text_addf(&dress->text, "%-*s%s\n", width, mark, line);
}

static void print_assignment(Dress *dress, const NestStatement *statement, int indent)
{
    const char *target = element_text(dress, &statement->target);
    const char *plus = dress->language == LANGUAGE_FORTRAN_FIXED  ? "\n     &    + "
                       : dress->language == LANGUAGE_FORTRAN_FREE ? " &\n          + "
                                                                  : " + ";
    Strings terms = {0};
    if (statement->accumulates && is_fortran(dress))
        ARRAY_PUSH(arena, &terms, target);
    for (size_t i = 0; i < statement->read_count; i++) {
        const char *read = element_text(dress, &statement->reads[i]);
        ARRAY_PUSH(arena, &terms, i ? read : scaled(dress, read));
    }
    ARRAY_PUSH(arena, &terms, last_term(dress));
    const char *equals = dress->language == LANGUAGE_FORTRAN_FIXED      ? "=\n     &     "
                         : statement->accumulates && !is_fortran(dress) ? "+="
                                                                        : "=";
    print_line(dress, 0, indent,
               arena_printf(arena, "%s%s %s %s%s", statement->is_guarded ? "if (i > 1) " : "",
                            target, equals, join_strings(arena, &terms, plus),
                            is_fortran(dress) ? "" : ";"));
}

static void print_statement(Dress *dress, const NestStatement *statement, int indent,
                            unsigned shared);

static void print_body(Dress *dress, const NestStatement *loop, int indent, unsigned label)
{
    for (size_t i = 0; i < loop->body.count; i++)
        print_statement(dress, loop->body.items[i], indent + 2,
                        i + 1 == loop->body.count ? label : 0);
}

// `i < n` for a loop up to n - 1, with n from memory if the dress says so.
static const char *c_test(const Dress *dress, const NestStatement *loop)
{
    Affine end = loop->high;
    end.constant++;
    const char *bound = affine_text(end);
    bool is_loaded = dress->loads_bounds && (same_string(bound, "n") || same_string(bound, "m"));
    return arena_printf(arena, "< %s%s", is_loaded ? "g->" : "", bound);
}

static void print_c_loop(Dress *dress, const NestStatement *loop, int indent)
{
    char name = COUNTER_NAMES[loop->depth];
    const char *low = affine_text(loop->low), *type = dress->declares_counters ? "int " : "";
    bool has_braces = loop->body.count > 1 || !dress->omits_braces;
    const char *header =
        loop->step < 0 ? arena_printf(arena, "for (%s%c = %s; %c >= %s; %c--)", type, name,
                                      affine_text(loop->high), name, low, name)
                       : arena_printf(arena, "for (%s%c = %s; %c %s; %c%s)", type, name, low, name,
                                      c_test(dress, loop), name, loop->step == 1 ? "++" : " += 2");
    print_line(dress, 0, indent,
               arena_printf(arena, "%s%s%s", header, has_braces && !dress->braces_below ? " {" : "",
                            below(dress, 4) ? "" : " // a remark"));
    if (has_braces && dress->braces_below)
        print_line(dress, 0, indent, "{");
    print_body(dress, loop, indent, 0);
    if (has_braces)
        print_line(dress, 0, indent, "}");
}

// `shared` is the label of the loop around, if this one is its last statement.
static void print_fortran_loop(Dress *dress, const NestStatement *loop, int indent, unsigned shared)
{
    const char *low = affine_text(loop->low), *high = affine_text(loop->high);
    unsigned number = dress->last_label += 10;
    unsigned label = !dress->has_labels ? 0 : shared ? shared : number;
    const char *name = dress->has_names ? arena_printf(arena, "loop%u", number) : "";
    print_line(dress, 0, indent,
               arena_printf(arena, "%s%sdo %s%c = %s, %s%s", name, *name ? ": " : "",
                            label ? arena_printf(arena, "%u ", label) : "",
                            COUNTER_NAMES[loop->depth], loop->step < 0 ? high : low,
                            loop->step < 0 ? low : high,
                            loop->step == 1 ? "" : arena_printf(arena, ", %d", loop->step)));
    print_body(dress, loop, indent, dress->omits_braces ? label : 0);
    if (!label || !shared)
        print_line(dress, label, indent,
                   label ? "continue" : arena_printf(arena, "end do%s%s", *name ? " " : "", name));
}

static void print_statement(Dress *dress, const NestStatement *statement, int indent,
                            unsigned shared)
{
    if (!statement->is_loop)
        print_assignment(dress, statement, indent);
    else if (is_fortran(dress))
        print_fortran_loop(dress, statement, indent, shared);
    else
        print_c_loop(dress, statement, indent);
}

static void print_c_head(Dress *dress, const char *name)
{
    const char *only = dress->is_restricted ? "__restrict " : "";
    text_addf(&dress->text,
              "%svoid %s_(const struct sizes *g, double (*%sa)[E], double (*%sb)[E], double *%sv,\n"
              "    double *%sw, double *%sf, const double *r, double *out)\n"
              "{\n  const int n = g->n, m = g->m;\n  int i = 9, j = 9, k = 9;\n"
              "  double s = 1, t = 1, h = r[0];\n",
              dress->language == LANGUAGE_CXX ? "EXPORT " : "", name, only, only, only, only, only);
}

static void print_fortran_head(Dress *dress, const char *name)
{
    const char *lines[] = {arena_printf(arena, "subroutine %s(g, a, b, v, w, f, r, out)", name),
                           "implicit none",
                           "integer g(2), n, m, i, j, k, e",
                           arena_printf(arena, "parameter (e = %d)", NEST_EXTENT - 1),
                           "double precision a(0:e, 0:e), b(0:e, 0:e), v(0:e), w(0:e)",
                           "double precision f(0:*), r(0:e), out(0:1), s, t, h",
                           "n = g(1); m = g(2); s = 1; t = 1; h = r(0); i = 9; j = 9"};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        print_line(dress, 0, 2, lines[i]);
}

const char *dressed_prelude(Language language)
{
    if (language >= LANGUAGE_FORTRAN_FREE)
        return "";
    return arena_printf(arena, "%s\nenum { E = %d };\nstruct sizes { int n, m; };\n",
                        language == LANGUAGE_C ? "#include <math.h>"
                                               : "#include <cmath>\n#define EXPORT extern \"C\"",
                        NEST_EXTENT);
}

const char *dressed_nest(Language language, const char *name, const Nest *nest, uint64_t *seed)
{
    Dress dress = {language, {.arena = arena}, seed};
    bool *habits[] = {&dress.omits_braces, &dress.braces_below,  &dress.declares_counters,
                      &dress.loads_bounds, &dress.is_restricted, &dress.has_labels};
    for (size_t i = 0; i < COUNT_OF(habits); i++)
        *habits[i] = below(&dress, 2);
    dress.has_names = !dress.has_labels && !below(&dress, 3);
    dress.keeps_counter = !below(&dress, 8);
    if (is_fortran(&dress))
        print_fortran_head(&dress, name);
    else
        print_c_head(&dress, name);
    ARRAY_EACH (loop, &nest->loops)
        print_statement(&dress, *loop, 2, 0);
    if (nest->keeps_s)
        print_line(&dress, 0, 2, is_fortran(&dress) ? "out(0) = s" : "out[0] = s;");
    if (dress.keeps_counter)
        print_line(&dress, 0, 2,
                   is_fortran(&dress) ? "out(1) = i + 16 * j" : "out[1] = i + 16 * j;");
    print_line(&dress, 0, is_fortran(&dress) ? 2 : 0, is_fortran(&dress) ? "end" : "}");
    return text_string(&dress.text);
}
