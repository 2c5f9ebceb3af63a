// Replays the switches in the order of time, and counts the threads in each state:
//
//     time 1    thread 7 is put off its processor    none runs, one is ready
//     time 4    thread 7 runs again                  held up for 3
//     time 5    thread 7 goes to sleep               none is ready: this wait is the program's own
//     time 9    thread 7 runs again
//     time 10   thread 7 goes to sleep
//     time 15   thread 8 runs                        a handover: held up for 3 of these 5
//
// No record tells when a thread is woken. In a handover, as at a barrier, it probably was at once,
// and then waited for a processor. That is believed up to the longest such wait that was seen.
#include "switches.h"

#include "events.h"

// Past this many, the rest of the run counts as not held up.
enum { MOST_SWITCHES = 1000000, MISC_SWITCH_OUT = 1 << 13, MISC_PREEMPTED = 1 << 14 };

typedef enum { THREAD_ASLEEP, THREAD_READY, THREAD_RUNNING, THREAD_STATES } RunState;

typedef struct Switch {
    uint64_t time;
    uint32_t thread;
    RunState state;
} Switch;

void switches_note(Switches *switches, const Record *record)
{
    bool ends = record->type == PERF_RECORD_EXIT;
    if (switches->switches.count == MOST_SWITCHES)
        return;
    Fields fields = record->fields;
    take_items(&fields, ends ? 2 : 1, 4); // the process, and its parent
    Switch next = {record_time(switches->file, record), (uint32_t)take_number(&fields, 4)};
    if (!ends && !(record->misc & MISC_SWITCH_OUT))
        next.state = THREAD_RUNNING;
    else if (!ends && record->misc & MISC_PREEMPTED)
        next.state = THREAD_READY;
    ARRAY_PUSH(switches->file->arena, &switches->switches, next);
}

static int by_time(const void *left, const void *right)
{
    const Switch *a = left, *b = right;
    return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->state, b->state);
}

double seconds_held_up(Switches *switches, uint64_t first, uint64_t last)
{
    Arena *arena = switches->file->arena;
    Table states = {0};
    ARRAY(uint64_t) handovers = {0};
    long counts[THREAD_STATES] = {0};
    uint64_t held_up = 0, longest = 0, since = first;
    ARRAY_SORT(&switches->switches, by_time);
    ARRAY_EACH (next, &switches->switches) {
        uint64_t until = next->time < last ? next->time : last;
        uint64_t idle = until > since && !counts[THREAD_RUNNING] ? until - since : 0;
        since = until > since ? until : since;
        if (counts[THREAD_READY]) {
            held_up += idle;
            longest = idle > longest ? idle : longest;
        } else if (idle && next > switches->switches.items && next->state == THREAD_RUNNING &&
                   next[-1].thread != next->thread) {
            ARRAY_PUSH(arena, &handovers, idle);
        }
        RunState *state = TABLE_ENTRY(arena, &states, RunState, &next->thread, sizeof next->thread);
        counts[*state]--;
        *state = next->state;
        counts[*state]++;
    }
    ARRAY_EACH (idle, &handovers)
        held_up += *idle < longest ? *idle : longest;
    return (double)held_up / 1e9;
}
