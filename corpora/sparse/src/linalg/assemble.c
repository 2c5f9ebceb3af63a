/* The Laplacian of a mesh that is refined towards one end: later rows have more neighbours. */
#include "linalg.h"

#include <stdlib.h>

enum { MOST_REACH = 24, ROWS_PER_TASK = 512 };

static int reach(int node, int nodes)
{
    return 8 + (int)((long)(MOST_REACH - 8) * node / nodes);
}

Matrix matrix_from_mesh(int rows)
{
    size_t capacity = (size_t)rows * (2 * MOST_REACH + 1);
    int *row_start = malloc((rows + 1) * sizeof *row_start);
    int *column = malloc(capacity * sizeof *column);
    double *value = malloc(capacity * sizeof *value);
    if (!row_start || !column || !value)
        abort();

    int entries = 0;
    for (int i = 0; i < rows; i++) {
        int diagonal = row_start[i] = entries++;
        double degree = 0.0;
        for (int step = -MOST_REACH; step <= MOST_REACH; step++) {
            int j = i + step * abs(step);
            if (j < 0 || j >= rows || j == i || abs(step) > reach(i < j ? i : j, rows))
                continue;
            column[entries] = j;
            value[entries] = -1.0 / abs(step);
            degree -= value[entries++];
        }
        column[diagonal] = i;
        value[diagonal] = degree + 0.01;
    }
    row_start[rows] = entries;
    return (Matrix){rows, row_start, column, value};
}

static void sort_block(Matrix *A, int first, int last)
{
    for (int i = first; i < last; i++) {
        for (int k = A->row_start[i] + 1; k < A->row_start[i + 1]; k++) {
            int column = A->column[k], hole = k;
            double value = A->value[k];
            while (hole > A->row_start[i] && A->column[hole - 1] > column) {
                A->column[hole] = A->column[hole - 1];
                A->value[hole] = A->value[hole - 1];
                hole--;
            }
            A->column[hole] = column;
            A->value[hole] = value;
        }
    }
}

/* Puts each row's entries in column order. */
void matrix_sort_rows(Matrix *A)
{
#ifdef USE_OPENMP
#pragma omp parallel
#pragma omp single
#endif
    for (int first = 0; first < A->rows; first += ROWS_PER_TASK) {
        int last = first + ROWS_PER_TASK < A->rows ? first + ROWS_PER_TASK : A->rows;
#ifdef USE_OPENMP
#pragma omp task firstprivate(first, last)
#endif
        sort_block(A, first, last);
    }
}
