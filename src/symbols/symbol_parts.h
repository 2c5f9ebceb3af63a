// The language-specific halves of symbol_decode. Each gets a name without its clone suffixes.
#pragma once

#include "ovannotate/symbols/symbol.h"

// A demangled signature, whole or cut off.
void symbol_read_cxx(Arena *arena, const char *signature, Symbol *symbol);
// The leading names of a mangled symbol that cannot be demangled, because MAQAO cut it off.
void symbol_read_mangled_start(Arena *arena, const char *mangled, Symbol *symbol);
// False when no Fortran compiler spells a procedure so.
bool symbol_read_fortran(Arena *arena, const char *name, Symbol *symbol);
