// Outlines a Fortran file from its statements, with a stack of the blocks that are open.
// SUBROUTINE, DO or a directive pushes a block and adds a construct; the matching END pops the
// block and sets the construct's end. An END also closes any blocks inside that were left open, so
// a missing END DO spoils only its own procedure.
#include "scanner.h"

#include "fortran.h"

Block scanner_block(Scanner *scanner)
{
    if (!scanner->blocks.count)
        return (Block){.kind = BLOCK_MODULE, .unit = &scanner->file};
    return scanner->blocks.items[scanner->blocks.count - 1];
}

void scanner_open(Scanner *scanner, Block block)
{
    Block outer = scanner_block(scanner);
    if (!block.unit)
        block.unit = outer.unit;
    block.in_loop = block.kind == BLOCK_DO || (outer.in_loop && block.unit == outer.unit);
    ARRAY_PUSH(scanner->builder->scratch, &scanner->blocks, block);
}

Place end_of_statement(const Scanner *scanner)
{
    uint32_t end = scanner->statement.end;
    return (Place){.end = end, .order = end};
}

static void close_at(Scanner *scanner, Place end)
{
    Block block = scanner->blocks.items[--scanner->blocks.count];
    if (block.construct)
        builder_extend(scanner->builder, block.construct, end);
}

void scanner_close_from(Scanner *scanner, size_t depth)
{
    while (scanner->blocks.count > depth)
        close_at(scanner, scanner_block(scanner).complete ? (Place){0} : scanner->previous);
}

void scanner_close_innermost(Scanner *scanner)
{
    close_at(scanner, end_of_statement(scanner));
}

bool scanner_close(Scanner *scanner, BlockKind kind)
{
    for (size_t i = scanner->blocks.count; i--;) {
        BlockKind open = scanner->blocks.items[i].kind;
        if (open == kind) {
            scanner_close_from(scanner, i + 1);
            scanner_close_innermost(scanner);
            return true;
        }
        if (open == BLOCK_PROCEDURE && kind != BLOCK_MODULE)
            break;
    }
    return false;
}

static void read_statement(Scanner *scanner)
{
    if (scanner->statement.is_directive) {
        read_directive_line(scanner);
        return;
    }
    scanner->just_closed.count = 0;
    if (read_unit_statement(scanner))
        return;
    if (!scanner->blocks.count && !scanner->has_loose) {
        scanner->loose = whole_place(&scanner->statement);
        scanner->has_loose = true;
    }
    read_executable_statement(scanner);
}

Scanner scanner_create(Builder *builder)
{
    return (Scanner){
        .builder = builder,
        .file = {.scope = "", .variables = ARENA_NEW(builder->scratch, Variables)},
    };
}

void scanner_read(Scanner *scanner)
{
    if (!scanner->statement.length)
        return;
    read_statement(scanner);
    scanner->previous = end_of_statement(scanner);
    if (scanner->blocks.count > 1 + MOST_NESTING) {
        builder_note_too_deep(scanner->builder, whole_place(&scanner->statement));
        scanner_close_innermost(scanner);
    }
}

void fortran_outline(Builder *builder)
{
    Lines lines = fortran_lines(builder);
    ARRAY_KEEP(line, &lines, !line->included);
    while (conditionals_next_pass(&builder->conditionals)) {
        StatementReader reader = {builder, &lines, .text = {builder->scratch}};
        Scanner scanner = scanner_create(builder);
        while (statement_read(&reader, &scanner.statement))
            scanner_read(&scanner);
        scanner_close_from(&scanner, 0);
    }
}
