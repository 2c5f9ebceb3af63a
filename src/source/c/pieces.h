// A file's code as the parser sees it: tokens without comments and preprocessor lines, with the
// macros that hide structure expanded, and each OpenMP directive as one piece.
#pragma once

#include "outline/builder.h"
#include "ovannotate/base/words.h"

// Beside the TokenKinds. The text is what follows "omp", and ends in a NUL.
enum { PIECE_DIRECTIVE = TOKEN_COMMENT + 1 };

typedef struct {
    const char *text;
    Place place; // of the macro's call, for a piece of its body
    uint32_t length;
    uint8_t kind;
    char mark;   // the character of one-character punctuation, else 0
    bool spaced; // white space comes before it
    bool from_macro;
} Piece;
typedef ARRAY(Piece) Pieces;

static inline bool piece_is(const Piece *piece, const char *text)
{
    size_t length = strlen(text);
    return piece->length == length && memcmp(piece->text, text, length) == 0;
}

static inline bool piece_in(const Piece *piece, const char *list)
{
    return word_in_list(piece->text, piece->length, list);
}

static inline bool piece_is_word(const Piece *piece)
{
    return piece->kind == TOKEN_IDENTIFIER || piece->kind == TOKEN_KEYWORD;
}

static inline int piece_opens(const Piece *piece)
{
    char mark = piece->mark;
    return (mark == '(' || mark == '[' || mark == '{') -
           (mark == ')' || mark == ']' || mark == '}');
}

// Reads the outline's tokens, and tells the builder of the preprocessor lines among them.
Pieces pieces_of_file(Builder *builder, const Tree *tree);
// Splits the text of a macro or a pragma, which has no comments or line ends.
Pieces pieces_of_text(Arena *arena, const char *text);
const char *pieces_text(Arena *arena, const Piece *pieces, size_t count);
