#ifndef SOLVER_H
#define SOLVER_H

#include "../linalg/linalg.h"

void jacobi_smooth(const Matrix *A, const double *norm, const double *b, double *x, double *old,
                   int sweeps);
/* Returns the number of iterations, or -1 when `most` were not enough. */
int cg_solve(const Matrix *A, const double *b, double *x, double tolerance, int most);

#endif
