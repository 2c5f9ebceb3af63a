// Prints a random nest as C.
#include "nests.h"

static const char *element_text(const Element *element)
{
    char name = DATA_NAMES[element->data];
    const char *first = affine_text(element->first), *second = affine_text(element->second);
    if (element->data <= DATA_B)
        return arena_printf(arena, "%c[%s][%s]", name, first, second);
    if (element->data <= DATA_W)
        return arena_printf(arena, "%c[%s]", name, first);
    if (element->data == DATA_F)
        return arena_printf(arena, "f[%d + (%s) * n + (%s)]", NEST_FLAT_EXTENT / 4, first, second);
    return arena_printf(arena, "%c", name);
}

static void print_statement(Text *text, const NestStatement *statement, int indent)
{
    text_addf(text, "%*s", indent, "");
    if (!statement->is_loop) {
        text_addf(text, "%s%s %s ", statement->is_guarded ? "if (i > 1) " : "",
                  element_text(&statement->target), statement->accumulates ? "+=" : "=");
        for (size_t i = 0; i < statement->read_count; i++)
            text_addf(text, "%s%s + ", i ? "" : "0.5 * ", element_text(&statement->reads[i]));
        text_add(text, "1;\n");
        return;
    }
    char name = COUNTER_NAMES[statement->depth];
    const char *low = affine_text(statement->low), *high = affine_text(statement->high);
    if (statement->step < 0)
        text_addf(text, "for (%c = %s; %c >= %s; %c--) {\n", name, high, name, low, name);
    else
        text_addf(text, "for (%c = %s; %c <= %s; %c%s) {\n", name, low, name, high, name,
                  statement->step == 1 ? "++" : arena_printf(arena, " += %d", statement->step));
    ARRAY_EACH (inner, &statement->body)
        print_statement(text, *inner, indent + 4);
    text_addf(text, "%*s}\n", indent, "");
}

void nest_print_c_arrays(Text *text)
{
    text_addf(text, "enum { E = %d };\ndouble a[E][E], b[E][E], v[E], w[E], f[%d], out[1];\n",
              NEST_EXTENT, NEST_FLAT_EXTENT);
}

void nest_print_c(Text *text, const char *name, const Nest *nest)
{
    text_addf(text, "\nvoid %s(int n, int m)\n{\n    int i, j, k;\n    double s = 1, t = 1;\n",
              name);
    ARRAY_EACH (loop, &nest->loops)
        print_statement(text, *loop, 4);
    text_add(text, nest->keeps_s ? "    out[0] = s;\n}\n" : "}\n");
}
