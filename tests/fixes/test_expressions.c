// The fixes that rewrite an expression: a bound, a divisor and an exponent.
#include "examples.h"

TEST(a_bound_is_copied_to_a_local)
{
    CHECK(IN_C, REMEDY_LOCAL_BOUND,
          {"#pragma GCC ivdep\n"
           "    for (i = 0; i < SIZE(g) - 1; i++)\n"
           "        g->cell[i] = i;\n",
           "[no-overlap]\n"
           "    const int i_end = SIZE(g) - 1;\n"
           "#pragma GCC ivdep\n"
           "    for (i = 0; i < i_end; i++)\n"
           "        g->cell[i] = i;\n"},
          {"    for (i = 0; i < g->nx; i++)\n"
           "        g->nx -= x[i] > 0;\n"},
          {"    for (i = 0; i < g->nx; i++)\n"
           "        printf(\"%d\", i);\n"},
          {"    for (i = 0; i < (unsigned)g->nx; i++)\n"
           "        g->cell[i] = i;\n"},
          {"    switch (m)\n"
           "    case 1:\n"
           "        for (i = 0; i < g->nx; i++)\n"
           "            g->cell[i] = i;\n"});
    CHECK(IN_CXX, REMEDY_LOCAL_BOUND,
          // The jump to the second case may not pass a declaration.
          {"    switch (m) {\n"
           "    case 1:\n"
           "        s = 1;\n"
           "        for (int i = 0; i < f.nx; i++)\n"
           "            v[i] = 0;\n"
           "    case 2:\n"
           "        s += 1;\n"
           "    }\n",
           "    switch (m) {\n"
           "    case 1:\n"
           "        s = 1;\n"
           "        {\n"
           "            const int i_end = f.nx;\n"
           "            for (int i = 0; i < i_end; i++)\n"
           "                v[i] = 0;\n"
           "        }\n"
           "    case 2:\n"
           "        s += 1;\n"
           "    }\n"});
}

TEST(a_fixed_divisor_becomes_a_reciprocal_of_the_right_type)
{
    CHECK(IN_C, REMEDY_RECIPROCAL,
          {"    for (i = 0; i < n; i++)\n"
           "        x[i] = y[i] / h + b[0][i] / 12 / h + x[i] / 4 + i / m;\n",
           "[rounding]\n"
           "    const double inv_h = n > 0 ? 1.0 / h : 0;\n"
           "    for (i = 0; i < n; i++)\n"
           "        x[i] = y[i] * inv_h + b[0][i] * (1.0 / 12) * inv_h + x[i] / 4 + i / m;\n"},
          {"    for (i = 0; i < 99; i++)\n"
           "        f[i] /= m + 1;\n",
           "[rounding]\n"
           "    const float inverse = 1.0f / (m + 1);\n"
           "    for (i = 0; i < 99; i++)\n"
           "        f[i] *= inverse;\n"},
          {"#ifdef _OPENMP\n"
           "#pragma omp parallel for collapse(2)\n"
           "#endif\n"
           "    for (i = 0; i < n; i++)\n"
           "        for (j = m; j > 0; j--)\n"
           "            a[i][j] /= g->h;\n",
           "[no-overlap rounding]\n"
           "    const double inv_h = n > 0 && m > 0 ? 1.0 / g->h : 0;\n"
           "#ifdef _OPENMP\n"
           "#pragma omp parallel for collapse(2)\n"
           "#endif\n"
           "    for (i = 0; i < n; i++)\n"
           "        for (j = m; j > 0; j--)\n"
           "            a[i][j] *= inv_h;\n"});
    CHECK(IN_FREE_FORM, REMEDY_RECIPROCAL,
          {"  do i = 1, n\n"
           "    x(i) = x(i) / h**2 + x(i) / m + r(i) / 3\n"
           "  end do\n",
           "[rounding]\n"
           "  block\n"
           "    real(kind(h**2)) :: inverse\n"
           "    double precision :: inv_m\n"
           "    if (n >= 1) inverse = 1 / h**2\n"
           "    if (n >= 1) inv_m = 1.0d0 / m\n"
           "    do i = 1, n\n"
           "      x(i) = x(i) * inverse + x(i) * inv_m + r(i) * (1.0 / 3)\n"
           "    end do\n"
           "  end block\n"});
}

TEST(a_division_that_cannot_be_moved_stays)
{
    CHECK(IN_C, REMEDY_RECIPROCAL,
          // With m = 1, the only iteration sets the divisor.
          {"    for (i = 0; i < m; i++) {\n"
           "        x[m] = y[i];\n"
           "        y[i] = h / x[2 - m];\n"
           "    }\n"},
          {"    for (i = 0; i < n; i++)\n"
           "        if (h != 0)\n"
           "            x[i] /= h;\n"},
          // The first iteration changes the divisor.
          {"    for (i = 0; i < n; i++)\n"
           "        x[i] /= x[0];\n"},
          // This is (x[i] / h) * h.
          {"    for (i = 0; i < n; i++)\n"
           "        y[i] = x[i] / AREA;\n"},
          {"    for (i = 0; i < n; i++)\n"
           "        y[i] = TWICE(x[i] / h);\n"},
          // Another last bit can give another cell.
          {"    for (i = 0; i < n; i++) {\n"
           "        t = x[i] / h;\n"
           "        g->cell[i] = t;\n"
           "    }\n"},
          {"    for (i = 0; i < n; i++) {\n"
           "        const double d = h + 1;\n"
           "        x[i] /= d;\n"
           "    }\n"},
          {"#pragma omp parallel for default(none) shared(x, n, h)\n"
           "    for (i = 0; i < n; i++)\n"
           "        x[i] /= h;\n"});
    CHECK(IN_FREE_FORM, REMEDY_RECIPROCAL,
          // A BLOCK would be taken for the whole region.
          {"  !$omp parallel\n"
           "  !$omp do\n"
           "  do i = 1, n\n"
           "    x(i) = x(i) / h\n"
           "  end do\n"
           "  !$omp single\n"
           "  s = 0\n"
           "  !$omp end single\n"
           "  !$omp end parallel\n"},
          {"  do i = 1, n\n"
           "    r(i) = i / m\n"
           "  end do\n"});
}

TEST(a_quotient_that_becomes_a_whole_number_stays_exact)
{
    CHECK(IN_C, REMEDY_RECIPROCAL,
          {"    for (i = 0; i < n; i++)\n"
           "        x[i] -= h * (int)(x[i] / h);\n"},
          {"    for (i = 0; i < n; i++)\n"
           "        g->cell[i] += x[i] / h;\n"},
          {"    for (i = 0; i < n; i++)\n"
           "        g->cell[i] = lroundf(f[i] / m);\n"},
          {"    for (i = 0; i < 99; i++)\n"
           "        f[i] = x[i] / 3;\n",
           "[rounding]\n"
           "    for (i = 0; i < 99; i++)\n"
           "        f[i] = x[i] * (1.0 / 3);\n"});
    CHECK(IN_FREE_FORM, REMEDY_RECIPROCAL,
          {"  do i = 1, n\n"
           "    x(i) = x(i) - h * dnint(x(i) / h)\n"
           "  end do\n"},
          {"  do i = 1, n\n"
           "    j = x(i) / h\n"
           "    x(i) = j\n"
           "  end do\n"},
          {"  do i = 1, n\n"
           "    x(i) = y(x(i) / h)\n"
           "  end do\n"});
}

TEST(a_whole_exponent_needs_no_call)
{
    CHECK(IN_C, REMEDY_WHOLE_EXPONENT,
          {"    for (i = 0; i < n; i++)\n"
           "        y[i] = pow(x[i], 3.0) + 1 / pow(x[i] - h, 2);\n",
           "[rounding]\n"
           "    for (i = 0; i < n; i++)\n"
           "        y[i] = x[i] * x[i] * x[i] + 1 / ((x[i] - h) * (x[i] - h));\n"},
          {"    for (i = 0; i < n; i++)\n"
           "        y[i] = pow(x[k++], 3) + pow(i, 3) + pow(f[i], 3) + pow(x[i], 2.5) + "
           "TWICE(pow(h, 3));\n"});
    CHECK(IN_FREE_FORM, REMEDY_WHOLE_EXPONENT,
          {"  do i = 1, n\n"
           "    x(i) = x(i)**3.0 + x(i)**(-4.d0)\n"
           "  end do\n",
           "[rounding]\n"
           "  do i = 1, n\n"
           "    x(i) = x(i)**3 + x(i)**(-4)\n"
           "  end do\n"},
          // These would become an integer's power, or lose precision.
          {"  do i = 1, n\n"
           "    x(i) = i**3.0 + r(i)**3.0d0 + x(i)**(6.0 / 4)\n"
           "  end do\n"});
}

TEST(a_local_is_written_as_its_neighbours_are)
{
    const Frame with_macros = {
        "k.c",
        "#define REAL double /* or float */\n#define ROW(x) x[99]\ntypedef double pair[2];\n",
        "void %s(const REAL *restrict p, pair q, REAL ROW(x), double h2, REAL ROW(y))\n"
        "{\n    int i, j;\n",
        "}\n"};
    CHECK(with_macros, REMEDY_RECIPROCAL,
          {"    REAL a[2], w = p[0];\n"
           "    for (i = 0; i < 99; i++)\n"
           "        x[i] = x[i] / w + x[i] / q[0] + x[i] / y[0] + x[i] / p[1];\n",
           "[no-overlap rounding]\n"
           "    REAL a[2], w = p[0];\n"
           "    const REAL inv_w = 1.0 / w;\n"
           "    const double inv_q = 1.0 / q[0];\n"
           "    const REAL inv_y = 1.0 / y[0];\n"
           "    const REAL inv_p = 1.0 / p[1];\n"
           "    for (i = 0; i < 99; i++)\n"
           "        x[i] = x[i] * inv_w + x[i] * inv_q + x[i] * inv_y + x[i] * inv_p;\n"},
          {"    for (j = 0; j < 9; j++) {\n"
           "\tdouble inv_h2 = j;\n"
           "        for (i = 0; i < 99; i++)\n"
           "            x[i] = inv_h2 + x[i] / h2;\n"
           "    }\n",
           "[rounding]\n"
           "    for (j = 0; j < 9; j++) {\n"
           "\tdouble inv_h2 = j;\n"
           "        const double inv_h2_2 = 1.0 / h2;\n"
           "        for (i = 0; i < 99; i++)\n"
           "            x[i] = inv_h2 + x[i] * inv_h2_2;\n"
           "    }\n"});
}

RUN_TESTS(CASE(a_local_is_written_as_its_neighbours_are), CASE(a_bound_is_copied_to_a_local),
          CASE(a_fixed_divisor_becomes_a_reciprocal_of_the_right_type),
          CASE(a_division_that_cannot_be_moved_stays),
          CASE(a_quotient_that_becomes_a_whole_number_stays_exact),
          CASE(a_whole_exponent_needs_no_call))
