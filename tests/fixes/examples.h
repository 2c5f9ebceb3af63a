// Written loops, each with the text that a kind of fix must make of it, or with no fix.
#pragma once

#include "offers.h"

// `after` starts with what the fix assumes, as in "[rounding]\n", if it assumes anything. It is
// NULL where no fix may be offered. A parallel fix is asked for the first loop, any other for the
// last.
typedef struct {
    const char *before, *after;
} Rewrite;

// A file of functions. Each has an example between `head`, where %s is its name, and `tail`.
typedef struct {
    const char *path, *prelude, *head, *tail;
} Frame;
extern const Frame IN_C, IN_CXX, IN_FREE_FORM, IN_FIXED_FORM;

// Also compiles the fixed text.
void check_examples(const Frame *frame, RemedyKind kind, const Rewrite *examples, size_t count);
#define CHECK(frame, kind, ...)                                       \
    do {                                                              \
        const Rewrite examples[] = {__VA_ARGS__};                     \
        check_examples(&(frame), kind, examples, COUNT_OF(examples)); \
    } while (0)
