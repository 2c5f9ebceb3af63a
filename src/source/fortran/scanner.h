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
typedef struct Unit Unit;
struct Unit {
    Unit *host;
    const char *scope;   // for the procedures inside it
    Construct *function; // NULL for a module, the file, and a procedure in an interface
    Variables *variables;
    Table labels; // number -> Place
    bool past_contains, in_interface;
};

typedef struct {
    BlockKind kind;
    Construct *construct; // may be NULL
    Unit *unit;           // that it is or lies in
    uint32_t label;       // that ends a DO
    bool in_loop;
    // It grows no further unless its own END comes: a directive after its BLOCK construct, or a
    // macro that only looks like a DO.
    bool complete;
} Block;

typedef struct {
    Builder *builder;
    Statement statement;
    Place previous; // the end of the statement before
    ARRAY(Block) blocks;
    Unit file;
    Constructs just_closed; // directives whose optional END may follow
    Place loose;            // the first statement outside any unit, if `has_loose`
    bool has_loose;
} Scanner;

Place end_of_statement(const Scanner *scanner);
// The innermost block; the file's if none is open.
Block scanner_block(Scanner *scanner);
void scanner_open(Scanner *scanner, Block block);
// Ends the innermost block of that kind with this statement, and those inside it before it.
bool scanner_close(Scanner *scanner, BlockKind kind);
// Ends the blocks from that depth on before this statement.
void scanner_close_from(Scanner *scanner, size_t depth);
// Ends the innermost block with this statement.
void scanner_close_innermost(Scanner *scanner);

// False unless the statement starts, divides or ends a program unit, interface or type.
bool read_unit_statement(Scanner *scanner);
void read_directive_line(Scanner *scanner);
// Ends the directives of that kind that have waited for this statement.
void close_bound_directives(Scanner *scanner, BlockKind kind);
// After the end of a BLOCK construct.
void complete_block_directive(Scanner *scanner);
void read_executable_statement(Scanner *scanner);
