// Random affine loop nests, as trees that a test can print in any language and can also run.
#pragma once

#include "support.h"

enum { NEST_COUNTERS = 3 };
// With n and m from 0 to NEST_LARGEST_N, every subscript lies between 1 and its extent less one.
enum { NEST_LARGEST_N = 7, NEST_EXTENT = 128, NEST_FLAT_EXTENT = 2048 };

// constant + of_n * n + of_m * m + of_counter[0] * i + of_counter[1] * j + of_counter[2] * k
typedef struct {
    int constant, of_n, of_m, of_counter[NEST_COUNTERS];
} Affine;

// a and b have two subscripts, the second running fastest. v and w have one. f has the flat index
// NEST_FLAT_EXTENT / 4 + first * n + second. s and t are scalars.
typedef enum { DATA_A, DATA_B, DATA_V, DATA_W, DATA_F, DATA_S, DATA_T, DATA_KINDS } Data;
typedef struct {
    Data data;
    Affine first, second;
} Element;

typedef struct NestStatement NestStatement;
typedef ARRAY(NestStatement *) NestStatements;
struct NestStatement {
    bool is_loop;
    // A loop over counter `depth`, from `low` to `high` inclusive, or back when `step` is negative.
    unsigned depth;
    Affine low, high;
    int step;
    NestStatements body;
    // Else `target = 0.5 * reads[0] + reads[1] + 1`, with += if it accumulates. A guarded one only
    // runs if i > 1.
    Element target, reads[2];
    size_t read_count;
    bool accumulates, is_guarded;
};

// The body of one function: one or two loops, and then `out[0] = s` if `keeps_s`. Both scalars
// start at 1.
typedef struct {
    NestStatements loops;
    bool keeps_s;
} Nest;

Nest nest_random(uint64_t *seed);
// "i", "2 * j - n + 3".
const char *affine_text(Affine affine);
extern const char DATA_NAMES[], COUNTER_NAMES[];

// The file's declarations of the arrays, and one nest as `void NAME(int n, int m)`.
void nest_print_c_arrays(Text *text);
void nest_print_c(Text *text, const char *name, const Nest *nest);

// The same as a module, and as a subroutine that uses it.
void nest_print_fortran_arrays(Text *text);
void nest_print_fortran(Text *text, const char *name, const Nest *nest);

// How many nests a random test takes: $OVANNOTATE_NESTS, or else `usual`.
size_t nest_count(size_t usual);
