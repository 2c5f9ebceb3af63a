// Adds Fortran's OpenMP directives to the outline, and finds where each ends:
//
//     !$omp parallel    at its `!$omp end parallel`
//     !$omp do          with the next loop, or at an `!$omp end do` right after that loop
//     !$omp atomic      with the next statement
#include "outline/openmp.h"
#include "scanner.h"

void close_bound_directives(Scanner *scanner, BlockKind kind)
{
    for (Block block; (block = scanner_block(scanner)).kind == kind;) {
        ARRAY_PUSH(scanner->builder->scratch, &scanner->just_closed, block.construct);
        scanner_close_innermost(scanner);
    }
}

void complete_block_directive(Scanner *scanner)
{
    Block block = scanner_block(scanner);
    if (block.kind == BLOCK_DIRECTIVE && !block.complete &&
        !same_string(block.construct->directive, "section")) {
        scanner->blocks.items[scanner->blocks.count - 1].complete = true;
        builder_extend(scanner->builder, block.construct, end_of_statement(scanner));
    }
}

// The depth of the innermost open directive with those words, or the number of blocks.
static size_t find_open_directive(const Scanner *scanner, const char *words)
{
    for (size_t i = scanner->blocks.count; i--;) {
        const Block *block = &scanner->blocks.items[i];
        if (block->kind == BLOCK_DIRECTIVE && same_string(block->construct->directive, words))
            return i;
        if (block->kind == BLOCK_PROCEDURE)
            break;
    }
    return scanner->blocks.count;
}

static void read_end_directive(Scanner *scanner, const char *words)
{
    size_t depth = find_open_directive(scanner, words);
    if (depth < scanner->blocks.count) {
        scanner_close_from(scanner, depth + 1);
        scanner_close_innermost(scanner);
        return;
    }
    ARRAY_EACH (closed, &scanner->just_closed)
        if (same_string((*closed)->directive, words))
            builder_extend(scanner->builder, (Construct *)*closed, end_of_statement(scanner));
    scanner->just_closed.count = 0;
}

void read_directive_line(Scanner *scanner)
{
    Builder *builder = scanner->builder;
    const Statement *statement = &scanner->statement;
    const char *ended = after_prefix(statement->text, "end");
    Directive directive = directive_parse(builder->scratch, ended ? ended : statement->text, true);
    if (ended)
        read_end_directive(scanner, directive.words);
    if (ended || directive.binds == BINDS_NOTHING)
        return;
    Block outer = scanner_block(scanner);
    if (same_string(directive.words, "section") && outer.kind == BLOCK_DIRECTIVE &&
        same_string(outer.construct->directive, "section"))
        scanner_close_from(scanner, scanner->blocks.count - 1);
    Construct *construct =
        builder_open(builder, CONSTRUCT_DIRECTIVE, whole_place(statement), whole_place(statement));
    directive_describe(builder->arena, construct, &directive);
    BlockKind kind = directive.binds == BINDS_LOOP ? BLOCK_LOOP_DIRECTIVE : BLOCK_DIRECTIVE;
    if (same_string(directive.words, "atomic") && !strstr(directive.clauses, "capture"))
        kind = BLOCK_STATEMENT_DIRECTIVE;
    scanner_open(scanner, (Block){kind, construct});
}
