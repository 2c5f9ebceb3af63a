// What dwarf.c offers to the other files that call libdw.
#pragma once

#include "code.h"

#include <elfutils/libdw.h>
#include <gelf.h>

typedef struct {
    Dwarf_Die root;    // has the line table
    Dwarf_Die content; // the same, or its counterpart in a .dwo file
    Table subprograms; // from the address where any piece of one starts, to its Dwarf_Die
    enum { INDEXED_NONE, INDEXED_LIKELY, INDEXED_ALL } indexed;
} CompileUnit;

typedef struct {
    Dwarf_Addr start, end;
    CompileUnit *unit;
} UnitRange;

typedef struct DebugInfo {
    Dwarf *dwarf;
    ARRAY(UnitRange) ranges; // by start
} DebugInfo;

// NULL, with the cause in `fault`, unless the file is a linked binary. It lives as long as the
// arena.
Elf *open_elf(Arena *arena, const char *path, const char **fault);
// `ranges` is empty when the file has no debug information, or `elf` is NULL.
DebugInfo *debug_info_open(Arena *arena, Elf *elf);
// Those of SHT_SYMTAB or SHT_DYNSYM, by address.
Codes read_function_symbols(Arena *arena, Elf *elf, unsigned section_type);

CompileUnit *unit_at(const DebugInfo *debug, Dwarf_Addr address);
const char *string_attribute(Dwarf_Die *die, unsigned name);
BinaryPlace place_in_unit(Arena *arena, Dwarf_Die *unit, const char *path, int line);
// The place that two attributes of the entry give, such as DW_AT_decl_file and DW_AT_decl_line.
BinaryPlace place_of_entry(Arena *arena, Dwarf_Die *die, unsigned file_name, unsigned line_name);
Dwarf_Addr line_address(Dwarf_Lines *lines, size_t index);
// The index of the first entry at or after the address; `count` if there is none.
size_t first_line_from(Dwarf_Lines *lines, size_t count, Dwarf_Addr address);
