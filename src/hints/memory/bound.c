// The memory-bound rule. It divides a loop's floating-point operations by the bytes that it
// streams, and with the report's GFLOPS gets the bandwidth. `y[i] += a * x[i]` on doubles has 2
// operations for 24 bytes, so at 20 GFLOPS it moves 240 GB/s.
#include "vector/checks.h"

#include <math.h>

const Rule memory_bound_rule = {
    .name = "memory-bound",
    .summary = "A hot loop does so little with each byte that it waits for memory.",
    .description = "The rule counts an iteration's floating-point operations and the bytes that it "
                   "streams, in the "
                   "source or else in MAQAO's analysis of the machine code. With the report's "
                   "GFLOPS that gives a "
                   "bandwidth, and the rule fires if it is one that memory delivers. Without them "
                   "it fires on a "
                   "loop with 5% of the run and at most one operation for four bytes. Vector "
                   "instructions do not "
                   "speed up such a loop, so advice about them is held back. Move fewer bytes.",
    .before = "double *x, *y;\n"
              "for (int i = 0; i < n; i++)\n"
              "    y[i] += a * x[i];\n",
    .after = "float *x, *y;  // half the bytes, where the precision allows\n"
             "for (int i = 0; i < n; i++)\n"
             "    y[i] += a * x[i];\n",
};

// Operations for each byte. A measured bandwidth allows more of them than the source alone.
static const double MOST_INTENSITY = 0.25, MOST_MEASURED_INTENSITY = 0.75;
// GB/s for each thread. Above this range the data comes from a cache, and below it something else
// holds the loop up. A full team shares the memory's bandwidth, so each thread gets less.
static const double LEAST_RATE_IN_TEAM = 1.5, LEAST_RATE = 6, MOST_RATE = 25;
enum { TEAM_THREADS = 8, LEAST_ITERATIONS = 10000, LEAST_FOR_FINDING = 3, MOST_PASSES = 4 };

static const char ADVICE[] = "vector instructions will not help, so move fewer bytes: do this work "
                             "in a loop that has the data at hand, or store it in a narrower type";

typedef struct {
    double operations, bytes;
} Work;

// What is loaded through an index may well come from a cache.
static unsigned gathered_bytes(const NestFacts *facts, const NestLoop *loop)
{
    const Reference *last = NULL;
    unsigned bytes = 0;
    ARRAY_EACH (reference, &facts->references) {
        if (reference->loop != loop ||
            reference_movement(facts, reference, loop) != MOVEMENT_IRREGULAR ||
            (last && last->is_store == reference->is_store &&
             references_share_array(last, reference)))
            continue;
        bytes += (unsigned)reference->type.size;
        last = reference;
    }
    return bytes;
}

// A Fortran array statement of several dimensions is a nest, of which the facts show one loop.
static bool is_array_nest(const Subject *subject)
{
    return subject->hot->source->syntax.has_more_dimensions;
}

static bool stays_in_cache(const Subject *subject, const NestFacts *facts, const NestLoop *loop)
{
    long count = loop_trip_count(facts, loop);
    if (!loop->parent && !is_array_nest(subject) && count >= 0 && count < LEAST_ITERATIONS)
        return true;
    ARRAY_EACH (reference, &facts->references)
        if (reference->loop == loop && reference_movement(facts, reference, loop) &&
            is_in_small_array(reference))
            return true;
    return false;
}

// A stream with gaps moves more bytes than its references show.
static bool has_gaps(const NestFacts *facts, const NestLoop *loop)
{
    ARRAY_EACH (reference, &facts->references) {
        Movement movement =
            reference->loop == loop ? reference_movement(facts, reference, loop) : MOVEMENT_NONE;
        if (movement == MOVEMENT_GAPS || movement == MOVEMENT_ROW)
            return true;
    }
    return false;
}

// Whether its loop takes some stream further. A loop over time steps does not: what it comes back
// to is the whole of the data, and not a part that the cache may hold.
static bool sweeps_data(const NestFacts *facts)
{
    ARRAY_EACH (reference, &facts->references)
        if (reference->loop != facts->loop &&
            reference_movement(facts, reference, reference->loop) &&
            reference_movement(facts, reference, facts->loop))
            return true;
    return false;
}

// A DO CONCURRENT is written for threads too.
static bool is_parallel(const Subject *subject)
{
    return loop_directive(subject->head) ||
           (subject->head->form == LOOP_FOR && is_implied(subject->facts->loop));
}

// A solver's iteration goes on until it has converged, and each of its passes is over all the data.
static bool runs_until_done(const NestFacts *facts)
{
    return !facts->loop->counter || facts->loop->ends_early;
}

// The facts that show all reuse of the loop's data. NULL when no loop around it tells of any.
static const NestFacts *widest_sweep(const Subject *subject)
{
    const NestFacts *widest = subject->outer;
    if (widest && (is_parallel(subject) || is_array_nest(subject) || runs_until_done(widest)) &&
        !sweeps_data(widest))
        return NULL;
    for (const Construct *loop = outer_loop(subject->hot->loop); widest;) {
        loop = outer_loop(loop);
        const NestFacts *next = loops_facts(subject->loops, loop);
        if (!loop_within(next, subject->facts) || next->is_too_large || !sweeps_data(next))
            break;
        widest = next;
    }
    return widest;
}

// No bytes where the source does not tell. A loop that holds only a short one, as over a cell's
// five unknowns, does that one's work several times.
static Work work_in_source(const Subject *subject)
{
    const NestFacts *facts = widest_sweep(subject);
    const NestLoop *loop = loop_within(facts, subject->facts);
    facts = loop ? facts : subject->facts;
    loop = loop ? loop : facts->loop;
    double rounds = 1;
    if (loop->counter && loop->children.count == 1 && !loop->statements) {
        loop = loop->children.items[0];
        rounds = (double)loop_trip_count(facts, loop);
    }
    if (!loop->counter || loop->children.count || rounds < 1 || subject->facts->effects.count ||
        stays_in_cache(subject, facts, loop) || has_gaps(facts, loop) ||
        !is_hindered_only_by(subject, HINDERED_BY_SUM | HINDERED_BY_GATHER | HINDERED_BY_GUARD))
        return (Work){0};
    Traffic traffic = loop_traffic(facts, loop);
    // Many passes over one scratch row, as array statements make them, work on a few elements.
    if (!traffic.loaded_bytes ||
        (traffic.reused_bytes && loop->parent && loop->parent->children.count > MOST_PASSES))
        return (Work){0};
    return (Work){rounds * loop->operations,
                  rounds * fmax(0, (double)traffic.loaded_bytes + traffic.stored_bytes -
                                       traffic.reused_bytes - gathered_bytes(facts, loop))};
}

static const char *work_text(Arena *arena, Work work)
{
    return arena_printf(arena, "%.0f floating-point operation%s for %.0f bytes", work.operations,
                        plural(work.operations), work.bytes);
}

// MAQAO divides all threads' operations by their time spread over the whole team.
static MemoryBound judge_bandwidth(const Review *review, const Site *site, Work work, Hint *hint)
{
    const Figures *figures = &site->figures[site->run];
    double rate =
        figures->gflops * work.bytes / work.operations / run_at(review, site->run)->threads;
    double least = figures->threads >= TEAM_THREADS ? LEAST_RATE_IN_TEAM : LEAST_RATE;
    if (work.operations > MOST_MEASURED_INTENSITY * work.bytes ||
        !(rate >= least && rate <= MOST_RATE))
        return BOUND_NOT;
    hint->brief = arena_printf(review->arena, "waits for memory, at about %.0f GB/s",
                               rate * figures->threads);
    hint->evidence = arena_printf(
        review->arena,
        "an iteration has %s, so by its GFLOPS the loop moves about %.0f GB/s on %.0f thread%s",
        work_text(review->arena, work), rate * figures->threads, figures->threads,
        plural(figures->threads));
    return BOUND_SURELY;
}

// Whether an earlier loop or call in the same iteration of the loop around has had the row.
static bool was_just_read(const NestFacts *outer, const NestLoop *loop, const Reference *load)
{
    ARRAY_EACH (earlier, &outer->references) {
        if (earlier->event >= loop->start || earlier->location.root != load->location.root ||
            !reference_movement(outer, earlier, outer->loop))
            continue;
        if (earlier->loop != outer->loop && references_share_array(earlier, load))
            return true;
        ARRAY_EACH (effect, &outer->effects)
            if (effect->kind == EFFECT_CALL && effect->node->start <= earlier->node->start &&
                earlier->node->end <= effect->node->end)
                return true;
    }
    return false;
}

// Whether the loop only adds rows that are still in the cache to its results.
static bool reads_warm_rows(const Subject *subject)
{
    const NestLoop *loop = loop_within(subject->outer, subject->facts);
    if (!loop || is_parallel(subject) || !sweeps_data(subject->outer))
        return false;
    bool has_warm_row = false;
    ARRAY_EACH (load, &subject->outer->references) {
        if (load->loop != loop || load->is_store || !reference_movement(subject->outer, load, loop))
            continue;
        // A row that the data picks, such as a cluster's, is one of a table.
        if (load->update &&
            reference_movement(subject->outer, load, loop->parent) == MOVEMENT_IRREGULAR)
            continue;
        if (!was_just_read(subject->outer, loop, load))
            return false;
        has_warm_row = true;
    }
    return has_warm_row;
}

// A lone loop may be called very often on a few elements, unless threads share it or it has much of
// the run. One whose length is looked up is mostly short.
static bool seems_long(const Subject *subject)
{
    enum { DOMINANT_PERCENT = 20 };
    if (!is_parallel(subject) &&
        has_looked_up_length(subject->outer, loop_within(subject->outer, subject->facts)))
        return false;
    return subject->is_major &&
           (outer_loop(subject->hot->loop) || is_array_nest(subject) || is_parallel(subject) ||
            subject->hot->site->share >= DOMINANT_PERCENT);
}

// Divisions, and calls such as those of sqrt.
static size_t slow_operations(const Trace *trace)
{
    return trace->divisions.count + trace->calls.count;
}

MemoryBound memory_bound_check(const Review *review, const Subject *subject,
                               const Vectorization *measured, Hint *hint)
{
    const Site *site = subject->hot->site;
    const Figures *figures = &site->figures[site->run];
    Work work = subject->trace ? work_in_source(subject) : (Work){0};
    if (!subject->facts && measured && !measured->indirect && !measured->strided)
        work = (Work){measured->operations, measured->bytes};
    hint->advice = ADVICE;
    if (!(work.bytes > 0 && work.operations > 0))
        return BOUND_NOT;
    if (figures->gflops > 0)
        return judge_bandwidth(review, site, work, hint);
    if (!subject->trace || !seems_long(subject) || subject->hindrances ||
        reads_warm_rows(subject) || slow_operations(subject->trace) ||
        work.operations > MOST_INTENSITY * work.bytes)
        return BOUND_NOT;
    hint->brief = "likely waits for memory";
    hint->evidence = arena_printf(
        review->arena,
        "an iteration has only %s, so memory bounds the loop unless its arrays fit in the cache",
        work_text(review->arena, work));
    return figures->threads >= TEAM_THREADS ? BOUND_SURELY : BOUND_LIKELY;
}

double streaming_intensity(const Subject *subject)
{
    enum { MORE_FOR_DIVISION = 4 };
    if (!subject->trace || subject->hindrances)
        return INFINITY;
    Work work = work_in_source(subject);
    if (!(work.bytes > 0))
        return INFINITY;
    return (work.operations + MORE_FOR_DIVISION * (double)slow_operations(subject->trace)) /
           work.bytes;
}

bool streams_in_team(const Subject *subject)
{
    const Site *site = subject->hot->site;
    return site->figures[site->run].threads >= TEAM_THREADS &&
           streaming_intensity(subject) <= MOST_INTENSITY;
}

// Whichever loop has the time, it is a stream. A team that fills a node leaves each thread little
// of the bandwidth, and so waits for memory at a higher intensity.
bool memory_bound_check_untimed(Arena *arena, const Site *site, double intensity, Hint *hint)
{
    enum { NODE_THREADS = 32, LEAST_PERCENT = 3 };
    double threads = site->figures[site->run].threads;
    if (!(threads >= TEAM_THREADS) || !(site->share >= LEAST_PERCENT) || !(intensity > 0) ||
        intensity > (threads >= NODE_THREADS ? MOST_MEASURED_INTENSITY : MOST_INTENSITY))
        return false;
    *hint = (Hint){memory_bound_rule.name, "likely waits for memory", .advice = ADVICE};
    hint->evidence = arena_printf(
        arena,
        "its loops' own times are not known, but none has more than %.2f floating-point operations "
        "for each byte, so on %.0f threads memory bounds them unless their arrays fit in the cache",
        intensity, threads);
    return true;
}

static Hint *own_hint(const Site *site)
{
    ARRAY_EACH (hint, &site->hints)
        if ((*hint)->rule == memory_bound_rule.name)
            return *hint;
    return NULL;
}

void memory_bound_sum_up(const Review *review)
{
    Arena *arena = review->arena;
    Hint finding = {memory_bound_rule.name, .advice = ADVICE};
    double percent = 0;
    ARRAY_EACH (hot, &review->loops->hot) {
        if (!own_hint((*hot)->site))
            continue;
        ARRAY_PUSH(arena, &finding.sites, (*hot)->site);
        percent += (*hot)->site->percent;
    }
    if (finding.sites.count < LEAST_FOR_FINDING)
        return;
    finding.brief = arena_printf(arena, "%zu loops wait for memory", finding.sites.count);
    finding.evidence = arena_printf(
        arena,
        "%zu loops with %s of CPU time do so little with each byte that they wait for memory",
        finding.sites.count, format_percent(arena, percent));
    const Hint *shared = hint_add(arena, &review->hotspots->hints, finding);
    ARRAY_EACH (site, &shared->sites)
        own_hint(*site)->finding = shared;
}
