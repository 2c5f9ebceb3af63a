// In the order of birth, each thread joins the first line of threads whose last one has ended. A
// line has either main threads or others, and all are of one program:
//
//     thread 7    main, from 1 to 5      starts a line
//     thread 8    from 2 to 4            starts a line
//     thread 9    main, from 6 to 9      follows 7
//     thread 10   from 7 to 8            follows 8
#include "lifetimes.h"

#include "events.h"

enum { MOST_LINES = 4096 }; // of one program; further threads stay on their own

typedef struct Lifetime {
    ThreadId id, first;
    uint64_t born, ended; // 0 and UINT64_MAX where the recording does not say
} Lifetime;

typedef ARRAY(const Lifetime *) Lines; // the last thread of each

void lifetimes_note(Lifetimes *lifetimes, const Record *record)
{
    Arena *arena = lifetimes->file->arena;
    Fields fields = record->fields;
    ThreadId id = {(uint32_t)take_number(&fields, 4)};
    take_items(&fields, 1, 4); // its parent
    id.thread = (uint32_t)take_number(&fields, 4);
    void **slot = table_slot(arena, &lifetimes->by_id, &id, sizeof id);
    if (!*slot) {
        Lifetime *added = *slot = ARENA_NEW(arena, Lifetime);
        *added = (Lifetime){id, id, 0, UINT64_MAX};
        ARRAY_PUSH(arena, &lifetimes->all, added);
    }
    Lifetime *lifetime = *slot;
    uint64_t time = record_time(lifetimes->file, record);
    if (record->type == PERF_RECORD_EXIT)
        lifetime->ended = time;
    else if (!lifetime->born)
        lifetime->born = time;
}

// The executable is the first code that a process maps.
static const char *program_of(const Mappings *mappings, const Lifetime *lifetime)
{
    const Mapping *mapping = mappings_at(mappings, lifetime->id.process, lifetime->ended).latest;
    while (mapping && mapping->earlier)
        mapping = mapping->earlier;
    return mapping ? mapping->path : "";
}

static int by_birth(const void *left, const void *right)
{
    const Lifetime *a = *(Lifetime *const *)left, *b = *(Lifetime *const *)right;
    return a->born != b->born ? COMPARE(a->born, b->born) : COMPARE(a->id.thread, b->id.thread);
}

static void join_line(Arena *arena, Lines *lines, Lifetime *lifetime)
{
    ARRAY_EACH (last, lines) {
        if ((*last)->ended < lifetime->born) {
            lifetime->first = (*last)->first;
            *last = lifetime;
            return;
        }
    }
    if (lines->count < MOST_LINES)
        ARRAY_PUSH(arena, lines, lifetime);
}

void lifetimes_settle(Lifetimes *lifetimes, const Mappings *mappings)
{
    Arena *arena = lifetimes->file->arena;
    Table of_main_threads = {0}, of_others = {0};
    ARRAY_SORT(&lifetimes->all, by_birth);
    ARRAY_EACH (each, &lifetimes->all) {
        Lifetime *lifetime = *each;
        const char *program = program_of(mappings, lifetime);
        Table *by_program =
            lifetime->id.thread == lifetime->id.process ? &of_main_threads : &of_others;
        join_line(arena, TABLE_ENTRY(arena, by_program, Lines, program, strlen(program)), lifetime);
    }
}

ThreadId lifetimes_first(const Lifetimes *lifetimes, ThreadId id)
{
    const Lifetime *lifetime = table_find(&lifetimes->by_id, &id, sizeof id);
    return lifetime ? lifetime->first : id;
}
