#include "run_nests.h"

#include <limits.h>

enum { NOBODY = INT_MIN, SEVERAL = INT_MAX };

// An element or a scalar, with the outer iterations that have touched it.
typedef struct {
    uint64_t key, value;
    int writer, reader;
} Cell;

enum { CELL_SLOTS = 1 << 12 };

typedef struct {
    int n, m, counters[NEST_COUNTERS];
    Cell cells[CELL_SLOTS]; // an open hash table
    Conflicts conflicts;
} Execution;

static uint64_t scramble(uint64_t value)
{
    value = (value ^ value >> 31) * 0x9e3779b97f4a7c15U;
    return value ^ value >> 29;
}

static int value_of(const Execution *run, Affine affine)
{
    int value = affine.constant + affine.of_n * run->n + affine.of_m * run->m;
    for (size_t i = 0; i < NEST_COUNTERS; i++)
        value += affine.of_counter[i] * run->counters[i];
    return value;
}

static Cell *cell_of(Execution *run, const Element *element)
{
    int first = value_of(run, element->first), second = value_of(run, element->second);
    int index = element->data <= DATA_B   ? first * NEST_EXTENT + second
                : element->data <= DATA_W ? first
                : element->data == DATA_F ? NEST_FLAT_EXTENT / 4 + first * run->n + second
                                          : 1;
    REQUIRE(index > 0 && (element->data >= DATA_F || (first > 0 && first < NEST_EXTENT)));
    uint64_t key = (uint64_t)index * DATA_KINDS + element->data;
    size_t at = scramble(key) % CELL_SLOTS;
    while (run->cells[at].key && run->cells[at].key != key)
        at = (at + 1) % CELL_SLOTS;
    if (!run->cells[at].key)
        run->cells[at] = (Cell){key, scramble(key), NOBODY, NOBODY};
    return &run->cells[at];
}

static Cell *touch(Execution *run, const Element *element, bool writes, bool accumulates)
{
    Cell *cell = cell_of(run, element);
    Conflicts *conflicts = &run->conflicts;
    int now = run->counters[0];
    if (element->data >= DATA_S) {
        size_t scalar = element->data - DATA_S;
        conflicts->inherits[scalar] |= (!writes || accumulates) && cell->writer != now;
        conflicts->is_only_accumulated[scalar] &= accumulates;
        conflicts->is_assigned[scalar] |= writes;
        conflicts->last_iteration_assigns[scalar] |= writes;
    } else {
        conflicts->elements_conflict |= (cell->writer != NOBODY && cell->writer != now) ||
                                        (writes && cell->reader != NOBODY && cell->reader != now);
    }
    if (writes)
        cell->writer = now;
    else
        cell->reader = cell->reader == NOBODY || cell->reader == now ? now : SEVERAL;
    return cell;
}

static void run_statements(Execution *run, const NestStatements *statements);

static void run_loop(Execution *run, const NestStatement *loop)
{
    int low = value_of(run, loop->low), high = value_of(run, loop->high);
    for (int at = loop->step < 0 ? high : low; low <= at && at <= high; at += loop->step) {
        run->counters[loop->depth] = at;
        for (size_t scalar = 0; scalar < 2 && !loop->depth; scalar++)
            run->conflicts.last_iteration_assigns[scalar] = false;
        run_statements(run, &loop->body);
    }
}

static void run_statements(Execution *run, const NestStatements *statements)
{
    ARRAY_EACH (each, statements) {
        const NestStatement *statement = *each;
        if (statement->is_loop) {
            run_loop(run, statement);
        } else if (!statement->is_guarded || run->counters[0] > 1) {
            uint64_t value = (uintptr_t)statement;
            for (size_t i = 0; i < statement->read_count; i++)
                value = scramble(value + touch(run, &statement->reads[i], false, false)->value);
            Cell *target = touch(run, &statement->target, true, statement->accumulates);
            bool may_reorder = statement->accumulates && statement->target.data >= DATA_S;
            target->value = may_reorder              ? target->value + value
                            : statement->accumulates ? scramble(target->value + value)
                                                     : value;
        }
    }
}

Conflicts nest_conflicts(const Nest *nest, int n, int m)
{
    Execution run = {n, m, .conflicts.is_only_accumulated = {true, true}};
    run_loop(&run, nest->loops.items[0]);
    return run.conflicts;
}

uint64_t nest_result(const Nest *nest, int n, int m)
{
    Execution run = {n, m};
    run_statements(&run, &nest->loops);
    uint64_t sum = nest->keeps_s ? cell_of(&run, &(Element){DATA_S})->value : 0;
    for (const Cell *cell = run.cells; cell < run.cells + CELL_SLOTS; cell++)
        if (cell->key && cell->key % DATA_KINDS < DATA_S)
            sum += scramble(cell->key + cell->value);
    return sum;
}

static NestStatement *loop_around(const NestStatement *header, NestStatement *const *body,
                                  size_t count)
{
    NestStatement *loop = ARENA_NEW(arena, NestStatement);
    *loop = *header;
    loop->body = (NestStatements){0};
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(arena, &loop->body, body[i]);
    return loop;
}

Nest nest_swapped(const Nest *nest)
{
    Nest swapped = {.keeps_s = nest->keeps_s};
    const NestStatement *outer = nest->loops.items[0];
    ARRAY_EACH (part, &outer->body) {
        NestStatement *loop = (*part)->is_loop
                                  ? loop_around(outer, (*part)->body.items, (*part)->body.count)
                                  : loop_around(outer, part, 1);
        ARRAY_PUSH(arena, &swapped.loops, (*part)->is_loop ? loop_around(*part, &loop, 1) : loop);
    }
    for (size_t i = 1; i < nest->loops.count; i++)
        ARRAY_PUSH(arena, &swapped.loops, nest->loops.items[i]);
    return swapped;
}

static NestStatement *fuse(const NestStatement *a, const NestStatement *b, unsigned depth)
{
    if (depth > 1) {
        NestStatement *inner = fuse(a->body.items[0], b->body.items[0], depth - 1);
        return loop_around(a, &inner, 1);
    }
    NestStatement *loop = loop_around(a, a->body.items, a->body.count);
    ARRAY_EACH (statement, &b->body)
        ARRAY_PUSH(arena, &loop->body, *statement);
    return loop;
}

Nest nest_fused(const Nest *nest, unsigned depth)
{
    Nest fused = {.keeps_s = nest->keeps_s};
    ARRAY_PUSH(arena, &fused.loops, fuse(nest->loops.items[0], nest->loops.items[1], depth));
    return fused;
}
