// Splits an OpenMP directive into its words and its clauses. "parallel for simd collapse(2)" has
// the words "parallel for simd" and the clauses "collapse(2)". The last word says that it applies
// to a loop.
#include "openmp.h"

#include "ovannotate/base/words.h"
#include "preprocessor/arms.h"

#include <stdlib.h>

typedef struct {
    const char *word;
    Binding binds;
    const char *followers; // the words that combine with it
} DirectiveWord;

// A word comes before those that it starts with.
static const DirectiveWord directive_words[] = {
    {"parallel", BINDS_BLOCK, "for do loop sections workshare master masked"},
    {"for", BINDS_LOOP, "simd"},
    {"do", BINDS_LOOP, "simd"},
    {"simd", BINDS_LOOP, ""},
    {"loop", BINDS_LOOP, ""},
    {"distribute", BINDS_LOOP, "parallel simd"},
    {"tile", BINDS_LOOP, ""},
    {"unroll", BINDS_LOOP, ""},
    {"taskloop", BINDS_LOOP, "simd"},
    {"taskgroup", BINDS_BLOCK, ""},
    {"taskwait", BINDS_NOTHING, ""},
    {"taskyield", BINDS_NOTHING, ""},
    {"task", BINDS_BLOCK, ""},
    {"target", BINDS_BLOCK, "teams parallel simd loop data update enter exit"},
    {"data", BINDS_BLOCK, ""},
    {"update", BINDS_NOTHING, ""},
    {"enter", BINDS_NOTHING, ""},
    {"exit", BINDS_NOTHING, ""},
    {"teams", BINDS_BLOCK, "distribute loop"},
    {"sections", BINDS_BLOCK, ""},
    {"section", BINDS_BLOCK, ""},
    {"workshare", BINDS_BLOCK, ""},
    {"single", BINDS_BLOCK, ""},
    {"master", BINDS_BLOCK, "taskloop"},
    {"masked", BINDS_BLOCK, "taskloop"},
    {"critical", BINDS_BLOCK, ""},
    {"atomic", BINDS_BLOCK, ""},
    {"ordered", BINDS_BLOCK, ""},
    {"scope", BINDS_BLOCK, ""},
};

static const DirectiveWord *find_word(const char *text, bool fortran)
{
    for (size_t i = 0; i < COUNT_OF(directive_words); i++) {
        const char *word = directive_words[i].word;
        if (fortran ? starts_with(text, word) : after_word(text, word) != NULL)
            return &directive_words[i];
    }
    return NULL;
}

// The text in the parentheses of the first clause whose name is in the list `clause`: "" if it has
// no parentheses, and NULL if there is no such clause.
static const char *find_clause(Arena *arena, const char *clauses, const char *clause)
{
    for (const char *at = clauses; *at;) {
        size_t length = word_length(at);
        bool wanted = length && folded_word_in_list(at, length, clause);
        const char *open = skip_blanks(at + length);
        if (*open != '(') {
            if (wanted)
                return "";
            at += length ? length : 1;
            continue;
        }
        const char *close = closing_parenthesis(open);
        if (wanted)
            return one_line(arena, open + 1, (size_t)(close - open - 1), SIZE_MAX);
        at = *close ? close + 1 : close;
    }
    return NULL;
}

Directive directive_parse(Arena *arena, const char *text, bool fortran)
{
    Text words = {.arena = arena};
    const DirectiveWord *last = NULL;
    for (const DirectiveWord *word; (word = find_word(text = skip_blanks(text), fortran));) {
        size_t length = strlen(word->word);
        if (last && !word_in_list(word->word, length, last->followers))
            break;
        text_add(&words, last ? " " : "");
        text_add(&words, word->word);
        text += length;
        last = word;
    }
    Directive directive = {text_string(&words), text + strspn(text, ", "),
                           last ? last->binds : BINDS_NOTHING};
    if (same_string(directive.words, "ordered") &&
        find_clause(arena, directive.clauses, "depend doacross"))
        directive.binds = BINDS_NOTHING;
    return directive;
}

void directive_describe(Arena *arena, Construct *construct, const Directive *directive)
{
    if (construct->directive)
        return;
    construct->directive = arena_strdup(arena, directive->words);
    construct->clauses = one_line(arena, directive->clauses, strlen(directive->clauses), SIZE_MAX);
    if (directive->binds != BINDS_LOOP)
        return;
    const char *argument = find_clause(arena, construct->clauses, "collapse");
    long count = argument ? strtol(argument + strspn(argument, "( "), NULL, 10) : 1;
    construct->collapse = count >= 1 && count <= MOST_NESTING ? (unsigned)count : 1;
}

bool directive_has_word(const Construct *directive, const char *word)
{
    return directive->directive && word_in(word, directive->directive);
}

const char *directive_clause(Arena *arena, const Construct *directive, const char *clause)
{
    return directive->clauses ? find_clause(arena, directive->clauses, clause) : NULL;
}

bool directive_is_outlined(const Construct *directive)
{
    static const char *const outlining[] = {"parallel", "task", "taskloop", "teams", "target"};
    for (size_t i = 0; i < COUNT_OF(outlining); i++)
        if (directive_has_word(directive, outlining[i]))
            return !directive_has_word(directive, "data");
    return false;
}
