// Copies a C or C++ loop's bound to a local, so that the compiler need not load it again after each
// store. A loop works out its bound at least once, so the copy loads nothing new.
//
//                                       const int cells = g->cells;
//     for (i = 0; i < g->cells; i++)    for (i = 0; i < cells; i++)
#include "fixer.h"
#include "safety/nodes.h"
#include "safety/surroundings.h"
#include "text/locals.h"

static const char *choose_name(Draft *draft, const NestLoop *loop)
{
    bool is_field = loop->bound->kind == NODE_MEMBER && name_is_free(draft, loop->bound->name);
    return name_take(draft, is_field ? loop->bound->name
                                     : arena_printf(draft->arena, "%s_end", loop->counter->name));
}

// The syntax does not show a cast, whose type the local would need.
static bool may_be_cast(const Subject *subject)
{
    return subject->facts->loop->bound->start != subject->header.bound.start;
}

bool fix_local_bound(Fixer *fixer, Draft *draft, const Remedy *remedy)
{
    Arena *arena = draft->arena;
    Subject subject;
    if (source_is_fortran(draft->file) ||
        !subject_read(arena, fixer->loops, remedy->loop, &subject) || subject.directive ||
        !surroundings_allow_edit(arena, &subject) || may_be_cast(&subject))
        return false;
    const NestLoop *loop = subject.facts->loop;
    if (loop->bound->kind == NODE_INTEGER ||
        !header_is_fixed(arena, &subject, loop, &subject.header, &draft->fix.assumes))
        return false;
    const char *bound = span_text(arena, draft->file, subject.header.bound);
    Local local = {choose_name(draft, loop), local_type(draft, loop->bound, bound), bound};
    draft_replace(draft, subject.header.bound, local.name);
    draft_reserve(draft, span_of_range(subject.loop->header));
    draft->fix.title = arena_printf(
        arena, "Copy the bound %s to a local",
        source_quote(arena, draft->file, subject.header.bound.start, subject.header.bound.end));
    return locals_declare(draft, &subject, &(Locals){&local, 1, 1}, true);
}
