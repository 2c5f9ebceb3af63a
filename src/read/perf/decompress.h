// perf record -z cuts one zstd stream into records.
#pragma once

#include "perf_file.h"

typedef struct Decompressor Decompressor;

// NULL, with an error, in a build without zstd.
Decompressor *decompressor_create(PerfFile *file);
// Writes what the piece adds to the stream. False when it is damaged, or passes the limit.
bool decompress_piece(Decompressor *decompressor, Fields piece, FILE *plain);
