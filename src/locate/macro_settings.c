// Works out which constructs a build can have compiled, from their #if conditions. A condition is
// read as a formula over unknowns: `defined(X)`, `X` and `X > 2` are each true or false.
#include "placing.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_UNKNOWNS = 12, MOST_DEPTH = 64 };

typedef struct {
    Arena *arena;
    Table values;     // macro name to its value from -D
    Strings unknowns; // bit i of `setting` is the truth of unknown i
    unsigned setting;
    const char *at;
    unsigned depth;
} Evaluator;

static bool unknown(Evaluator *evaluator, const char *text)
{
    size_t i = 0;
    while (i < evaluator->unknowns.count && !same_string(evaluator->unknowns.items[i], text))
        i++;
    if (i == evaluator->unknowns.count && i <= MOST_UNKNOWNS)
        ARRAY_PUSH(evaluator->arena, &evaluator->unknowns, arena_strdup(evaluator->arena, text));
    return i < MOST_UNKNOWNS && (evaluator->setting >> i & 1);
}

// `text` has no white space.
static bool atom_value(Evaluator *evaluator, char *text)
{
    bool asks_defined = starts_with(text, "defined");
    char *name = asks_defined ? text + strlen("defined") + (text[strlen("defined")] == '(') : text;
    size_t length = 0;
    while (is_identifier_byte(name[length]))
        length++;
    if (name[length] && !(asks_defined && same_string(name + length, ")")))
        return unknown(evaluator, text);
    name[length] = '\0';
    const char *value =
        isdigit((unsigned char)*name) ? name : table_find_string(&evaluator->values, name);
    if (value && (asks_defined || isdigit((unsigned char)*value)))
        return asks_defined || strtol(value, NULL, 0) != 0;
    return unknown(evaluator, name);
}

static bool accept(Evaluator *evaluator, const char *text)
{
    evaluator->at += strspn(evaluator->at, " \t");
    bool found = starts_with(evaluator->at, text);
    evaluator->at += found ? strlen(text) : 0;
    return found;
}

static const char *operand_end(const char *at)
{
    for (int depth = 0; *at; at++) {
        if (depth == 0 && (*at == ')' || starts_with(at, "&&") || starts_with(at, "||")))
            break;
        depth += (*at == '(') - (*at == ')');
    }
    return at;
}

static bool either(Evaluator *evaluator);

static bool operand(Evaluator *evaluator)
{
    bool negated = false;
    while (accept(evaluator, "!"))
        negated = !negated;
    const char *start = evaluator->at, *end = operand_end(start);
    if (evaluator->depth < MOST_DEPTH && accept(evaluator, "(")) {
        evaluator->depth++;
        bool value = either(evaluator);
        evaluator->depth--;
        if (accept(evaluator, ")") && accept(evaluator, "") && evaluator->at == end)
            return value != negated;
    }
    char text[256] = "";
    size_t length = 0;
    for (const char *at = start; at < end && length + 1 < sizeof text; at++)
        if (!isspace((unsigned char)*at))
            text[length++] = *at;

    evaluator->at = end;
    return atom_value(evaluator, text) != negated;
}

// Neither these nor the callers stop early, so that one pass meets every unknown.
static bool both(Evaluator *evaluator)
{
    bool value = operand(evaluator);
    while (accept(evaluator, "&&"))
        value &= operand(evaluator);
    return value;
}

static bool either(Evaluator *evaluator)
{
    bool value = both(evaluator);
    while (accept(evaluator, "||"))
        value |= both(evaluator);
    return value;
}

static bool is_compiled(Evaluator *evaluator, const Construct *construct)
{
    bool compiled = true;
    for (const Branch *branch = construct->branch; branch; branch = branch->parent) {
        for (const Branch *arm = branch; arm; arm = arm->previous) {
            evaluator->at = arm->condition;
            compiled &= (!arm->condition || either(evaluator)) == (arm == branch);
        }
    }
    return compiled;
}

static void define(Evaluator *evaluator, const char *definition)
{
    const char *equals = strchr(definition, '=');
    size_t length = equals ? (size_t)(equals - definition) : strlen(definition);
    *table_slot(evaluator->arena, &evaluator->values, definition, length) =
        arena_strdup(evaluator->arena, equals ? equals + 1 : "1");
}

static void define_from_flags(Evaluator *evaluator, const Strings *flags)
{
    for (size_t i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i];
        if (same_string(flag, "-D") && i + 1 < flags->count)
            define(evaluator, flags->items[++i]);
        else if (starts_with(flag, "-D"))
            define(evaluator, flag + 2);
    }
}

// A macro that the file itself defines once and unconditionally, above the construct.
static void define_from_file(Evaluator *evaluator, const Construct *construct)
{
    Table seen = {0};
    ARRAY_EACH (definition, &construct->file->outline->definitions) {
        void **earlier = table_slot_string(evaluator->arena, &seen, definition->name);
        bool certain =
            !*earlier && !definition->branch && definition->line < construct->header.start.line;
        if (certain || *earlier)
            *table_slot_string(evaluator->arena, &evaluator->values, definition->name) =
                certain ? (void *)definition->value : NULL;
        *earlier = evaluator;
    }
}

static void define_known(Evaluator *evaluator, const Placing *placing, const RowGroup *group,
                         const Construct *first)
{
    Strings flags = {0};
    char *rest =
        arena_strdup(evaluator->arena, group->head->row->options ? group->head->row->options : "");
    while (rest)
        ARRAY_PUSH(evaluator->arena, &flags, strsep(&rest, " "));
    define_from_flags(evaluator, &flags);
    define_from_flags(evaluator, &toolchain_options(placing->toolchain)->flags);
    define_from_file(evaluator, first);
    if (group->symbol.outlining != OUTLINED_NO)
        define(evaluator, "_OPENMP");
}

static bool agrees_with_places(Evaluator *evaluator, const RowGroup *group, const SourceFile *file)
{
    bool agrees = !group->function || group->function->file != file ||
                  is_compiled(evaluator, group->function);
    ARRAY_EACH (loop, &group->loops)
        if (loop->construct && loop->construct->file == file &&
            loop_starts_at(loop->construct, loop->first))
            agrees &= is_compiled(evaluator, loop->construct);
    return agrees;
}

bool for_each_setting(Placing *placing, const RowGroup *group, const Constructs *constructs,
                      SettingVisitor *visit, void *data)
{
    bool conditional = false;
    ARRAY_EACH (construct, constructs)
        conditional |= (*construct)->branch != NULL;
    if (!conditional) {
        visit(constructs, data);
        return true;
    }
    Evaluator evaluator = {.arena = arena_create()};
    define_known(&evaluator, placing, group, constructs->items[0]);
    Constructs compiled = {0};
    for (; evaluator.unknowns.count <= MOST_UNKNOWNS &&
           evaluator.setting < 1U << evaluator.unknowns.count;
         evaluator.setting++) {
        compiled.count = 0;
        ARRAY_EACH (construct, constructs)
            if (is_compiled(&evaluator, *construct))
                ARRAY_PUSH(evaluator.arena, &compiled, *construct);
        if (agrees_with_places(&evaluator, group, constructs->items[0]->file))
            visit(&compiled, data);
    }
    bool complete = evaluator.unknowns.count <= MOST_UNKNOWNS;
    arena_destroy(evaluator.arena);
    return complete;
}

typedef struct {
    Arena *arena;
    Table seen;
} Union;

static void note_compiled(const Constructs *compiled, void *data)
{
    Union *all = data;
    ARRAY_EACH (construct, compiled)
        *table_slot(all->arena, &all->seen, construct, sizeof *construct) = all;
}

Constructs maybe_compiled(Placing *placing, const RowGroup *group, const Constructs *constructs)
{
    Union all = {.arena = placing->arena};
    bool complete = for_each_setting(placing, group, constructs, note_compiled, &all);
    Constructs kept = {0};
    ARRAY_EACH (construct, constructs)
        if (!complete || table_find(&all.seen, construct, sizeof *construct))
            ARRAY_PUSH(placing->arena, &kept, *construct);
    return kept;
}

static const Branch *first_arm(const Branch *arm)
{
    while (arm->previous)
        arm = arm->previous;
    return arm;
}

bool are_alternatives(const Construct *a, const Construct *b)
{
    for (const Branch *arm = a->branch; arm; arm = arm->parent)
        for (const Branch *other = b->branch; other; other = other->parent)
            if (arm != other && first_arm(arm) == first_arm(other))
                return true;
    return false;
}
