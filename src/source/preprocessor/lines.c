#include "ovannotate/source/preprocessor.h"

#include "ovannotate/base/words.h"

// What follows the '#', with continuation lines joined, and one space for each run of blanks and
// comments.
static const char *clean_line(Arena *arena, const char **at)
{
    Text text = {.arena = arena};
    bool gap = false;
    const char *next = *at + 1;
    while (*next && !is_line_end(*next)) {
        const char *start = next;
        if (splice_length(next)) {
            next += splice_length(next);
        } else if (starts_with(next, "/*")) {
            const char *end = strstr(next + 2, "*/");
            next = end ? end + 2 : next + strlen(next);
            gap = true;
        } else if (starts_with(next, "//")) {
            while (*next && !is_line_end(*next))
                next += splice_length(next) ? splice_length(next) : 1;
        } else if (is_blank(*next)) {
            next = skip_blanks(next);
            gap = true;
        } else {
            next = *next == '"' ? skip_quoted(next) : next + 1 + strcspn(next + 1, "\\/\" \t\r\n");
            if (gap && text.length)
                text_add(&text, " ");
            text_add_bytes(&text, start, (size_t)(next - start));
            gap = false;
        }
    }
    *at = next;
    return text_string(&text);
}

// `keyword` is #if, #elif or one of their short forms, which are spelled out as with defined().
static const char *read_condition(Arena *arena, const char *keyword, size_t length)
{
    const char *rest = skip_blanks(keyword + length);
    if (word_in_list(keyword, length, "if elif"))
        return rest;
    bool negated = word_in_list(keyword, length, "ifndef elifndef");
    return arena_printf(arena, "%sdefined(%.*s)", negated ? "!" : "", (int)word_length(rest), rest);
}

PreprocessorLine preprocessor_read_line(Arena *arena, const char **at)
{
    const char *text = clean_line(arena, at);
    size_t length = word_length(text);
    const char *rest = skip_blanks(text + length);
    if (word_in_list(text, length, "if ifdef ifndef elif elifdef elifndef"))
        return (PreprocessorLine){*text == 'i' ? LINE_IF : LINE_ELSE,
                                  .text = read_condition(arena, text, length)};
    if (after_word(text, "else"))
        return (PreprocessorLine){LINE_ELSE};
    if (after_word(text, "endif"))
        return (PreprocessorLine){LINE_ENDIF};
    if (word_in_list(text, length, "define undef") && word_length(rest))
        return (PreprocessorLine){*text == 'd' ? LINE_DEFINE : LINE_UNDEF,
                                  arena_strndup(arena, rest, word_length(rest)),
                                  rest + word_length(rest)};
    if (after_word(text, "include") && is_one_of(*rest, "\"<'"))
        return (PreprocessorLine){LINE_INCLUDE,
                                  arena_strndup(arena, rest + 1, strcspn(rest + 1, "\">'")),
                                  .quoted = *rest != '<'};
    if (after_word(text, "include") && word_length(rest))
        return (PreprocessorLine){LINE_COMPUTED_INCLUDE,
                                  arena_strndup(arena, rest, word_length(rest))};
    if (after_word(text, "pragma") && after_word(rest, "omp"))
        return (PreprocessorLine){LINE_OPENMP, .text = after_word(rest, "omp")};
    return (PreprocessorLine){LINE_OTHER};
}

static bool starts_line(const char *start, const char *at)
{
    while (at > start && is_blank(at[-1]))
        at--;
    return at == start || is_line_end(at[-1]);
}

bool preprocessor_next_line(Arena *arena, PreprocessorScan *scan, PreprocessorLine *line)
{
    scan->passed_statement = false;
    for (const char *at = scan->at;
         (at = strpbrk(at, scan->passed_statement ? "#/\"" : "#/\";"));) {
        if (*at == '#' && starts_line(scan->start, at)) {
            *line = preprocessor_read_line(arena, &at);
            scan->at = at;
            return true;
        }
        if (starts_with(at, "/*")) {
            if (!(at = strstr(at + 2, "*/")))
                break;
            at += 2;
        } else if (starts_with(at, "//")) {
            at += strcspn(at, "\r\n");
        } else {
            scan->passed_statement |= *at == ';';
            at = *at == '"' ? skip_quoted(at) : at + 1;
        }
    }
    return false;
}
