// One arena owns a run's data, and frees it all at once.
#pragma once

#include <stdarg.h>
#include <stddef.h>

#define PRINTF_LIKE(format_index) \
    __attribute__((format(printf, format_index, (format_index) + 1), nonnull(format_index)))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// 1 when built with AddressSanitizer.
#if defined(__SANITIZE_ADDRESS__)
#define UNDER_SANITIZER 1
#elif defined(__has_feature)
#define UNDER_SANITIZER __has_feature(address_sanitizer)
#else
#define UNDER_SANITIZER 0
#endif

typedef struct Arena Arena;

Arena *arena_create(void);
// An arena for another thread, destroyed with its parent. Call it on the parent's thread.
Arena *arena_child(Arena *parent);
void arena_destroy(Arena *arena);
// Calls release(resource) when the arena is destroyed, newest first.
void arena_defer(Arena *arena, void (*release)(void *), void *resource);

// Zeroed memory, never NULL: running out of memory aborts.
__attribute__((returns_nonnull)) void *arena_alloc(Arena *arena, size_t count, size_t size);
#define ARENA_NEW(arena, Type) ((Type *)arena_alloc(arena, 1, sizeof(Type)))
#define ARENA_NEW_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, count, sizeof(Type)))

char *arena_strdup(Arena *arena, const char *string);
// Exactly `length` bytes, then a NUL.
char *arena_strndup(Arena *arena, const char *bytes, size_t length);
PRINTF_LIKE(2) char *arena_printf(Arena *arena, const char *format, ...);
__attribute__((nonnull(2))) char *arena_vprintf(Arena *arena, const char *format,
                                                va_list arguments);
