// Small questions to libclang, shared by the files that read its AST.
#pragma once

#include "ovannotate/loops/syntax.h"

#include <clang-c/Index.h>

typedef ARRAY(CXCursor) Cursors;

// Copies the string, and disposes of it.
const char *string_take(Arena *arena, CXString string);
const char *cursor_name(Arena *arena, CXCursor cursor);
Cursors cursor_children(Arena *arena, CXCursor cursor);
// The first child of that kind, or the null cursor.
CXCursor cursor_child(CXCursor cursor, enum CXCursorKind kind);
bool cursor_has_child(CXCursor cursor, enum CXCursorKind kind);
Type type_describe(CXType type);
bool type_is_reference(CXType type);

// A file's bytes, and a stretch of them.
typedef struct {
    CXFile file;
    const char *bytes; // "" for what no file spells
    size_t length;
    unsigned start, end;
} Excerpt;

// The cursor's text. For code from a macro's body, that is the text of the macro's use.
Excerpt cursor_excerpt(CXCursor cursor);
// The nearest byte outside the excerpt that is not white space, or 0.
char excerpt_before(const Excerpt *excerpt);
char excerpt_after(const Excerpt *excerpt);

// The spelling of a unary, binary or assignment operator, or "?".
const char *operator_spelling(Arena *arena, CXCursor cursor, const Cursors *operands);
bool operator_is_postfix(CXCursor cursor, CXCursor operand);

// Whether a cast, written or not, rounds its operand, cuts it down or makes it point to another
// type. Integers of four bytes or more are taken to fit each other.
bool cast_changes_value(CXCursor cast, CXCursor operand);
