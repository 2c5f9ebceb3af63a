#include "solver.h"
#include "../threading.h"

/* A few sweeps of l1-Jacobi on A x = b, starting from zero. `old` is scratch space. */
void jacobi_smooth(const Matrix *A, const double *norm, const double *b, double *x, double *old,
                   int sweeps)
{
    const int *row_start = A->row_start;
    const int *column = A->column;
    const double *value = A->value;
    const int rows = A->rows;

    for (int sweep = 0; sweep < sweeps; sweep++) {
#ifdef USE_OPENMP
#pragma omp parallel for ROW_SCHEDULE
#endif
        for (int i = 0; i < rows; i++)
            old[i] = sweep > 0 ? x[i] : 0.0;

#ifdef USE_OPENMP
#pragma omp parallel for ROW_SCHEDULE
#endif
        for (int i = 0; i < rows; i++) {
            double residual = b[i];
            for (int k = row_start[i]; k < row_start[i + 1]; k++)
                residual -= value[k] * old[column[k]];
            x[i] = old[i] + residual / norm[i];
        }
    }
}
