// The fixes that write a directive, and the loops that must not get one.
#include "examples.h"

#include <stdio.h>

TEST(a_parallel_loop_gets_all_its_clauses)
{
    CHECK(IN_C, REMEDY_PARALLEL,
          {"    for (i = 0; i < n; i++) {\n"
           "        t = twice(x[i]);\n"
           "        for (j = 0; j < m; j++)\n"
           "            a[i][j] = t * b[i][j];\n"
           "        k += t > 0;\n"
           "    }\n",
           "#pragma omp parallel for private(t, j) reduction(+ : k) if(1.0 * n * m > 10000)\n"
           "    for (i = 0; i < n; i++) {\n"
           "        t = twice(x[i]);\n"
           "        for (j = 0; j < m; j++)\n"
           "            a[i][j] = t * b[i][j];\n"
           "        k += t > 0;\n"
           "    }\n"},
          // Without an iteration, s must keep its value.
          {"    for (i = m; i < n; i++)\n"
           "        p[i] = s = q[i];\n",
           "[no-overlap]\n"
           "#pragma omp parallel for firstprivate(s) lastprivate(s) if(n - m > 20000)\n"
           "    for (i = m; i < n; i++)\n"
           "        p[i] = s = q[i];\n"},
          {"    for (k = 0; k < 99999; k++)\n"
           "        f[k] = 0;\n",
           "#pragma omp parallel for lastprivate(k)\n"
           "    for (k = 0; k < 99999; k++)\n"
           "        f[k] = 0;\n"});
    CHECK(IN_FREE_FORM, REMEDY_PARALLEL,
          {"  do j = 1, m\n"
           "    t = y(j)\n"
           "    do i = 1, n\n"
           "      s = max(s, a(i, j) * t)\n"
           "    end do\n"
           "  end do\n",
           "[rounding]\n"
           "  !$omp parallel do private(t, i) reduction(max : s) if(1d0 * m * n > 7000)\n"
           "  do j = 1, m\n"
           "    t = y(j)\n"
           "    do i = 1, n\n"
           "      s = max(s, a(i, j) * t)\n"
           "    end do\n"
           "  end do\n"
           "  !$omp end parallel do\n"});
    CHECK(IN_FIXED_FORM, REMEDY_PARALLEL,
          {"      DO 10 J = 1, M\n"
           "        TEMPORARY1 = Y(J)\n"
           "        TEMPORARY2 = TEMPORARY1\n"
           "        DO 10 I = 1, N\n"
           "   10     S = S + A(I, J) * TEMPORARY2\n",
           "[rounding]\n"
           "!$OMP PARALLEL DO PRIVATE(TEMPORARY1, TEMPORARY2, I) REDUCTION(+ : S)\n"
           "!$OMP& IF(1D0 * M * N .GT. 7000)\n"
           "      DO 10 J = 1, M\n"
           "        TEMPORARY1 = Y(J)\n"
           "        TEMPORARY2 = TEMPORARY1\n"
           "        DO 10 I = 1, N\n"
           "   10     S = S + A(I, J) * TEMPORARY2\n"
           "!$OMP END PARALLEL DO\n"});
}

TEST(a_new_directive_is_guarded_as_the_others_are)
{
    CHECK(IN_C, REMEDY_PARALLEL,
          {"    for (i = 0; i < 99999; i++)\n"
           "        s += f[i], t = 0;\n"
           "#ifdef USE_THREADS\n"
           "#pragma omp parallel for private(i,j)\n"
           "#endif\n"
           "    for (i = 0; i < n; i++)\n"
           "        f[i] = 0;\n"},
          {"    for (i = 0; i < 99999; i++)\n"
           "        k += f[i] > 0;\n",
           "#ifdef USE_THREADS\n"
           "#pragma omp parallel for reduction(+:k)\n"
           "#endif\n"
           "    for (i = 0; i < 99999; i++)\n"
           "        k += f[i] > 0;\n"});
}

TEST(a_loop_that_threads_could_spoil_stays_serial)
{
    CHECK(IN_C, REMEDY_PARALLEL,
          // Too little work.
          {"    for (i = 0; i < 99; i++)\n"
           "        x[i] = 0;\n"},
          // Without an iteration, k would not become 0.
          {"    for (k = 0; k < n; k++)\n"
           "        x[k] = 0;\n"},
          {"    for (i = 0; i < n; i++)\n"
           "        scratch[i] = 0;\n"},
          {"    for (i = 0; i < n; i++)\n"
           "        x[i] = shared_out(y[i]);\n"},
          {"    for (i = 0; i < n; i++)\n"
           "        x[i] = log(y[i]);\n"
           "    k = errno;\n"},
          {"    for (i = 0; i < n; i++)\n"
           "        x[i] = t = y[i];\n"
           "#ifndef QUIET\n"
           "#else\n"
           "    s = t;\n"
           "#endif\n"},
          {"#pragma omp parallel\n"
           "    {\n"
           "        for (int l = 0; l < n; l++)\n"
           "            x[l] = 0;\n"
           "    }\n"},
          // A team calls this function.
          {"    for (i = 0; i < n; i++)\n"
           "        x[i] = 0;\n"
           "#pragma omp barrier\n"},
          {"    for (i = 0; i < n; i++)\n"
           "#pragma omp critical\n"
           "        x[i] = 0;\n"},
          {"#pragma GCC ivdep\n"
           "    for (i = 0; i < n; i++)\n"
           "        x[i] = 0;\n"},
          {"    for (i = 0; i < n; i++)\n"
           "        if ((unsigned)g->cell[i] > k)\n"
           "            k = g->cell[i];\n"});
    CHECK(IN_CXX, REMEDY_PARALLEL,
          {"    for (register int i = 0; i < n; i++)\n"
           "        a[0][i] = 0;\n"},
          {"    for (int i(0); i < n; i++)\n"
           "        a[0][i] = 0;\n"},
          {"    for (int i = 0; i < n; (void)i++)\n"
           "        a[0][i] = 0;\n"},
          {"    for (int i = 0; i < n; i++)\n"
           "        v.at(i) = 0;\n"},
          {"    for (int i = 0; i < n; i++)\n"
           "        v[i] = first_seen(i);\n"});
    CHECK(IN_FREE_FORM, REMEDY_PARALLEL,
          {"  do i = 1, n\n"
           "    scratch(i) = 0\n"
           "  end do\n"},
          {"  associate (u => t)\n"
           "    do i = 1, n\n"
           "      t = x(i)\n"
           "      x(i) = u * u\n"
           "    end do\n"
           "  end associate\n"},
          {"  do i = 1, n\n"
           "    !$ x(i) = 1\n"
           "  end do\n"});
}

TEST(a_function_of_the_tree_is_not_taken_for_the_library_s)
{
    const Frame with_norm = {
        "k.c",
        "double x[99999];\n"
        "static double norm(int i)\n{\n#if 1\n    return x[i - 1];\n#endif\n}\n"
        "static double max(int i, int j)\n{\n#if 1\n    return x[i - j];\n#endif\n}\n",
        "void %s(void)\n{\n", "}\n"};
    CHECK(with_norm, REMEDY_PARALLEL,
          {"    for (int i = 1; i < 99999; i++)\n"
           "        x[i] = norm(i);\n"},
          {"    for (int i = 1; i < 99999; i++)\n"
           "        x[i] = max(i, 1);\n"});
}

TEST(a_value_that_only_a_clause_or_a_size_reads_is_not_lost)
{
    const Frame plain = {"k.c", "double x[99999];\nvoid g(double *);\n",
                         "void %s(void)\n{\n    int k = 1;\n", "}\n"};
    CHECK(plain, REMEDY_PARALLEL,
          {"    for (int i = 0; i < 99999; i++)\n"
           "        x[i] = k = i % 4 + 1;\n"
           "#pragma omp parallel num_threads(k)\n"
           "    g(x);\n"},
          {"    for (int i = 0; i < 99999; i++)\n"
           "        x[i] = k = i % 4 + 1;\n"
           "    double v[k];\n"
           "    g(v);\n",
           "#pragma omp parallel for lastprivate(k)\n"
           "    for (int i = 0; i < 99999; i++)\n"
           "        x[i] = k = i % 4 + 1;\n"
           "    double v[k];\n"
           "    g(v);\n"});
}

TEST(a_procedure_in_another_file_is_searched_for_what_threads_spoil)
{
    write_file("other.f90", "module other\n  real(8) :: own\n  !$omp threadprivate(own)\ncontains\n"
                            "  real(8) function scaled(v)\n    real(8), intent(in) :: v\n"
                            "    scaled = own * v\n  end function\n"
                            "  subroutine clear(v)\n    real(8) :: v\n"
                            "    !$omp master\n    v = 0\n    !$omp end master\n  end subroutine\n"
                            "  real(8) function twice(v)\n    real(8), intent(in) :: v\n"
                            "    twice = 2 * v\n  end function\nend module\n");
    RUN("gcc", "-fopenmp", "-fsyntax-only", "other.f90");
    const Frame using_other = {
        "k.f90", "", "subroutine %s(x)\n  use other\n  integer :: i\n  real(8) :: x(99999)\n",
        "end subroutine\n"};
    CHECK(using_other, REMEDY_PARALLEL, {"  do i = 1, 99999\n    x(i) = scaled(x(i))\n  end do\n"},
          {"  do i = 1, 99999\n    call clear(x(i))\n  end do\n"},
          {"  do i = 1, 99999\n    x(i) = twice(x(i))\n  end do\n",
           "  !$omp parallel do\n  do i = 1, 99999\n    x(i) = twice(x(i))\n  end do\n"
           "  !$omp end parallel do\n"});
    remove("other.f90");
}

TEST(a_reduction_is_declared)
{
    CHECK(IN_C, REMEDY_REDUCTION,
          {"    for (i = 0; i < n; i++) {\n"
           "        t = x[i] * h;\n"
           "        s += t * t;\n"
           "    }\n",
           "[rounding]\n"
           "#pragma omp simd private(t) reduction(+ : s)\n"
           "    for (i = 0; i < n; i++) {\n"
           "        t = x[i] * h;\n"
           "        s += t * t;\n"
           "    }\n"},
          // Without an iteration, p[m] may not exist.
          {"    for (i = 0; i < n; i++)\n"
           "        p[m] = p[m] - q[i];\n",
           "[no-overlap rounding]\n"
           "    real p_sum = 0;\n"
           "#pragma omp simd reduction(+ : p_sum)\n"
           "    for (i = 0; i < n; i++)\n"
           "        p_sum = p_sum - q[i];\n"
           "    if (n > 0)\n"
           "        p[m] += p_sum;\n"},
          {"    for (j = 0; j < m; j++)\n"
           "        for (i = j; i < n; i++)\n"
           "            if (a[j][i] > y[j])\n"
           "                y[j] = a[j][i];\n",
           "[rounding]\n"
           "    for (j = 0; j < m; j++) {\n"
           "        double y_max = j < n ? y[j] : 0;\n"
           "#pragma omp simd reduction(max : y_max)\n"
           "        for (i = j; i < n; i++)\n"
           "            if (a[j][i] > y_max)\n"
           "                y_max = a[j][i];\n"
           "        if (j < n)\n"
           "            y[j] = y_max;\n"
           "    }\n"},
          {"    double total_sum = 1;\n"
           "    total = total_sum;\n"
           "    for (i = 0; i < n; i++)\n"
           "        total += x[i];\n",
           "[rounding]\n"
           "    double total_sum = 1;\n"
           "    total = total_sum;\n"
           "    double total_sum2 = 0;\n"
           "#pragma omp simd reduction(+ : total_sum2)\n"
           "    for (i = 0; i < n; i++)\n"
           "        total_sum2 += x[i];\n"
           "    total += total_sum2;\n"},
          {"#pragma omp parallel private(t)\n"
           "#pragma omp single\n"
           "    t = 1;\n"
           "#pragma omp parallel for default(none) shared(x, n) private(t) reduction(+ : s) // the "
           "norm\n"
           "    for (i = 0; i < n; i++) {\n"
           "        t = x[i];\n"
           "        s += t * t;\n"
           "    }\n",
           "[rounding]\n"
           "#pragma omp parallel private(t)\n"
           "#pragma omp single\n"
           "    t = 1;\n"
           "#pragma omp parallel for simd default(none) shared(x, n) private(t) reduction(+ : s) "
           "// the norm\n"
           "    for (i = 0; i < n; i++) {\n"
           "        t = x[i];\n"
           "        s += t * t;\n"
           "    }\n"});
    CHECK(IN_CXX, REMEDY_REDUCTION,
          {"    for (register int i = 0; i < 99; i++)\n"
           "        v[m] += w[i];\n"},
          {"    for (int i = 0; i < 99; i++)\n"
           "        v[m] += w[i];\n",
           "[no-overlap rounding]\n"
           "    double v_sum = 0;\n"
           "#pragma omp simd reduction(+ : v_sum)\n"
           "    for (int i = 0; i < 99; i++)\n"
           "        v_sum += w[i];\n"
           "    v[m] += v_sum;\n"});
    CHECK(IN_FREE_FORM, REMEDY_REDUCTION,
          {"  do j = 1, m\n"
           "    do i = 1, n\n"
           "      z(j) = z(j) + a(i, j)\n"
           "    end do\n"
           "  end do\n",
           "[rounding]\n"
           "  do j = 1, m\n"
           "    block\n"
           "      complex(kind(z)) :: z_sum\n"
           "      z_sum = 0\n"
           "      !$omp simd reduction(+ : z_sum)\n"
           "      do i = 1, n\n"
           "        z_sum = z_sum + a(i, j)\n"
           "      end do\n"
           "      if (n >= 1) z(j) = z(j) + z_sum\n"
           "    end block\n"
           "  end do\n"},
          {"  !$omp parallel private(t)\n"
           "  !$omp do reduction(+ : s)\n"
           "  do i = 1, n\n"
           "    t = x(i)\n"
           "    s = s + t * t\n"
           "  end do\n"
           "  !$omp end do nowait\n"
           "  !$omp end parallel\n",
           "[rounding]\n"
           "  !$omp parallel private(t)\n"
           "  !$omp do simd reduction(+ : s) private(t)\n"
           "  do i = 1, n\n"
           "    t = x(i)\n"
           "    s = s + t * t\n"
           "  end do\n"
           "  !$omp end do simd nowait\n"
           "  !$omp end parallel\n"});
}

// With h = 3.5 and n = 3 the loop has an iteration, though h <= n is false.
TEST(a_real_start_is_cut_down_before_it_is_compared)
{
    CHECK(IN_C, REMEDY_REDUCTION,
          {"    for (i = h; i <= n; i++)\n"
           "        y[m] += x[i];\n",
           "[rounding]\n"
           "    double y_sum = 0;\n"
           "#pragma omp simd reduction(+ : y_sum)\n"
           "    for (i = h; i <= n; i++)\n"
           "        y_sum += x[i];\n"
           "    if ((int)(h) <= n)\n"
           "        y[m] += y_sum;\n"});
}

TEST(a_reduction_that_simd_could_spoil_stays)
{
    CHECK(IN_C, REMEDY_REDUCTION,
          // With m = 1 both are x[1], though no two iterations meet.
          {"    for (i = 0; i < m; i++) {\n"
           "        x[m] += y[i];\n"
           "        s += x[2 - m];\n"
           "    }\n"},
          // No iteration may touch p[m].
          {"    for (i = 0; i < n; i++)\n"
           "        if (x[i] > 0)\n"
           "            p[m] += 1;\n"},
          {"    for (i = 0; i < n; i++) {\n"
           "        if (x[i] > 0) {\n"
           "            if (y[i] > 0)\n"
           "                continue;\n"
           "        }\n"
           "        p[m] += 1;\n"
           "    }\n"},
          {"    for (i = 0; i < n; i++) {\n"
           "        switch (g->cell[i]) {\n"
           "        case 0:\n"
           "            continue;\n"
           "        }\n"
           "        p[m] += 1;\n"
           "    }\n"},
          // What is cut off in each step depends on the order.
          {"    for (i = 0; i < n; i++)\n"
           "        s = (int)(s + x[i]);\n"},
          {"    for (i = 0; i < n; i++)\n"
           "        if ((int)x[i] > s)\n"
           "            s = x[i];\n"},
          {"    for (k = 0; k < n; k++)\n"
           "        s += x[k];\n"},
          {"    for (i = 0; i < n; i++) {\n"
           "        j = m;\n"
           "        y[j] += x[i];\n"
           "    }\n"},
          {"    for (i = 0; i < n; i++)\n"
           "#pragma omp atomic\n"
           "        total += x[i];\n"},
          // Each thread keeps a sum of its own.
          {"#pragma omp parallel firstprivate(t)\n"
           "    {\n"
           "#pragma omp for\n"
           "        for (i = 0; i < n; i++)\n"
           "            t += x[i];\n"
           "    }\n"},
          // clang 14 loses terms of this one.
          {"#pragma omp parallel for reduction(+ : s)\n"
           "    for (i = 0; i < n; i++) {\n"
           "        y[i] = x[i];\n"
           "        s += x[i];\n"
           "    }\n"},
          {"#pragma omp parallel for reduction(+ : s) ordered\n"
           "    for (i = 0; i < n; i++)\n"
           "        s += x[i];\n"},
          {"#pragma omp simd private(i) reduction(+ : s)\n"
           "    for (j = 0; j < m; j++)\n"
           "        for (i = 0; i < n; i++)\n"
           "            s += a[i][j];\n"});
    CHECK(IN_FIXED_FORM, REMEDY_REDUCTION,
          // The sum could not be stored between the two loops' ends.
          {"      DO 10 J = 1, M\n"
           "        DO 10 I = 1, N\n"
           "   10     Y(J) = Y(J) + A(I, J)\n"});
}

RUN_TESTS(CASE(a_value_that_only_a_clause_or_a_size_reads_is_not_lost),
          CASE(a_parallel_loop_gets_all_its_clauses),
          CASE(a_new_directive_is_guarded_as_the_others_are),
          CASE(a_loop_that_threads_could_spoil_stays_serial),
          CASE(a_function_of_the_tree_is_not_taken_for_the_library_s),
          CASE(a_procedure_in_another_file_is_searched_for_what_threads_spoil),
          CASE(a_reduction_is_declared), CASE(a_real_start_is_cut_down_before_it_is_compared),
          CASE(a_reduction_that_simd_could_spoil_stays))
