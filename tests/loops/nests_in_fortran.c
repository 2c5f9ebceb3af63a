// Prints a random nest as free-form Fortran, where the subscript that runs fastest comes first.
#include "nests.h"

static const char *element_text(const Element *element)
{
    char name = DATA_NAMES[element->data];
    const char *first = affine_text(element->first), *second = affine_text(element->second);
    if (element->data <= DATA_B)
        return arena_printf(arena, "%c(%s, %s)", name, second, first);
    if (element->data <= DATA_W)
        return arena_printf(arena, "%c(%s)", name, first);
    if (element->data == DATA_F)
        return arena_printf(arena, "f(%d + (%s) * n + (%s))", NEST_FLAT_EXTENT / 4, first, second);
    return arena_printf(arena, "%c", name);
}

static void print_assignment(Text *text, const NestStatement *statement)
{
    const char *target = element_text(&statement->target);
    text_addf(text, "%s%s = ", statement->is_guarded ? "if (i > 1) " : "", target);
    if (statement->accumulates)
        text_addf(text, "%s + &\n(", target);
    for (size_t i = 0; i < statement->read_count; i++)
        text_addf(text, "%s%s + &\n", i ? "" : "0.5d0 * ", element_text(&statement->reads[i]));
    text_add(text, statement->accumulates ? "1)\n" : "1\n");
}

static void print_statement(Text *text, const NestStatement *statement, int indent)
{
    text_addf(text, "%*s", indent, "");
    if (!statement->is_loop) {
        print_assignment(text, statement);
        return;
    }
    const char *low = affine_text(statement->low), *high = affine_text(statement->high);
    bool is_down = statement->step < 0;
    text_addf(text, "do %c = %s, %s%s\n", COUNTER_NAMES[statement->depth], is_down ? high : low,
              is_down ? low : high,
              statement->step == 1 ? "" : arena_printf(arena, ", %d", statement->step));
    ARRAY_EACH (inner, &statement->body)
        print_statement(text, *inner, indent + 2);
    text_addf(text, "%*send do\n", indent, "");
}

void nest_print_fortran_arrays(Text *text)
{
    text_addf(
        text,
        "module arrays\n  integer, parameter :: e = %d\n"
        "  real(8) :: a(0:e, 0:e), b(0:e, 0:e), v(0:e), w(0:e), f(0:%d), out(0:0)\nend module\n",
        NEST_EXTENT - 1, NEST_FLAT_EXTENT - 1);
}

void nest_print_fortran(Text *text, const char *name, const Nest *nest)
{
    text_addf(text,
              "\nsubroutine %s(n, m)\n  use arrays\n  integer :: n, m, i, j, k\n  real(8) :: s, "
              "t\n  s = 1; t = 1\n",
              name);
    ARRAY_EACH (loop, &nest->loops)
        print_statement(text, *loop, 2);
    text_add(text, nest->keeps_s ? "  out(0) = s\nend subroutine\n" : "end subroutine\n");
}
