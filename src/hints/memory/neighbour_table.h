#pragma once

#include "vector/checks.h"

// The part of vector-gather about a table of neighbours that all rows of a grid share.
LoopCheck neighbour_table_check;
