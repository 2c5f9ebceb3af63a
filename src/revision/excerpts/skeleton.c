// An excerpt lacks the headers of most functions and the ends of many loops. For the outline, its
// gaps get what the indentation says they held. The text that is shown has the same length:
//
//     outlined                     shown
//     subroutine relax             [...]
//         do j = 1, n                  do j = 1, n
//            u(j) = 0                     u(j) = 0
//     end do;                      [...]
//         do j = 1, m                  do j = 1, m
#include "skeleton.h"

#include "ovannotate/base/words.h"

#include <strings.h>

static const char GAP[] = "[...]";

typedef struct {
    Arena *arena;
    bool fortran;
    Text outlined, shown;
    unsigned lines;     // how many both have
    ARRAY(size_t) open; // the indentation of each block that is open
    bool in_function;   // a Fortran one, whose END is still to come
} Skeleton;

static size_t indentation(const char *line)
{
    return text_width(line, strspn(line, " \t"), UNIT_DISPLAY);
}

static void add_line(Skeleton *skeleton, const char *outlined, const char *shown)
{
    int width = (int)(strlen(outlined) > strlen(shown) ? strlen(outlined) : strlen(shown));
    text_addf(&skeleton->outlined, "%-*s\n", width, outlined);
    text_addf(&skeleton->shown, "%-*s\n", width, shown);
    skeleton->lines++;
}

static const char *after_folded_word(const char *text, const char *word)
{
    size_t length = strlen(word);
    return strncasecmp(text, word, length) == 0 && !is_identifier_byte(text[length])
               ? skip_blanks(text + length)
               : NULL;
}

static bool closes_block(const Skeleton *skeleton, const char *line)
{
    const char *start = skip_blanks(line), *end = after_folded_word(start, "end");
    return skeleton->fortran
               ? after_folded_word(start, "enddo") || (end && after_folded_word(end, "do"))
               : *start == '}';
}

// A block that opened in a gap: its end must not close another.
static bool closes_unseen_block(const Skeleton *skeleton, const char *line)
{
    return closes_block(skeleton, line) &&
           (!skeleton->open.count ||
            indentation(line) > skeleton->open.items[skeleton->open.count - 1]);
}

static void track_fortran(Skeleton *skeleton, const char *line)
{
    const char *start = skip_blanks(line), *loop = after_folded_word(start, "do");
    const char *end = after_folded_word(start, "end");
    if (loop && !is_digit(*loop))
        ARRAY_PUSH(skeleton->arena, &skeleton->open, indentation(line));
    else if (closes_block(skeleton, line))
        skeleton->open.count -= skeleton->open.count > 0;
    else if (end &&
             (!*end || folded_word_in_list(end, word_length(end), "subroutine function program")))
        skeleton->in_function = false;
}

static void track_braces(Skeleton *skeleton, const char *line)
{
    for (const char *at = line; *at && !starts_with(at, "//");
         at = is_one_of(*at, "\"'") ? skip_quoted(at) : at + 1) {
        if (*at == '{')
            ARRAY_PUSH(skeleton->arena, &skeleton->open, indentation(line));
        else if (*at == '}')
            skeleton->open.count -= skeleton->open.count > 0;
    }
}

static void add_quoted(Skeleton *skeleton, const char *line, bool after_gap)
{
    char *outlined = arena_strdup(skeleton->arena, line);
    if (after_gap && closes_unseen_block(skeleton, line))
        memset(outlined + strspn(line, " \t"), ' ',
               skeleton->fortran ? strlen(skip_blanks(line)) : 1);
    (skeleton->fortran ? track_fortran : track_braces)(skeleton, outlined);
    add_line(skeleton, outlined, line);
}

// Ends the blocks that `next` stands outside of. With NULL, all of them and the function.
static void close_blocks(Skeleton *skeleton, const char *next, Text *gap)
{
    size_t kept = next ? indentation(next) + closes_block(skeleton, next) : 0;
    size_t own = next && !skeleton->fortran; // the function's own brace
    text_add(gap, skeleton->fortran ? "" : ";");
    for (; skeleton->open.count > own && skeleton->open.items[skeleton->open.count - 1] >= kept;
         skeleton->open.count--)
        text_add(gap, skeleton->fortran ? "end do;" : "}");
    if (!next && skeleton->in_function)
        text_add(gap, "end;");
    skeleton->in_function &= next != NULL;
}

static void open_function(Skeleton *skeleton, const char *name, const char *first, Text *gap)
{
    const char *named = strcasestr(first, name);
    bool has_header =
        named &&
        (skeleton->fortran ? strcasestr(first, "subroutine") || strcasestr(first, "function") ||
                                 strcasestr(first, "program")
                           : *skip_blanks(named + strlen(name)) == '(' && !strchr(first, ';'));
    skeleton->in_function = skeleton->fortran;
    if (has_header)
        return;
    text_addf(gap, skeleton->fortran ? "subroutine %s" : "void %s()", name);
    if (!skeleton->fortran && *skip_blanks(first) != '{') {
        text_add(gap, "{");
        ARRAY_PUSH(skeleton->arena, &skeleton->open, 0);
    }
}

// The first line of code from there on. Directives and comments are not indented like it.
static const char *next_code(const Skeleton *skeleton, const Excerpt *excerpt, size_t from)
{
    for (size_t i = from; i < excerpt->lines.count; i++) {
        const char *line = excerpt->lines.items[i].text, *start = skip_blanks(line);
        if (*start && !is_one_of(*start, skeleton->fortran ? "!#&" : "#/"))
            return line;
    }
    return NULL;
}

// Fills the lines before `number`: `closing` goes on the first, and `opening` on the last.
static void add_gap(Skeleton *skeleton, unsigned number, const char *closing, const char *opening)
{
    for (unsigned first = skeleton->lines + 1, line = first; line < number; line++) {
        const char *made = arena_printf(skeleton->arena, "%s%s", line == first ? closing : "",
                                        line + 1 == number ? opening : "");
        // Fixed form keeps the first six columns for labels.
        add_line(skeleton, *made ? arena_printf(skeleton->arena, "      %s", made) : "",
                 line == first || line + 1 == number ? GAP : "");
    }
}

static void add_excerpt(Skeleton *skeleton, const Excerpt *excerpt, const Bodies *bodies)
{
    bool had_gap = false;
    for (size_t i = 0, body = 0; i < excerpt->lines.count; i++) {
        const QuotedLine *line = &excerpt->lines.items[i];
        bool ends = body < bodies->count && i > bodies->items[body].last;
        body += ends;
        bool starts = body < bodies->count && i == bodies->items[body].first;
        bool gap = line->number > skeleton->lines + 1;
        Text closing = {.arena = skeleton->arena}, opening = {.arena = skeleton->arena};
        if (gap && i)
            close_blocks(skeleton, ends || starts ? NULL : next_code(skeleton, excerpt, i),
                         &closing);
        if (starts && (gap || !i))
            open_function(skeleton, bodies->items[body].name, line->text, &opening);
        add_gap(skeleton, line->number, text_string(&closing), text_string(&opening));
        had_gap = !starts && (had_gap || gap);
        add_quoted(skeleton, line->text, had_gap);
    }
    Text closing = {.arena = skeleton->arena};
    close_blocks(skeleton, NULL, &closing);
    add_gap(skeleton, skeleton->lines + 2, text_string(&closing), "");
}

static bool is_gap(const SourceFile *file, unsigned line)
{
    return starts_with(source_line(file, line).bytes, GAP);
}

// A function whose header was made up is marked at its first quoted line.
static void move_made_up_headers(const SourceFile *file)
{
    ARRAY_EACH (each, &file->outline->constructs) {
        Construct *construct = (Construct *)*each;
        unsigned line = construct->header.start.line;
        if (construct->kind != CONSTRUCT_FUNCTION || !is_gap(file, line) ||
            line >= construct->range.end.line)
            continue;
        Bytes first = source_line(file, line + 1);
        uint32_t start = file->line_starts.items[line];
        construct->header =
            (Range){source_position(file, start + (uint32_t)strspn(first.bytes, " \t")),
                    source_position(file, start + (uint32_t)first.length)};
        construct->range.start = source_position(file, start);
    }
}

void skeleton_build(Context *context, Tree *tree, SourceFile *file, const Excerpt *excerpt,
                    const Bodies *bodies)
{
    Arena *arena = context->arena;
    Skeleton skeleton = {arena, source_is_fortran(file), {.arena = arena}, {.arena = arena}};
    add_excerpt(&skeleton, excerpt, bodies);
    file->content = (Bytes){text_string(&skeleton.outlined), skeleton.outlined.length};
    outline_files(context, tree, &(SourceFiles){&file, 1});
    file->content.bytes = text_string(&skeleton.shown);
    file->has_gaps = true;
    ARRAY_KEEP(token, &file->outline->tokens,
               !is_gap(file, source_position(file, token->offset).line));
    move_made_up_headers(file);
}
