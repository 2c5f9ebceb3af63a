// Fortran outlines. The lexer splits lines into tokens (lexer.c); each pass joins its lines into
// statements (statement.c), and follows the blocks that they open and close (scanner.c).
#pragma once

#include "outline/builder.h"

void fortran_outline(Builder *builder);
