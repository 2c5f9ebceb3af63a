#include "linalg.h"
#include "../threading.h"

#include <math.h>
#include <stdlib.h>

/* y = A x */
void matrix_multiply(const Matrix *A, const double *x, double *y)
{
    const int *row_start = A->row_start;
    const int *column = A->column;
    const double *value = A->value;

#ifdef USE_OPENMP
#pragma omp parallel for schedule(guided)
#endif
    for (int i = 0; i < A->rows; i++) {
        double sum = 0.0;
        for (int k = row_start[i]; k < row_start[i + 1]; k++)
            sum += value[k] * x[column[k]];
        y[i] = sum;
    }
}

/* The l1 norm of each row, which makes Jacobi converge without a damping factor. */
void matrix_row_norms(const Matrix *A, double *norm)
{
#ifdef USE_OPENMP
#pragma omp parallel for ROW_SCHEDULE
#endif
    for (int i = 0; i < A->rows; i++) {
        double sum = 0.0;
        for (int k = A->row_start[i]; k < A->row_start[i + 1]; k++)
            sum += fabs(A->value[k]);
        norm[i] = sum;
    }
}

void matrix_free(Matrix *A)
{
    free(A->row_start);
    free(A->column);
    free(A->value);
}
