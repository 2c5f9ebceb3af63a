// Swapping loops, as people write them, and the nests that must stay as they are.
#include "examples.h"

TEST(c_loops_change_places_in_the_file_s_own_style)
{
    CHECK(IN_C, REMEDY_SWAP,
          {"    for (j = 0; j < m; j++) // columns\n"
           "        for (i = 1; i <= n; ++i) { /* rows */\n"
           "            a[i][j] = b[i][j];\n"
           "        }\n",
           "    for (i = 1; i <= n; ++i) /* rows */\n"
           "        for (j = 0; j < m; j++) { // columns\n"
           "            a[i][j] = b[i][j];\n"
           "        }\n"},
          {"    for (j = 0; j < m; j++)\n"
           "    {\n"
           "        y[j] = 0; // start\n"
           "        // the sum\n"
           "        for (i = 0; i < n; i++)\n"
           "            y[j] += a[i][j];\n"
           "        y[j] /= h;\n"
           "    }\n",
           "    for (j = 0; j < m; j++)\n"
           "    {\n"
           "        y[j] = 0; // start\n"
           "    }\n"
           "    for (i = 0; i < n; i++)\n"
           "    {\n"
           "        // the sum\n"
           "        for (j = 0; j < m; j++)\n"
           "            y[j] += a[i][j];\n"
           "    }\n"
           "    for (j = 0; j < m; j++)\n"
           "    {\n"
           "        y[j] /= h;\n"
           "    }\n"},
          {"    if (h > 0)\n"
           "\tfor (j = 0; j < g->nx; j++) {\n"
           "\t    for (i = 0; i < g->ny; i++)\n"
           "\t\tp[j] += a[i][j];\n"
           "\t    p[j] *= h;\n"
           "\t}\n"
           "    else\n"
           "\ts = 1;\n",
           "[no-overlap]\n"
           "    if (h > 0) {\n"
           "\tfor (i = 0; i < g->ny; i++) {\n"
           "\t    for (j = 0; j < g->nx; j++)\n"
           "\t\tp[j] += a[i][j];\n"
           "\t}\n"
           "\tfor (j = 0; j < g->nx; j++) {\n"
           "\t    p[j] *= h;\n"
           "\t}\n"
           "    }\n"
           "    else\n"
           "\ts = 1;\n"},
          {"#pragma omp parallel for reduction(+ : s)\n"
           "    for (j = 0; j < m; j++)\n"
           "        for (int l = 0; l < n; l++)\n"
           "            s += a[l][j];\n",
           "[rounding]\n"
           "#pragma omp parallel for reduction(+ : s) private(j)\n"
           "    for (int l = 0; l < n; l++)\n"
           "        for (j = 0; j < m; j++)\n"
           "            s += a[l][j];\n"},
          {"#pragma omp parallel for collapse(2)\n"
           "    for (j = 0; j < m; j++)\n"
           "        for (i = 0; i < n; i++)\n"
           "            a[i][j] = 0;\n",
           "#pragma omp parallel for collapse(2)\n"
           "    for (i = 0; i < n; i++)\n"
           "        for (j = 0; j < m; j++)\n"
           "            a[i][j] = 0;\n"});
}

TEST(a_swap_that_could_change_a_value_is_not_offered)
{
    CHECK(IN_C, REMEDY_SWAP,
          // t would have to be an array.
          {"    for (j = 0; j < m; j++) {\n"
           "        t = y[j];\n"
           "        for (i = 0; i < n; i++)\n"
           "            a[i][j] = t;\n"
           "    }\n"},
          // With no column, i would get a value that it did not have.
          {"    i = 7;\n"
           "    for (j = 0; j < m; j++)\n"
           "        for (i = 0; i < n; i++)\n"
           "            a[i][j] = 0;\n"
           "    k = i;\n"},
          {"    for (j = 0; j < m; j++)\n"
           "        for (i = 0; i < n; i++)\n"
           "            a[i][j] = 0;\n"
           "#ifdef TRACE\n"
           "    printf(\"%d\", j);\n"
           "#endif\n"},
          // Only whole rows would prove it.
          {"    for (j = 0; j < m; j++)\n"
           "        for (i = 0; i < n; i++)\n"
           "            p[i * g->nx + j] += 1 + p[i * g->nx + j] * j;\n"},
          // The inner loop would use the outer t.
          {"    for (j = 0; j < m; j++) {\n"
           "        double t;\n"
           "        for (i = 0; i < n; i++)\n"
           "            t = b[i][j], a[i][j] = t;\n"
           "    }\n"
           "    s = t;\n"},
          {"    for (j = 0; j < m; j++) {\n"
           "        const int n = 4;\n"
           "        for (i = 0; i < n; i++)\n"
           "            a[i][j] = 0;\n"
           "    }\n"},
          // The bound would name the other k.
          {"    for (j = 0; j < k; j++)\n"
           "        for (int k = 0; k < n; k++)\n"
           "            a[k][j] = 0;\n"},
          // With no column, o may be null, and k may be 0.
          {"    for (j = 0; j < m; j++)\n"
           "        for (i = 0; i < o->ny; i++)\n"
           "            a[i][j] = 0;\n"},
          {"    for (j = 0; j < m; j++)\n"
           "        for (i = 0; i < n / k; i++)\n"
           "            a[i][j] = 0;\n"},
          // The start would be read again.
          {"    for (j = (int)t; j < m; j++)\n"
           "        for (i = 0; i < n; i++)\n"
           "            t = b[i][j], a[i][j] = t;\n"});
}

TEST(pragmas_and_macros_keep_a_nest_as_it_is)
{
    CHECK(IN_C, REMEDY_SWAP,
          // The threads would share out the sum's loop.
          {"#pragma omp parallel for private(i)\n"
           "    for (j = 0; j < m; j++)\n"
           "        for (i = 0; i < n; i++)\n"
           "            y[j] += a[i][j];\n"},
          {"#pragma omp parallel\n"
           "    {\n"
           "#pragma omp for private(i) nowait\n"
           "        for (j = 0; j < m; j++)\n"
           "            for (i = 0; i < n; i++)\n"
           "                a[i][j] = 0;\n"
           "    }\n"},
          {"#pragma omp parallel for collapse(2) private(i)\n"
           "    for (int l = 0; l < 2; l++)\n"
           "        for (j = 0; j < m; j++)\n"
           "            for (i = 0; i < n; i++)\n"
           "                f[l] = a[i][j] = 0;\n"},
          {"#pragma acc parallel loop\n"
           "    for (j = 0; j < m; j++)\n"
           "        for (i = 0; i < n; i++)\n"
           "            a[i][j] = 0;\n"},
          {"    for (j = 0; j < m; j++)\n"
           "#pragma GCC ivdep\n"
           "        for (i = 0; i < n; i++)\n"
           "            a[i][j] = 0;\n"},
          {"    for (j = 0; j < m; j++)\n"
           "        for (i = 0; i < n; i++)\n"
           "#pragma omp atomic\n"
           "            a[i][j] += 1;\n"},
          {"    for (j = 0; j < m; j++)\n"
           "        for (i = 0; i < n; i++)\n"
           "            a[i][j] = shared_out(h);\n"},
          {"    for (j = 0; j < m; j++)\n"
           "        for (i = 0; i < n; i++) {\n"
           "#if 0\n"
           "            a[i][j] = a[i + 1][j - 1];\n"
           "#endif\n"
           "            a[i][j] += 1;\n"
           "        }\n"},
          {"    for (j = 0; j < m; j++)\n"
           "        EACH(i)\n"
           "            a[i][j] = 0;\n"});
    CHECK(IN_CXX, REMEDY_SWAP,
          // The first call sets a static variable.
          {"    for (int j = 0; j < m; j++)\n"
           "        for (int i = n; i > j - j; i--)\n"
           "            a[i][j] = first_seen(i + j);\n"});
}

TEST(fortran_loops_keep_their_names_and_labels)
{
    CHECK(IN_FREE_FORM, REMEDY_SWAP,
          {"  rows: do i = 1, n\n"
           "    x(i) = 0\n"
           "    do j = 1, m ! across\n"
           "      x(i) = x(i) + a(i, j)\n"
           "    end do\n"
           "  end do rows\n",
           "  do i = 1, n\n"
           "    x(i) = 0\n"
           "  end do\n"
           "  rows: do j = 1, m ! across\n"
           "    do i = 1, n\n"
           "      x(i) = x(i) + a(i, j)\n"
           "    end do\n"
           "  end do rows\n"},
          {"  !$omp parallel do\n"
           "  do i = 1, n\n"
           "    do j = 1, m\n"
           "      a(i, j) = b(i, j)\n"
           "    end do ! j\n"
           "  end do ! i\n"
           "  !$omp end parallel do\n",
           "  !$omp parallel do\n"
           "  do j = 1, m\n"
           "    do i = 1, n\n"
           "      a(i, j) = b(i, j)\n"
           "    end do ! i\n"
           "  end do ! j\n"
           "  !$omp end parallel do\n"},
          {"  !$omp parallel\n"
           "  !$omp do\n"
           "  do i = 1, n\n"
           "    do j = 1, m\n"
           "      a(i, j) = b(i, j)\n"
           "    end do\n"
           "  end do\n"
           "  !$omp end do nowait\n"
           "  !$omp end parallel\n"},
          {"  do i = 1, n\n"
           "    !dir$ ivdep\n"
           "    do j = 1, m\n"
           "      a(i, j) = b(i, j)\n"
           "    end do\n"
           "  end do\n"},
          {"  do i = 1, n\n"
           "    do j = 1, extra\n"
           "      a(i, j) = b(i, j)\n"
           "    end do\n"
           "  end do\n"});
    CHECK(IN_FIXED_FORM, REMEDY_SWAP,
          {"      DO 10 I = 1, N\n"
           "        X(I) = 0\n"
           "        DO 10 J = 1, M\n"
           "   10     X(I) = X(I) + A(I, J)\n",
           "      DO I = 1, N\n"
           "        X(I) = 0\n"
           "      END DO\n"
           "      DO 10 J = 1, M\n"
           "        DO 10 I = 1, N\n"
           "   10     X(I) = X(I) + A(I, J)\n"},
          // The header would pass column 72.
          {"      DO 20 I = MAX(1, N - 100000000), MIN(N, 100000000 + 100000000)\n"
           "                  DO 20 J = 1, M\n"
           "   20     A(I, J) = 0\n"});
}

RUN_TESTS(CASE(c_loops_change_places_in_the_file_s_own_style),
          CASE(a_swap_that_could_change_a_value_is_not_offered),
          CASE(pragmas_and_macros_keep_a_nest_as_it_is),
          CASE(fortran_loops_keep_their_names_and_labels))
