#ifndef LINALG_H
#define LINALG_H

/* Compressed sparse rows: row i owns the entries row_start[i] to row_start[i + 1] - 1. */
typedef struct {
    int rows;
    int *row_start;
    int *column;
    double *value;
} Matrix;

Matrix matrix_from_mesh(int rows);
void matrix_sort_rows(Matrix *A);
void matrix_free(Matrix *A);
void matrix_multiply(const Matrix *A, const double *x, double *y);
void matrix_row_norms(const Matrix *A, double *norm);

double *vector_new(int n, double value);
double vector_dot(int n, const double *x, const double *y);
void vector_update(int n, double a, const double *x, double b, double *y);

#endif
