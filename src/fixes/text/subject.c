#include "subject.h"

#include "ovannotate/base/words.h"

// A Fortran loop's range starts at its name, if it has one, and a label stands before that.
static bool has_own_lines(const Construct *loop)
{
    const SourceFile *file = loop->file;
    uint32_t end = loop->range.end.offset;
    end += starts_with(file->content.bytes + end - 1, "};");
    return starts_line(file, loop->range.start.offset) && ends_line(file, end) &&
           loop->range.start.line == loop->header.start.line;
}

static bool is_part_of(const Subject *subject, const Pragma *pragma, const Construct *directive)
{
    unsigned line = line_at(subject->file, pragma->span.start);
    return pragma->kind == PRAGMA_OPENMP && directive && line >= directive->header.start.line &&
           line <= directive->header.end.line;
}

static bool applies_to_loop(const Subject *subject, const Pragma *pragma)
{
    return pragma->kind == PRAGMA_VECTOR || is_part_of(subject, pragma, subject->directive);
}

// Fortran's other directives stand for themselves. In C they would apply to the loop too.
static bool is_neutral(const Subject *subject, const Pragma *pragma)
{
    return pragma->kind != PRAGMA_OTHER &&
           (pragma->kind != PRAGMA_OPENMP || source_is_fortran(subject->file));
}

// The loop's own pragmas must come last, and may have one #if ... #endif around them.
static bool read_pragmas_before(Arena *arena, Subject *subject)
{
    Pragmas lead = pragmas_before(arena, subject->file, subject->loop->range.start.offset);
    size_t first = 0, end;
    for (; first < lead.count && !applies_to_loop(subject, &lead.items[first]); first++)
        if (!is_neutral(subject, &lead.items[first]))
            return false;
    if (first == lead.count)
        return !subject->directive;
    bool has_directive = false;
    for (end = first; end < lead.count && applies_to_loop(subject, &lead.items[end]); end++) {
        subject->has_vector_pragma |= lead.items[end].kind == PRAGMA_VECTOR;
        has_directive |= lead.items[end].kind == PRAGMA_OPENMP;
    }
    bool is_guarded = end + 1 == lead.count && lead.items[end].kind == PRAGMA_ENDIF && first &&
                      lead.items[first - 1].kind == PRAGMA_IF && !source_is_fortran(subject->file);
    subject->first_line = line_at(subject->file, lead.items[first - is_guarded].span.start);
    return (end == lead.count || is_guarded) && has_directive == (subject->directive != NULL);
}

// Any other token before the loop is a label, or a macro that may expand to a pragma.
static bool read_code_before(Subject *subject)
{
    const SourceFile *file = subject->file;
    const Token *previous = code_before(file, subject->loop->range.start.offset);
    if (source_is_fortran(file) || !previous || token_in(file, previous, "; { }"))
        return true;
    const Token *open = token_in(file, previous, ")") ? matching_bracket(file, previous) : NULL;
    const Token *keyword = open ? code_before(file, open->offset) : NULL;
    subject->sole_after = previous;
    return keyword ? token_in(file, keyword, "for if while") : token_in(file, previous, "else do");
}

static bool only_has_simd_directives(const Construct *construct)
{
    ARRAY_EACH (child, &construct->children)
        if (((*child)->kind == CONSTRUCT_DIRECTIVE && !same_string((*child)->directive, "simd")) ||
            (*child)->kind == CONSTRUCT_LAMBDA || !only_has_simd_directives(*child))
            return false;
    return true;
}

static bool is_simd_line(const SourceFile *file, const Pragma *pragma)
{
    Tokens tokens = span_tokens(file, pragma->span);
    const Token *word = tokens.first + (source_is_fortran(file) ? 1 : 3);
    word += word < tokens.end && token_in(file, word, "end");
    return pragma->kind == PRAGMA_OPENMP && word < tokens.end && token_in(file, word, "simd");
}

static bool read_pragmas_inside(Arena *arena, Subject *subject)
{
    subject->inside = pragmas_within(arena, subject->file, span_of_range(subject->loop->range));
    ARRAY_EACH (pragma, &subject->inside)
        if (pragma->kind != PRAGMA_VECTOR && !is_simd_line(subject->file, pragma))
            return false;
    return only_has_simd_directives(subject->loop);
}

bool subject_read(Arena *arena, Loops *loops, const Construct *loop, Subject *subject)
{
    const NestFacts *facts = loop ? loops_facts(loops, loop) : NULL;
    if (!facts || facts->is_too_large || loops_find(loops, loop)->syntax.hides_code)
        return false;
    const Construct *directive = loop_directive(loop);
    *subject = (Subject){loop->file,
                         loop,
                         loops_find(loops, loop),
                         facts,
                         .directive = directive,
                         .first_line = loop->range.start.line,
                         .last_line = (directive ? directive : loop)->range.end.line};
    return header_read(loop, facts->loop, &subject->header) && has_own_lines(loop) &&
           read_pragmas_before(arena, subject) && read_code_before(subject) &&
           read_pragmas_inside(arena, subject);
}

bool subject_shares_end(const Subject *subject)
{
    const Construct *outer = outer_loop(subject->loop);
    return source_is_fortran(subject->file) && outer &&
           outer->range.end.line == subject->loop->range.end.line;
}
