// The state of one pass over a Fortran file: the blocks that are open.
#pragma once

#include "variables.h"

typedef enum {
    BLOCK_MODULE,
    BLOCK_PROCEDURE,
    BLOCK_INTERFACE,
    BLOCK_TYPE,
    BLOCK_DO,
    BLOCK_WHERE,
    BLOCK_FORALL,
    BLOCK_BLOCK,
    BLOCK_DIRECTIVE,           // up to its END directive
    BLOCK_LOOP_DIRECTIVE,      // up to the end of the next loop
    BLOCK_STATEMENT_DIRECTIVE, // up to the end of the next statement
} BlockKind;

// A module, or a procedure or main program.
typedef struct ProgramUnit ProgramUnit;
struct ProgramUnit {
    ProgramUnit *host; // the unit that contains it
    const char *name;
    const char *scope;   // for the procedures inside it
    Construct *function; // NULL for a module, the file, and a procedure in an interface
    Variables *variables;
    Table labels; // number -> Place
    bool past_contains, in_interface;
};

typedef struct {
    BlockKind kind;
    Construct *construct; // may be NULL
    ProgramUnit *unit;    // the one that this block is, or lies in
    uint32_t label;       // of the statement that ends a labelled DO
    bool in_loop;
    // The construct keeps its present end unless its own END comes. This holds for a directive
    // after its BLOCK construct, and for a macro that may only look like a DO.
    bool complete;
} Block;

typedef struct {
    Builder *builder;
    Statement statement;
    Place previous; // the end of the statement before
    ARRAY(Block) blocks;
    ProgramUnit file;
    Constructs just_closed; // directives whose optional END may follow
    Place loose;            // the first statement outside any unit, if `has_loose`
    bool has_loose;
} Scanner;

Scanner scanner_create(Builder *builder);
// Takes in `scanner->statement`.
void scanner_read(Scanner *scanner);
// The end of the current statement, for builder_extend().
Place end_of_statement(const Scanner *scanner);
// The innermost block; the file's if none is open.
Block scanner_block(Scanner *scanner);
// Pushes the block. Without a unit of its own, it gets that of the enclosing block.
void scanner_open(Scanner *scanner, Block block);
// Closes the innermost block of that kind at the end of this statement. Blocks still open inside it
// end with the previous statement. False if no such block is open.
bool scanner_close(Scanner *scanner, BlockKind kind);
// Closes all blocks but the outermost `depth`, at the end of the previous statement.
void scanner_close_from(Scanner *scanner, size_t depth);
// Ends the innermost block with this statement.
void scanner_close_innermost(Scanner *scanner);

// Reads a statement that starts or ends a program unit, interface or type, or is CONTAINS. False
// for any other.
bool read_unit_statement(Scanner *scanner);
void read_directive_line(Scanner *scanner);
// Closes the innermost directives of that kind, because the loop or statement that they apply to
// ends here.
void close_bound_directives(Scanner *scanner, BlockKind kind);
// Call this after END BLOCK. A directive that applies to a BLOCK construct needs no END directive,
// so it may end here.
void complete_block_directive(Scanner *scanner);
void read_executable_statement(Scanner *scanner);
