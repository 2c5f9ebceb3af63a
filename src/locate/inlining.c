// Which functions some code can have inlined, going by the names that it calls.
#include "placing.h"

#include <string.h>

enum { MOST_REACHED = 2000 };

typedef struct {
    Table names;
    Strings queue;
} Reach;

static void add_calls(Arena *arena, Reach *reach, const Construct *code)
{
    const Construct *function = construct_enclosing(code, CONSTRUCT_FUNCTION);
    if (!function)
        return;
    ARRAY_EACH (call, &function->calls) {
        if (call->range.start.offset < code->range.start.offset ||
            call->range.start.offset >= code->range.end.offset)
            continue;
        void **seen = table_slot_string(arena, &reach->names, call->name);
        if (!*seen)
            ARRAY_PUSH(arena, &reach->queue, call->name);
        *seen = reach;
    }
}

static const Reach *reach_of(Placing *placing, const Construct *caller)
{
    Reach *reach = TABLE_ENTRY(placing->arena, &placing->callees, Reach, &caller, sizeof caller);
    if (reach->queue.count)
        return reach;
    add_calls(placing->arena, reach, caller);
    for (size_t i = 0; i < reach->queue.count && i < MOST_REACHED; i++) {
        Constructs callees = functions_named(placing, reach->queue.items[i]);
        ARRAY_EACH (callee, &callees)
            add_calls(placing->arena, reach, *callee);
    }
    return reach;
}

// Operators, constructors and destructors are called without their names.
static bool is_called_implicitly(const Construct *function)
{

    return !source_is_fortran(function->file) &&
           ((starts_with(function->name, "operator") &&
             !is_identifier_byte(function->name[strlen("operator")])) ||
            function->name[0] == '~' ||
            same_string(function->name, last_component(function->scope)));
}

bool leads_to(Placing *placing, const Construct *caller, const Construct *callee)
{
    return construct_holds(caller, callee) || is_called_implicitly(callee) ||
           table_find_string(&reach_of(placing, caller)->names, callee->name);
}

bool can_have_inlined(Placing *placing, const RowGroup *group, const Construct *construct)
{
    const Construct *holder = construct_enclosing(construct, CONSTRUCT_FUNCTION);
    if (!group->function || !holder)
        return true;
    // A template runs whatever lambda it is handed.
    bool generic = group->symbol.is_template || group->function->is_template;
    return (generic && construct_enclosing(construct, CONSTRUCT_LAMBDA)) ||
           leads_to(placing, group->function, holder);
}
