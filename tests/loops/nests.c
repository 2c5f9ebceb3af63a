#include "nests.h"

#include <stdlib.h>

const char DATA_NAMES[] = "abvwfst", COUNTER_NAMES[] = "ijk";

static int below(uint64_t *seed, int limit)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (int)((*seed >> 33) % (unsigned)limit);
}

static bool one_in(uint64_t *seed, int count)
{
    return !below(seed, count);
}

// Mostly one counter alone, as in real code. `depth` counters exist.
static Affine random_subscript(uint64_t *seed, unsigned depth, unsigned usual, int base)
{
    Affine affine = {base + (one_in(seed, 4) ? below(seed, 5) - 2 : 0)};
    unsigned counter =
        usual < depth && !one_in(seed, 3) ? usual : (unsigned)below(seed, (int)depth);
    affine.of_counter[counter] = one_in(seed, 8) ? below(seed, 4) - 1 : 1;
    affine.of_counter[below(seed, (int)depth)] += one_in(seed, 16);
    affine.of_m = one_in(seed, 24);
    return affine;
}

static Element random_element(uint64_t *seed, unsigned depth)
{
    static const Data often[] = {DATA_A, DATA_A, DATA_A, DATA_B, DATA_B, DATA_B,
                                 DATA_V, DATA_W, DATA_F, DATA_F, DATA_S, DATA_T};
    Data data = often[below(seed, COUNT_OF(often))];
    int base = data == DATA_F ? 0 : NEST_EXTENT / 4;
    Element element = {data, random_subscript(seed, depth, 0, base)};
    element.second = random_subscript(seed, depth, 1, base);
    return element;
}

static NestStatement *random_assignment(uint64_t *seed, unsigned depth)
{
    NestStatement *statement = ARENA_NEW(arena, NestStatement);
    statement->target = random_element(seed, depth);
    statement->read_count = (size_t)below(seed, 3);
    for (size_t i = 0; i < statement->read_count; i++)
        statement->reads[i] = random_element(seed, depth);
    // Sums are only written with +=, so that a run can tell them.
    if (statement->target.data >= DATA_S && statement->reads[1].data == statement->target.data)
        statement->read_count = 1;
    statement->accumulates = one_in(seed, 3);
    statement->is_guarded = one_in(seed, 10);
    return statement;
}

static NestStatement *random_loop(uint64_t *seed, unsigned depth)
{
    NestStatement *loop = ARENA_NEW(arena, NestStatement);
    *loop = (NestStatement){true, depth, {one_in(seed, 4)}, {-1, .of_n = 1}};
    if (one_in(seed, 6))
        loop->high = (Affine){-1, .of_m = 1};
    else if (one_in(seed, 10))
        loop->high = (Affine){3};
    if (depth && one_in(seed, 8))
        loop->low.of_counter[below(seed, (int)depth)] = 1;
    else if (depth && one_in(seed, 8))
        loop->high = (Affine){-1, .of_counter = {1}};
    loop->step = one_in(seed, 8) ? -1 : one_in(seed, 10) ? 2 : 1;
    bool has_inner = depth + 1 < NEST_COUNTERS && one_in(seed, depth ? 4 : 5) == (depth > 0);
    if (!has_inner || one_in(seed, 4))
        ARRAY_PUSH(arena, &loop->body, random_assignment(seed, depth + 1));
    if (has_inner)
        ARRAY_PUSH(arena, &loop->body, random_loop(seed, depth + 1));
    if (one_in(seed, 4))
        ARRAY_PUSH(arena, &loop->body, random_assignment(seed, depth + 1));
    return loop;
}

Nest nest_random(uint64_t *seed)
{
    Nest nest = {.keeps_s = one_in(seed, 2)};
    for (int count = 1 + one_in(seed, 2); count > 0; count--)
        ARRAY_PUSH(arena, &nest.loops, random_loop(seed, 0));
    return nest;
}

static void add_term(Text *text, int factor, char name)
{
    if (!factor)
        return;
    text_add(text, text->length ? (factor < 0 ? " - " : " + ") : factor < 0 ? "-" : "");
    if (abs(factor) != 1 || !name)
        text_addf(text, "%d%s", abs(factor), name ? " * " : "");
    text_add_bytes(text, &name, name != 0);
}

const char *affine_text(Affine affine)
{
    Text text = {.arena = arena};
    for (size_t i = 0; i < NEST_COUNTERS; i++)
        add_term(&text, affine.of_counter[i], COUNTER_NAMES[i]);
    add_term(&text, affine.of_n, 'n');
    add_term(&text, affine.of_m, 'm');
    add_term(&text, affine.constant, 0);
    return text.length ? text_string(&text) : "0";
}

size_t nest_count(size_t usual)
{
    const char *asked = getenv("OVANNOTATE_NESTS");
    return asked ? strtoul(asked, NULL, 10) : usual;
}
