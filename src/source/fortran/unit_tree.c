// Sorts a file's statements into its modules, procedures, interfaces and types. The outline's
// scanner reads them, and a unit starts and ends where the scanner opens and closes its block.
#include "scanner.h"

// What the known macros make of an #if arm.
typedef struct {
    bool is_taken;
    bool is_settled;   // this arm or an earlier one of its #if is taken
    const char *doubt; // a condition on the way to it that they do not decide
} Choice;

typedef struct {
    Builder builder;
    KnownMacros known;
    unsigned compiled_line;
    Table choices; // Branch -> Choice
} Reading;

static bool assume_undefined(const char *question, void *data)
{
    (void)question;
    (void)data;
    return false;
}

static Choice choice_of(const Reading *reading, const Branch *branch, Choice otherwise)
{
    const Choice *choice = table_find(&reading->choices, &branch, sizeof branch);
    return choice ? *choice : otherwise;
}

static Choice choose(const Reading *reading, const Branch *branch)
{
    Choice outer = choice_of(reading, branch->parent, (Choice){true});
    Choice earlier = choice_of(reading, branch->previous, (Choice){.doubt = outer.doubt});
    unsigned line = reading->compiled_line;
    if (branch->first_line <= line && line < branch->endif_line)
        return (Choice){line <= branch->last_line, line <= branch->last_line};
    if (earlier.is_settled || !branch->condition)
        return (Choice){outer.is_taken && !earlier.is_settled, true, earlier.doubt};
    Truth truth = condition_evaluate(branch->condition, &reading->known);
    const char *doubt = truth == TRUTH_UNKNOWN ? branch->condition : earlier.doubt;
    KnownMacros assuming = {reading->known.values, assume_undefined};
    bool holds = condition_evaluate(branch->condition, &assuming) == TRUTH_TRUE;
    return (Choice){outer.is_taken && holds, holds, doubt};
}

// Drops the lines of the arms that are not taken.
static void choose_lines(Reading *reading, Lines *lines, FortranUnit *file)
{
    Builder *builder = &reading->builder;
    ARRAY_EACH (branch, &builder->outline->branches) {
        Choice choice = choose(reading, *branch);
        *TABLE_ENTRY(builder->scratch, &reading->choices, Choice, branch, sizeof *branch) = choice;
    }
    size_t kept = 0;
    ARRAY_EACH (line, lines) {
        Choice choice =
            choice_of(reading, arm_branch(&builder->conditionals, line->arm), (Choice){true});
        if (choice.doubt && !line->is_directive)
            ARRAY_PUSH(builder->arena, &file->doubts, (struct Doubt){line->start, choice.doubt});
        line->arm = 0;
        if (choice.is_taken)
            lines->items[kept++] = *line;
    }
    lines->count = kept;
}

static const uint32_t *copy_numbers(Arena *arena, const uint32_t *numbers, size_t count)
{
    uint32_t *copy = ARENA_NEW_ARRAY(arena, uint32_t, count + 1);
    return count ? memcpy(copy, numbers, count * sizeof *copy) : copy;
}

// The name between the quotes of `include 'name'`, else NULL.
static const char *included_name(Arena *arena, const SourceFile *file, const Statement *statement)
{
    if (!same_string(statement->text, "include'") || statement->ends)
        return NULL;
    const char *close = file->content.bytes + statement->offsets[statement->length - 1];
    const char *open =
        skip_blanks(file->content.bytes + statement->offsets[statement->length - 2] + 1);
    return open < close ? arena_strndup(arena, open + 1, (size_t)(close - open - 1)) : "";
}

static const Statement *keep_statement(Arena *arena, const SourceFile *file, const Statement *read)
{
    Statement *kept = ARENA_NEW(arena, Statement);
    *kept = *read;
    kept->text = arena_strndup(arena, read->text, read->length);
    kept->offsets = copy_numbers(arena, read->offsets, read->length);
    kept->partners = copy_numbers(arena, read->partners, read->length);
    kept->ends = read->ends ? copy_numbers(arena, read->ends, read->length) : NULL;
    kept->included =
        read->included ? arena_strdup(arena, read->included) : included_name(arena, file, read);
    return kept;
}

// UNIT_FILE for a block that is no unit.
static UnitKind unit_kind(BlockKind kind)
{
    return kind == BLOCK_MODULE      ? UNIT_MODULE
           : kind == BLOCK_PROCEDURE ? UNIT_PROCEDURE
           : kind == BLOCK_INTERFACE ? UNIT_INTERFACE
           : kind == BLOCK_TYPE      ? UNIT_TYPE
                                     : UNIT_FILE;
}

typedef struct {
    FortranUnit *unit;
    size_t depth; // how many blocks are open, with its own
} OpenUnit;
typedef ARRAY(OpenUnit) OpenUnits;

static void add_statement(Scanner *scanner, OpenUnits *open)
{
    Builder *builder = scanner->builder;
    size_t depth = scanner->blocks.count, units = open->count;
    scanner_read(scanner);
    while (open->items[open->count - 1].depth > scanner->blocks.count)
        open->count--;
    if (open->count < units)
        return;
    FortranUnit *host = open->items[open->count - 1].unit;
    const Statement *statement = keep_statement(builder->arena, builder->file, &scanner->statement);
    Block block = scanner_block(scanner);
    if (scanner->blocks.count <= depth || !unit_kind(block.kind)) {
        ARRAY_PUSH(builder->arena, &host->statements, statement);
        return;
    }
    FortranUnit *unit = ARENA_NEW(builder->arena, FortranUnit);
    *unit = (FortranUnit){unit_kind(block.kind), block.unit->name, statement};
    ARRAY_PUSH(builder->arena, &host->units, unit);
    ARRAY_PUSH(builder->scratch, open, (OpenUnit){unit, scanner->blocks.count});
}

// A macro whose meaning is in doubt makes code doubtful. Declarations are read as they come.
static void expand_macros(StatementReader *reader, Statement *statement, const FileMacros *macros,
                          FortranUnit *file)
{
    const char *doubt = statement_expand(reader, statement, &macros->definitions);
    const char *text = statement->text;
    if (doubt &&
        (find_assignment(statement, text) || starts_with(text, "if(") ||
         starts_with(text, "else") || starts_with(text, "call") || starts_with(text, "where(") ||
         starts_with(text, "select") || (starts_with(text, "do") && !starts_with(text, "double"))))
        ARRAY_PUSH(reader->builder->arena, &file->doubts, (struct Doubt){statement->start, doubt});
}

static int compare_doubts(const void *a, const void *b)
{
    const struct Doubt *first = a, *second = b;
    return first->offset != second->offset ? COMPARE(first->offset, second->offset)
                                           : strcmp(first->condition, second->condition);
}

const FortranUnit *fortran_units(Arena *arena, SourceFile *file, const FileMacros *macros,
                                 unsigned compiled_line)
{
    Reading reading = {builder_create(arena, file), macros->known, compiled_line};
    Builder *builder = &reading.builder;
    FortranUnit *whole = ARENA_NEW(arena, FortranUnit);
    Lines lines = fortran_lines(builder);
    choose_lines(&reading, &lines, whole);
    StatementReader reader = {builder, &lines, .text = {builder->scratch}};
    Scanner scanner = scanner_create(builder);
    OpenUnits open = {0};
    ARRAY_PUSH(builder->scratch, &open, (OpenUnit){whole});
    while (statement_read(&reader, &scanner.statement)) {
        if (macros->definitions.entries && !scanner.statement.is_directive)
            expand_macros(&reader, &scanner.statement, macros, whole);
        if (scanner.statement.length || scanner.statement.included)
            add_statement(&scanner, &open);
    }
    ARRAY_SORT(&whole->doubts, compare_doubts);
    arena_destroy(builder->scratch);
    return whole;
}
