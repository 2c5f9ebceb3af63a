/* Conjugate gradients, preconditioned by the smoother. */
#include "solver.h"

#include <stdlib.h>

enum { SWEEPS = 2 };

int cg_solve(const Matrix *A, const double *b, double *x, double tolerance, int most)
{
    const int n = A->rows;
    double *r = vector_new(n, 0.0), *z = vector_new(n, 0.0), *p = vector_new(n, 0.0);
    double *q = vector_new(n, 0.0), *norm = vector_new(n, 0.0);

    matrix_row_norms(A, norm);
    matrix_multiply(A, x, r);
    vector_update(n, 1.0, b, -1.0, r);

    const double goal = tolerance * tolerance * vector_dot(n, b, b);
    double rho = 1.0;
    int iteration = 0;
    for (; iteration < most && vector_dot(n, r, r) > goal; iteration++) {
        jacobi_smooth(A, norm, r, z, q, SWEEPS);
        double previous = rho;
        rho = vector_dot(n, r, z);
        vector_update(n, 1.0, z, iteration > 0 ? rho / previous : 0.0, p);

        matrix_multiply(A, p, q);
        double alpha = rho / vector_dot(n, p, q);
        vector_update(n, alpha, p, 1.0, x);
        vector_update(n, -alpha, q, 1.0, r);
    }

    free(r);
    free(z);
    free(p);
    free(q);
    free(norm);
    return iteration < most ? iteration : -1;
}
