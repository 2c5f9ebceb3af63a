// One anonymous shared mapping, handed out from its start. Its first bytes say how much is taken.
#include "shared_memory.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MOST_BYTES = 1 << 30, FEWEST_BYTES = 1 << 20 };

struct SharedMemory {
    alignas(max_align_t) size_t size;
    atomic_size_t taken;
};

static size_t round_up(size_t bytes, size_t unit)
{
    return (bytes + unit - 1) / unit * unit;
}

static void unmap(void *memory)
{
    munmap(memory, ((SharedMemory *)memory)->size);
}

SharedMemory *shared_memory_open(Arena *owner)
{
    // Under a login node's `ulimit -v`, most addresses must be left for the work itself.
    struct rlimit limit = {RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &limit);
    for (size_t size = MOST_BYTES; size >= FEWEST_BYTES; size /= 2) {
        if (size > limit.rlim_cur / 8)
            continue;
        SharedMemory *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
                                    MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (memory == MAP_FAILED)
            continue;
        memory->size = size;
        memory->taken = sizeof *memory;
        arena_defer(owner, unmap, memory);
        return memory;
    }
    return NULL;
}

void *shared_memory_take(SharedMemory *memory, size_t bytes)
{
    bytes = round_up(bytes, alignof(max_align_t));
    size_t start = memory->taken;
    do {
        if (bytes > memory->size - start)
            return NULL;
    } while (!atomic_compare_exchange_weak(&memory->taken, &start, start + bytes));
    return (char *)memory + start;
}

void shared_memory_trim(SharedMemory *memory)
{
    size_t kept = round_up(memory->taken, (size_t)sysconf(_SC_PAGESIZE));
    if (kept < memory->size && munmap((char *)memory + kept, memory->size - kept) == 0)
        memory->size = kept;
}
