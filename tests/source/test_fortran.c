#include "sketch.h"

TEST(units_and_their_scopes)
{
    const SourceFile *file =
        outlined_text("a.f90", "module Flow\n"
                               "  type, public :: cell\n"
                               "  contains\n"
                               "    procedure :: area\n"
                               "  end type\n"
                               "  interface norm\n"
                               "    module procedure norm2d\n"
                               "    real function outside(x)\n"
                               "    end function\n"
                               "  end interface\n"
                               "  real function_values(3)\n"
                               "contains\n"
                               "  pure real(kind=8) function area(c) result(a)\n"
                               "  contains\n"
                               "    recursive subroutine &\n"
                               "      & Inner\n"
                               "    end subroutine inner\n"
                               "  end function\n"
                               "end module\n"
                               "submodule (flow) parts\n"
                               "contains\n"
                               "  module procedure split\n"
                               "  end procedure\n"
                               "  module subroutine join()\n"
                               "  end\n"
                               "end submodule\n"
                               "block data\n"
                               "end block data\n"
                               "REAL_T function typed(x)\n"
                               "  end = 1\n"
                               "end\n"
                               "program Main\n"
                               "end\n");
    assert_string_equal(sketch(file), "13-18 flow::area\n"
                                      " 16-17 flow::area::inner\n"
                                      "22-23 flow::split\n"
                                      "24-25 flow::join\n"
                                      "29-31 typed\n"
                                      "32-33 main\n");
    assert_int_equal(construct_number(file, 1)->header.start.column, 9);
    assert_true(construct_number(file, 5)->is_program);
    assert_false(construct_number(file, 4)->is_program);
    assert_outline("b.f90",
                   "do i = 1, 3\n"
                   "end do\n"
                   "end\n",
                   "1-3 main\n"
                   " 1-2 for\n");
}

TEST(every_kind_of_loop)
{
    const SourceFile *file =
        outlined_text("a.F90", "subroutine f\n"
                               "  rows: do j = 1, n\n"
                               "    do while (more()); call step('do i = 1, 2 ! &'); enddo\n"
                               "  end do rows\n"
                               "  do\n"
                               "    do concurrent (i = 1:n) ! end do\n"
                               "    end do\n"
                               "  end do\n"
                               "  forall (i = 1:n) a(i) = 0\n"
                               "  where (a > 0)\n"
                               "    a(:) = 1\n"
                               "  elsewhere\n"
                               "  end where\n"
                               "  dose = max(1, 2)\n"
                               "5 if (n > 1) go to 5\n"
                               "  DO_2D(0, 0)\n"
                               "    call grid%cell(i)%update()\n"
                               "  END_2D\n"
                               "end\n");
    assert_string_equal(sketch(file), "1-19 f\n"
                                      " 2-4 for\n"
                                      "  3-3 while\n"
                                      " 5-8 while\n"
                                      "  6-7 for\n"
                                      " 9-9 for\n"
                                      " 10-13 array\n"
                                      " 15-15 goto\n"
                                      " 16-18 macro\n");
    assert_int_equal(construct_number(file, 1)->header.start.column, 9);
    assert_string_equal(calls_of(construct_number(file, 0)), "more step a max update");
}

TEST(array_statements)
{
    assert_outline("a.f90",
                   "module m\n"
                   "  real, dimension(9) :: u\n"
                   "  type t\n"
                   "    real v(3), s\n"
                   "  end type\n"
                   "contains\n"
                   "  subroutine f(p)\n"
                   "    use other\n"
                   "    type(t) :: p\n"
                   "    character(9) :: word\n"
                   "    real, pointer :: q(:)\n"
                   "    u = 0\n"
                   "    u(1) = 0\n"
                   "    if (ready) p%v = &\n"
                   "      1\n"
                   "    p%s = 0\n"
                   "    p%s = 2 * sum(u)\n"
                   "    word(1:2) = 'ab'\n"
                   "    q => u\n"
                   "    imported = 0\n"
                   "    do i = 1, 3\n"
                   "      imported = 0\n"
                   "      imported = u + 1\n"
                   "      imported(:, i) = 0\n"
                   "    end do\n"
                   "  end subroutine\n"
                   "end module\n",
                   "7-26 m::f\n"
                   " 12-12 array\n"
                   " 14-15 array\n"
                   " 17-17 array\n"
                   " 20-20 array\n"
                   " 21-25 for\n"
                   "  23-23 array\n"
                   "  24-24 array\n");
}

TEST(directives_with_and_without_an_end)
{
    const SourceFile *file = outlined_text("a.f90", "subroutine f\n"
                                                    "  !$OMP PARALLEL PRIVATE(i) &\n"
                                                    "  ! why\n"
                                                    "  !$OMP& SHARED(a)\n"
                                                    "  !$omp do collapse(2)\n"
                                                    "  do j = 1, n\n"
                                                    "    !$omp simd\n"
                                                    "    do i = 1, n\n"
                                                    "      !$omp atomic\n"
                                                    "      s = s + 1\n"
                                                    "    end do\n"
                                                    "  end do\n"
                                                    "  !$omp enddo nowait\n"
                                                    "  !$omp barrier\n"
                                                    "  !$omp sections\n"
                                                    "  !$omp section\n"
                                                    "  !$ call a\n"
                                                    "  !$omp section\n"
                                                    "  call b\n"
                                                    "  !$omp end sections\n"
                                                    "  !$omp end parallel\n"
                                                    "  !$omp task\n"
                                                    "  block\n"
                                                    "  end block\n"
                                                    "  !$acc loop\n"
                                                    "  do i = 1, n\n"
                                                    "  end do\n"
                                                    "end\n");
    assert_string_equal(sketch(file), "1-28 f\n"
                                      " 2-21 omp parallel: private(i) shared(a)\n"
                                      "  5-13 omp do: collapse(2)\n"
                                      "   6-12 for\n"
                                      "    7-11 omp simd\n"
                                      "     8-11 for\n"
                                      "      9-10 omp atomic\n"
                                      "  15-20 omp sections\n"
                                      "   16-17 omp section\n"
                                      "   18-19 omp section\n"
                                      " 22-24 omp task\n"
                                      " 26-27 for\n");
    assert_int_equal(construct_number(file, 2)->collapse, 2);
    assert_string_equal(construct_signature(arena, construct_number(file, 1)),
                        "!$ompparallelprivate(i)shared(a)");
    assert_string_equal(calls_of(construct_number(file, 0)), "a b");
}

TEST(fixed_form)
{
    assert_outline(
        "a.f",
        "      DOUBLE PRECISION FUNCTION\n"
        "     $   F(A)\n"
        "C     DO 5 I = 1, N\n"
        "*$OMP PARALLELDO\n"
        "c$omp+PRIVATE(I)\n"
        "      DO 10 J = 1, N\n"
        "      D O10,I=1,\n"
        "      ! between\n"
        "     1 N\n"
        "   10 A(I) = 0\n"
        "      DO 20 K = 1.5\n"
        "\tDO 30 K = 1,\n"
        "\t1 3\n"
        "30\tCONTINUE\n"
        "      END                                                               F0000150\n"
        "      SUBROUTINE G\n"
        "      END\n",
        "2-15 f\n"
        " 4-10 omp parallel do: private(i)\n"
        "  6-10 for\n"
        "   7-10 for\n"
        " 12-14 for\n"
        "16-17 g\n");
}

TEST(the_bytes_settle_form_and_language)
{
    const char *free_form = "subroutine f\n  do i = 1, &\n    n\n  end do\nend\n";
    assert_outline("a.F", free_form, "1-5 f\n 2-4 for\n");
    assert_outline("a.inc", free_form, "1-5 f\n 2-4 for\n");
    assert_int_equal(outlined_text("a.h", "C sizes\n      INTEGER N\n")->language,
                     LANGUAGE_FORTRAN_FIXED);
}

TEST(preprocessor_arms)
{
    assert_outline("a.F90",
                   "#ifdef WIDE\n"
                   "subroutine f(a, &\n"
                   "#else\n"
                   "subroutine f( &\n"
                   "#endif\n"
                   "    n)\n"
                   "#if 0\n"
                   "  do\n"
                   "#elif defined(REVERSE)\n"
                   "  do i = n, 1, -1\n"
                   "#else\n"
                   "  do i = 1, n\n"
                   "#endif\n"
                   "    a(:) = 0\n"
                   "  end do\n"
                   "end\n",
                   "2-16 f\n"
                   "4-16 f, body shared with 2\n"
                   " 10-15 for\n"
                   " 12-15 for, body shared with 10\n"
                   "  14-14 array\n");
}

TEST(tokens_for_highlighting)
{
    const SourceFile *file =
        outlined_text("a.f90", "if (x.gt.1.e-3) s = 'a!b' ! why\n!$omp barrier\n");
    Text text = {.arena = arena};
    ARRAY_EACH (token, &file->outline->tokens)
        text_addf(&text, "%c%s%.*s ", "PKILC"[token->kind], token -> in_directive ? "#" : ":",
                  (int)token->length, file->content.bytes + token->offset);
    assert_string_equal(
        text_string(&text),
        "K:if P:( I:x K:.gt. L:1.e-3 P:) I:s P:= L:'a!b' C:! why P#!$omp I#barrier ");
}

RUN_TESTS(CASE(units_and_their_scopes), CASE(every_kind_of_loop), CASE(array_statements),
          CASE(directives_with_and_without_an_end), CASE(fixed_form),
          CASE(the_bytes_settle_form_and_language), CASE(preprocessor_arms),
          CASE(tokens_for_highlighting))
