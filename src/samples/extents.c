// Measures how many iterations a loop has and how large its arrays are, from the registers of its
// samples. A sample falls anywhere in a loop, so some have nearly all its iterations left. And
// sampled addresses lie anywhere in an array, so their distances give its size:
//
//     left: 12, 95, 40, 71, 52                about 95 iterations
//     1,000 addresses, mostly 80 kB apart     about 80 MB, in however many pieces
//
// Both are weighted by time, so a few long runs of a loop count for more than many short ones.
#include "sampling.h"

#include <math.h>

// Fewer samples tell too little. Without its bound, a counter may have started anywhere, so only a
// low one says something.
enum { LEAST_FOR_LENGTH = 6, LEAST_FOR_SIZE = 12, MOST_WITHOUT_BOUND = 12 };

typedef ARRAY(double) Numbers;

// What the samples say of one machine loop, or of one instruction's addresses.
typedef struct {
    const MachineLoop *loop;
    const Operation *access;
    double seconds;
    Numbers values;
} Series;

struct ExtentSum {
    ARRAY(Series *) lengths, addresses;
    Table series;
    double seconds;       // of its own samples with registers
    double seconds_apart; // of those that no machine loop of its own holds
};

static Series *series_of(Arena *arena, ExtentSum *sum, const MachineLoop *loop,
                         const Operation *access)
{
    const void *key[] = {loop, access};
    void **slot = table_slot(arena, &sum->series, key, sizeof key);
    if (!*slot) {
        Series *series = *slot = ARENA_NEW(arena, Series);
        *series = (Series){loop, access};
        if (loop)
            ARRAY_PUSH(arena, &sum->lengths, series);
        else
            ARRAY_PUSH(arena, &sum->addresses, series);
    }
    return *slot;
}

// Which of the spot's levels the machine loop is: the one whose line has its test. 0 for none.
static size_t level_of(Sampling *sampling, const Spot *spot, const MachineLoop *loop)
{
    const Nest *own = spot->nest;
    const Nest *tested =
        loop->test ? nest_of(sampling, spot_beside(sampling, spot, loop->test->offset)) : NULL;
    size_t level = tested && tested->levels.count ? tested->levels.count - 1 : 0;
    return level && level < own->levels.count &&
                   own->levels.items[level].construct == tested->levels.items[level].construct
               ? level
               : 0;
}

static void add_lengths(Arena *arena, ExtentSum *sum, const MachineLoop *loop, const Charge *charge)
{
    Series *series = series_of(arena, sum, loop, NULL);
    series->seconds += charge->seconds;
    ARRAY_EACH (registers, charge->registers) {
        double left = iterations_left(loop, registers);
        if (!isnan(left))
            ARRAY_PUSH(arena, &series->values, left);
    }
}

static void add_addresses(Sampling *sampling, ExtentSum *sum, const MachineCode *code, size_t index,
                          const Charge *charge)
{
    const Spot *spot = charge->spots.items[0];
    Operations accesses = accesses_near(sampling->arena, code, index);
    ARRAY_EACH (access, &accesses) {
        // The block may also hold code from before or after the loop.
        const Nest *nest = nest_of(sampling, spot_beside(sampling, spot, (*access)->offset));
        size_t last = spot->nest->levels.count - 1;
        if (nest->levels.count <= last ||
            nest->levels.items[last].construct != spot->nest->levels.items[last].construct)
            continue;
        Series *series = series_of(sampling->arena, sum, NULL, *access);
        ARRAY_EACH (registers, charge->registers)
            ARRAY_PUSH(sampling->arena, &series->values, (double)address_used(*access, registers));
    }
}

ExtentSum *new_extent_sum(Arena *arena)
{
    return ARENA_NEW(arena, ExtentSum);
}

void add_to_extents(Sampling *sampling, const Charge *charge, ExtentSum *const *sums)
{
    const Spot *spot = charge->spots.items[0];
    size_t index, innermost = spot->nest->levels.count - 1;
    const MachineCode *code = charge->registers->count
                                  ? image_machine_code(spot->program->image, spot->offset, &index)
                                  : NULL;
    if (!code)
        return;
    const MachineLoop *around = code->items[index].loop;
    sums[innermost]->seconds += charge->seconds;
    add_addresses(sampling, sums[innermost], code, index, charge);
    // Two machine loops on one line, as of a macro or an inlined function, cannot be told apart.
    for (size_t level, inner_level = 0; around; around = around->outer, inner_level = level) {
        level = level_of(sampling, spot, around);
        if (!level || level == inner_level ||
            (around->outer && level_of(sampling, spot, around->outer) == level))
            continue;
        add_lengths(sampling->arena, sums[level], around, charge);
        if (around == code->items[index].loop && level < innermost)
            sums[innermost]->seconds_apart += charge->seconds;
    }
}

static int ascending(const void *left, const void *right)
{
    return COMPARE(*(const double *)left, *(const double *)right);
}

static double quantile(Numbers *numbers, double fraction)
{
    ARRAY_SORT(numbers, ascending);
    return numbers->items[(size_t)ceil(fraction * (double)(numbers->count - 1))];
}

static double length_of(Series *hottest)
{
    if (!hottest || hottest->values.count < LEAST_FOR_LENGTH)
        return 0;
    const MachineLoop *loop = hottest->loop;
    // A few far longer runs do not count. A short loop has few samples at its start, where the
    // processor is still busy with the code before it.
    double most = 4 * quantile(&hottest->values, 0.5) + 4 * loop->unrolled;
    double length = fmax(loop->unrolled, fmin(most, quantile(&hottest->values, 0.95)));
    bool is_limit = !loop->counted.bound.is_known || loop->has_other_exits;
    return is_limit && length > MOST_WITHOUT_BOUND ? 0 : round(length);
}

// Of n addresses at random in s bytes, three quarters lie within s / n * ln 4 of the next.
static double size_of(Arena *arena, Numbers *addresses)
{
    Numbers gaps = {0};
    ARRAY_SORT(addresses, ascending);
    for (size_t i = 1; i < addresses->count; i++)
        ARRAY_PUSH(arena, &gaps, addresses->items[i] - addresses->items[i - 1]);
    return round(fmax(sizeof(double), quantile(&gaps, 0.75) * (double)addresses->count / log(4)));
}

LoopExtent extent_of(Arena *arena, const ExtentSum *sum)
{
    static const double most_apart = 0.75;
    Series *hottest = NULL;
    ARRAY_EACH (series, &sum->lengths)
        hottest = !hottest || (*series)->seconds > hottest->seconds ? *series : hottest;
    // Compilers unroll a loop of a few iterations, and the remainder of a vectorized one.
    LoopExtent extent = {.is_unrolled = sum->seconds_apart > most_apart * sum->seconds &&
                                        (!hottest || hottest->seconds < sum->seconds_apart)};
    extent.length = extent.is_unrolled ? 0 : length_of(hottest);
    ARRAY_EACH (series, &sum->addresses) {
        if ((*series)->values.count < LEAST_FOR_SIZE)
            continue;
        double bytes = size_of(arena, &(*series)->values);
        extent.array_bytes = fmax(extent.array_bytes, bytes);
        if (is_irregular_access((*series)->access))
            extent.gathered_bytes = fmax(extent.gathered_bytes, bytes);
    }
    return extent;
}
