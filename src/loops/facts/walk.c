// Walks a nest twice: first to learn what each loop assigns, and then to record its facts.
#include "walker.h"

static const Variable THIS = {.name = "this", .type = {TYPE_POINTER}};

static void walk_once(Walker *walker, const Node *const *loops, size_t count)
{
    *walker->facts = (NestFacts){.walker = walker};
    walker->activation = ARENA_NEW(walker->arena, Activation);
    walker->activation->object = location_follow(walker, &(Location){&THIS});
    walker->flow = (Flow){.is_reachable = true};
    walker->uses.count = walker->steps = 0;
    walker->event = 1;
    for (size_t i = 0; i < count; i++)
        walk_loop(walker, loops[i]);
    walker->facts->loop = walker->facts->loops.items[0];
}

NestFacts *walk_loops(Arena *arena, const Node *const *loops, size_t count,
                      const Surroundings *around)
{
    Walker *walker = ARENA_NEW(arena, Walker);
    *walker = (Walker){arena, ARENA_NEW(arena, Algebra), ARENA_NEW(arena, NestFacts), around};
    walker->algebra->arena = arena;
    walk_once(walker, loops, count);
    walker->is_second_walk = true;
    if (!walker->facts->is_too_large)
        walk_once(walker, loops, count);
    return walker->facts;
}
