// C and C++ outlines. libclang gives the tokens (lexer.c); the macros that hide structure are
// expanded (pieces.c, macros.c, headers.c); then declarations and statements are read.
#pragma once

#include "outline/builder.h"

typedef struct Lexer Lexer;

bool lexer_takes_as_c(const SourceFile *file);
// The files are loaded, and either all C or all not. NULL if libclang fails.
Lexer *lexer_open(const SourceFiles *files);
// Fills in the outline's tokens for the file at that index.
void lexer_read(Lexer *lexer, size_t index, Builder *builder);
void lexer_close(Lexer *lexer);

// Notes the macros of the file and of all that it includes. Call it before c_outline(), and from
// one thread.
void headers_scan(Arena *arena, Tree *tree, const SourceFile *file);
void c_outline(Builder *builder, const Tree *tree);
