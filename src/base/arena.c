// The arena: memory is handed out from large zeroed blocks, and all blocks are freed together.
#include "ovannotate/base/arena.h"

#include "shared_memory.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 256 << 10, FIRST_BLOCK_BYTES = 4 << 10 };

typedef struct Block {
    struct Block *next;
    alignas(max_align_t) char bytes[];
} Block;

typedef struct Deferred {
    struct Deferred *next;
    void (*release)(void *);
    void *resource;
} Deferred;

struct Arena {
    Block *blocks;
    char *free;
    size_t room, block_bytes;
    Deferred *deferred;
    SharedMemory *shared; // where the blocks come from, or NULL for the heap
};

static _Noreturn void out_of_memory(void)
{
    fputs("ovannotate: out of memory\n", stderr);
    abort();
}

Arena *arena_create(void)
{
    Arena *arena = calloc(1, sizeof *arena);
    if (!arena)
        out_of_memory();
    return arena;
}

Arena *arena_create_shared(SharedMemory *memory)
{
    Arena *arena = arena_create();
    arena->shared = memory;
    return arena;
}

static void destroy_child(void *child)
{
    arena_destroy(child);
}

Arena *arena_child(Arena *parent)
{
    Arena *child = arena_create();
    arena_defer(parent, destroy_child, child);
    return child;
}

void arena_destroy(Arena *arena)
{
    if (!arena)
        return;
    for (Deferred *deferred = arena->deferred; deferred; deferred = deferred->next)
        deferred->release(deferred->resource);
    while (arena->blocks) {
        Block *block = arena->blocks;
        arena->blocks = block->next;
        free(block);
    }
    free(arena);
}

void arena_defer(Arena *arena, void (*release)(void *), void *resource)
{
    Deferred *deferred = ARENA_NEW(arena, Deferred);
    *deferred = (Deferred){arena->deferred, release, resource};
    arena->deferred = deferred;
}

static char *add_block(Arena *arena, size_t bytes)
{
    if (arena->shared) {
        char *taken = shared_memory_take(arena->shared, bytes);
        if (!taken)
            out_of_memory();
        return taken;
    }
    Block *block = calloc(1, sizeof *block + bytes);
    if (!block)
        out_of_memory();
    block->next = arena->blocks;
    arena->blocks = block;
    return block->bytes;
}

void *arena_alloc(Arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX)
        out_of_memory();
    // Under AddressSanitizer each allocation is a block of its own, so that overruns are seen.
    if (UNDER_SANITIZER || bytes >= BLOCK_BYTES / 8)
        return add_block(arena, bytes);
    bytes = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!arena->free || bytes > arena->room) {
        // Blocks start small and double, as many arenas hold only one short calculation.
        size_t wanted = arena->block_bytes ? 2 * arena->block_bytes : FIRST_BLOCK_BYTES;
        while (wanted < bytes)
            wanted *= 2;
        arena->room = arena->block_bytes = wanted < BLOCK_BYTES ? wanted : BLOCK_BYTES;
        arena->free = add_block(arena, arena->room);
    }
    char *memory = arena->free;
    arena->free += bytes;
    arena->room -= bytes;
    return memory;
}

char *arena_strndup(Arena *arena, const char *bytes, size_t length)
{
    char *copy = arena_alloc(arena, length + 1, 1);
    if (length)
        memcpy(copy, bytes, length);
    return copy;
}

char *arena_strdup(Arena *arena, const char *string)
{
    return arena_strndup(arena, string, strlen(string));
}

char *arena_vprintf(Arena *arena, const char *format, va_list arguments)
{
    // Most strings are short, and then one pass is enough.
    char start[256];
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(start, sizeof start, format, again);
    va_end(again);
    if (length < 0)
        out_of_memory();
    if ((size_t)length < sizeof start)
        return arena_strndup(arena, start, (size_t)length);
    char *string = arena_alloc(arena, (size_t)length + 1, 1);
    vsnprintf(string, (size_t)length + 1, format, arguments);
    return string;
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *string = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return string;
}
