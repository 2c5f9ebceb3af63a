/* usage: sparse [ROWS] */
#include "solver/solver.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int rows = argc > 1 ? atoi(argv[1]) : 4000;
    if (rows < 1) {
        fputs("usage: sparse [ROWS]\n", stderr);
        return 2;
    }

    Matrix A = matrix_from_mesh(rows);
    matrix_sort_rows(&A);
    double *b = vector_new(rows, 0.0), *x = vector_new(rows, 0.0);
    b[rows / 2] = 1.0;

    int iterations = cg_solve(&A, b, x, 1e-8, 1000);
    printf("%d rows, %d entries, %d iterations\n", rows, A.row_start[rows], iterations);

    free(b);
    free(x);
    matrix_free(&A);
    return iterations < 0;
}
