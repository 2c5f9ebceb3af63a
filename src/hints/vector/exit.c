// The vector-exit rule: the loop's data decides when it ends.
#include "checks.h"

const Rule exit_rule = {
    .name = "vector-exit",
    .summary = "A hot loop ends when its data says so, and its length is not known on entry.",
    .description =
        "Most compilers vectorize only a loop whose number of iterations is known before it "
        "starts. "
        "The rule fires on a break, return, goto, throw or abort under a condition on the loop's "
        "data, and on such a condition in the loop's header. Note the event in a flag and act "
        "after "
        "the loop, or search in blocks.",
    .before = "for (int i = 0; i < n; i++) {\n"
              "    if (volume[i] <= 0)\n"
              "        return ERROR;\n"
              "    density[i] = mass[i] / volume[i];\n"
              "}\n",
    .after = "int bad = 0;\n"
             "for (int i = 0; i < n; i++) {\n"
             "    bad |= volume[i] <= 0;\n"
             "    density[i] = mass[i] / volume[i];\n"
             "}\n"
             "if (bad)\n"
             "    return ERROR;\n",
};

static const char ADVICE[] = "for an error check, set a flag and act after the loop; for a long "
                             "search, test a block of elements at a time";
static const char CONSEQUENCE[] =
    "so its length is not known on entry, which most vectorizers need";

// The read of an integer bound that a store in the loop may change, as far as compilers know.
static const Reference *exposed_bound(const NestFacts *facts)
{
    ARRAY_EACH (bound, &facts->references) {
        if (!bound->in_header || bound->loop != facts->loop ||
            bound->event < facts->loop->first_test || bound->type.kind != TYPE_INTEGER ||
            reference_movement(facts, bound, facts->loop))
            continue;
        ARRAY_EACH (store, &facts->references)
            if (store->is_store && store->type.kind == TYPE_INTEGER &&
                (store->type.size == bound->type.size || store->type.size == 1) &&
                references_may_overlap(facts, store, bound))
                return bound;
    }
    return NULL;
}

static bool describe_bound(const Subject *subject, Hint *hint)
{
    const Reference *bound = exposed_bound(subject->facts);
    if (!bound || subject->facts->verdict != ITERATIONS_INDEPENDENT ||
        loop_directive(subject->hot->site->construct))
        return false;
    const char *text = quote(subject, bound->node);
    hint->brief = arena_printf(subject->arena, "reloads its bound %s", text);
    hint->evidence =
        arena_printf(subject->arena,
                     "for all that the compiler knows, the loop's stores change its bound %s, %s",
                     text, CONSEQUENCE);
    hint->advice = "copy the bound to a local variable before the loop";
    hint->at = position_of(subject, bound->node);
    hint->remedy = (Remedy){REMEDY_LOCAL_BOUND, subject->hot->loop};
    return true;
}

bool exit_check(const Subject *subject, Hint *hint)
{
    if (!subject->trace->exits.count)
        return describe_bound(subject, hint);
    const Exit *way = &subject->trace->exits.items[0];
    const char *condition = quote(subject, way->condition);
    hint->brief = way->node ? "leaves early" : "ends on its data";
    hint->evidence = arena_printf(subject->arena, "the loop %s %s, %s",
                                  way->node ? "can leave early, depending on" : "runs while",
                                  condition, CONSEQUENCE);
    hint->advice = way->node ? ADVICE : "find the end first, then do the work in a counted loop";
    hint->at = position_of(subject, way->node ? way->node : way->condition);
    return true;
}

// Fires on a break or return that can only leave this loop, because the loop holds no switch, inner
// loop or lambda.
bool exit_check_tokens(const Subject *subject, Hint *hint)
{
    const Construct *loop = subject->hot->loop;
    const SourceFile *file = loop->file;
    if (loop->kind != CONSTRUCT_LOOP || loop->children.count || !loop_counter(loop))
        return false;
    Tokens body = tokens_between(file, loop->header.end.offset, loop->range.end.offset);
    const Token *jump = tokens_find_code(file, body, "break return");
    if (!jump || tokens_find_code(file, body, "switch"))
        return false;
    hint->brief = "leaves early";
    hint->evidence =
        arena_printf(subject->arena, "the loop can leave early by a %s, %s",
                     quote_range(subject, jump->offset, jump->offset + jump->length), CONSEQUENCE);
    hint->advice = ADVICE;
    hint->at = source_position(file, jump->offset);
    return true;
}
