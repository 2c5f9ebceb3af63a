// Fills in a CMake or autoconf template without guessing. A value that only the build knows becomes
// an undeclared name, so that code which uses it fails to parse and gets no hint.
//
//     #cmakedefine USE_MPI              (an empty line)
//     #cmakedefine01 USE_GPU            #define USE_GPU 0
//     #define WIDTH @WIDTH@             #define WIDTH set_by_the_build
#include "templates.h"

#include "ovannotate/base/words.h"

SourceFile *template_of_header(Arena *arena, const Tree *tree, const SourceFile *from,
                               const char *name)
{
    static const char *const suffixes[] = {".in", ".cmake", ".cmake.in"};
    SourceFile *file = NULL;
    for (size_t i = 0; i < COUNT_OF(suffixes) && !file; i++) {
        const char *path = arena_printf(arena, "%s%s", name, suffixes[i]);
        file = tree_resolve_include(tree, from, path);
        // Templates often lie in a folder of their own, such as cmake/.
        file = file ? file : tree_resolve_include(tree, from, path_base_name(path));
    }
    return file;
}

// The length of the @NAME@ or ${NAME} that the text starts with, or 0.
static size_t placeholder_length(const char *text)
{
    size_t opening = *text == '@' ? 1 : starts_with(text, "${") ? 2 : 0;
    size_t name = opening ? word_length(text + opening) : 0;
    return name && text[opening + name] == (opening == 1 ? '@' : '}') ? opening + name + 1 : 0;
}

static void add_filled(Text *text, const char *line)
{
    for (size_t length; *line; line += length ? length : 1) {
        if ((length = placeholder_length(line)))
            text_add(text, "set_by_the_build");
        else
            text_add_bytes(text, line, 1);
    }
}

static void add_line(Text *text, const char *line)
{
    const char *start = skip_blanks(line), *rest;
    const char *directive = *start == '#' ? skip_blanks(start + 1) : "";
    if ((rest = after_word(directive, "cmakedefine01"))) {
        text_addf(text, "#ifndef %s\n#define %.*s 0\n#endif", rest, (int)word_length(rest), rest);
    } else if ((rest = after_word(directive, "cmakedefine"))) {
        // Without a value of the build's it is an option, which a -D flag may still turn on.
        if (strpbrk(rest, "@$")) {
            text_add(text, "#define ");
            add_filled(text, rest);
        }
    } else if (!after_word(directive, "undef") &&
               !(placeholder_length(start) && !*skip_blanks(start + placeholder_length(start)))) {
        add_filled(text, line);
    }
    text_add(text, "\n");
}

const char *template_fill(Arena *arena, Bytes template)
{
    Text text = {.arena = arena};
    for (const char *at = template.bytes + bom_length(template); *at;) {
        size_t length = strcspn(at, "\r\n");
        add_line(&text, arena_strndup(arena, at, length));
        at += length + (starts_with(at + length, "\r\n") ? 2 : at[length] != '\0');
    }
    return text_string(&text);
}
