// Records which names are declared as arrays, to tell which assignments compile to loops. After
// `real :: a(n), s`:
//
//     a = 0    a(2:n) = 1    s = sum(a)    are loops
//     a(i) = 0    s = 1                    are not
//     x = 0                                is unknown, as x is declared elsewhere
#include "variables.h"

static const Shape scalar = SHAPE_SCALAR, array = SHAPE_ARRAY;

// Functions that go through whole arrays, whatever their result.
static const char array_functions[] = "sum product maxval minval maxloc minloc findloc count any "
                                      "all dot_product matmul norm2 transpose cshift eoshift "
                                      "spread reshape pack unpack";

// Where a declaration's names start, or NULL.
static const char *find_entities(const Statement *statement)
{
    static const char *const words[] = {
        "integer",   "real",      "doubleprecision", "doublecomplex", "complex", "logical",
        "character", "dimension", "common",          "allocatable",   "pointer", "target"};
    const char *colons = statement_find(statement, statement->text, ":");
    if (starts_with(colons, "::"))
        return colons + 2;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        const char *at = after_prefix(statement->text, words[i]);
        if (!at)
            continue;
        if (*at == '*')
            at += 1 + strspn(at + 1, "0123456789");
        return *at == '(' ? statement_skip(statement, at) : at;
    }
    bool derived = starts_with(statement->text, "type(") || starts_with(statement->text, "class(");
    return derived ? statement_skip(statement, strchr(statement->text, '(')) : NULL;
}

static void declare(Arena *scratch, Variables *variables, const char *name, size_t length,
                    bool is_array, bool component)
{
    if (component) {
        name = arena_printf(scratch, "%%%.*s", (int)length++, name);
        while (variables->host)
            variables = variables->host;
    }
    void **slot = table_slot(scratch, &variables->shapes, name, length);
    // A variable is an array if any statement says so, as in `real a` and then `dimension a(9)`.
    // Components of all types share one table, so one is an array only if every type says so.
    if (!*slot || is_array != component)
        *slot = (void *)(is_array ? &array : &scalar);
}

bool variables_declare(Arena *scratch, Variables *variables, const Statement *statement,
                       bool components)
{
    const char *at = find_entities(statement);
    if (!at)
        return false;
    static const char attribute[] = ",dimension(";
    bool all_arrays =
        memmem(statement->text, (size_t)(at - statement->text), attribute, strlen(attribute));
    while (*at) {
        size_t length = name_length(at);
        if (length && at[length] != '/')
            declare(scratch, variables, at, length, all_arrays || at[length] == '(', components);
        at = statement_skip(statement, statement_find(statement, at, ",/"));
    }
    return true;
}

Shape variable_shape(const Variables *variables, const char *name, size_t length)
{
    for (; variables; variables = variables->host) {
        const Shape *shape = table_find(&variables->shapes, name, length);
        if (shape)
            return *shape;
    }
    return SHAPE_UNKNOWN;
}

bool variables_include_imports(const Variables *variables)
{
    while (variables && !variables->imports)
        variables = variables->host;
    return variables;
}

const char *find_assignment(const Statement *statement, const char *text)
{
    const char *at = text + word_length(text);
    if (at == text)
        return NULL;
    while (is_one_of(*at, "([%"))
        at = *at == '%' ? at + 1 + word_length(at + 1) : statement_skip(statement, at);
    // `do i = 1, n` has a comma.
    return *at == '=' && !*statement_find(statement, at, ",") ? at : NULL;
}

// Moves past a variable such as `a%b(i, :)`, or a function's call, and returns its shape.
static Shape read_designator(const Variables *variables, const Statement *statement,
                             const char **cursor)
{
    Shape whole = SHAPE_SCALAR, last;
    const char *at = *cursor;
    do {
        size_t length = 1 + word_length(at + 1);
        last = variable_shape(variables, at, length);
        bool is_array_function = last != SHAPE_ARRAY && word_in_list(at, length, array_functions);
        at += length;
        if (*at == '(') {
            // A colon after a scalar selects a substring.
            bool section = last != SHAPE_SCALAR && *statement_find(statement, at + 1, ":)") == ':';
            last = section || is_array_function ? SHAPE_ARRAY : SHAPE_SCALAR;
        }
        while (*at == '(' || *at == '[')
            at = statement_skip(statement, at);
        if (last == SHAPE_ARRAY)
            whole = SHAPE_ARRAY;
    } while (*at == '%');
    *cursor = at;
    return whole == SHAPE_ARRAY ? whole : last;
}

static bool calls_array_function(const Variables *variables, const char *at)
{
    while (*at) {
        size_t length = word_length(at);
        if (at[length] == '(' && at[-1] != '%' && word_in_list(at, length, array_functions) &&
            variable_shape(variables, at, length) != SHAPE_ARRAY)
            return true;
        at += length ? length : 1;
    }
    return false;
}

Shape assignment_shape(const Variables *variables, const Statement *statement, const char *text)
{
    const char *at = text;
    Shape shape = read_designator(variables, statement, &at);
    if (starts_with(at, "=>"))
        return SHAPE_SCALAR;
    if (shape == SHAPE_ARRAY || calls_array_function(variables, at))
        return SHAPE_ARRAY;
    // An array among the operands settles a target that is declared elsewhere.
    while (*at && shape == SHAPE_UNKNOWN) {
        if (!name_length(at))
            at += word_length(at) ? word_length(at) : 1;
        else if (read_designator(variables, statement, &at) == SHAPE_ARRAY)
            shape = SHAPE_ARRAY;
    }
    return shape;
}
