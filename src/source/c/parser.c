// Runs the C and C++ parser over a file, once for each pass over its #if arms, and holds the
// helpers that all its parts use. A pass selects its pieces, pairs their brackets and reads them as
// declarations.
#include "parser.h"

#include "c.h"

bool parser_enter(Parser *parser, size_t index)
{
    if (parser->depth > MOST_NESTING) {
        builder_note_too_deep(parser->builder, piece_at(parser, index)->place);
        return false;
    }
    parser->depth++;
    return true;
}

void parser_leave(Parser *parser)
{
    parser->depth--;
}

Construct *parser_open(Parser *parser, ConstructKind kind, size_t first, size_t header,
                       size_t header_end)
{
    const Piece *piece = piece_at(parser, header);
    Place place = piece->place;
    const char *bytes = parser->builder->file->content.bytes + place.start;
    if (!piece->from_macro) {
        uint32_t end = piece_at(parser, header_end - 1)->place.end;
        place.end = end > place.end ? end : place.end;
    } else if (memchr(bytes, ';', place.end - place.start)) {
        // The macro has the body among its arguments.
        place.end = place.start + (uint32_t)word_length(bytes);
    }
    Construct *construct =
        builder_open(parser->builder, kind, piece_at(parser, first)->place, place);
    builder_extend(parser->builder, construct, piece->place);
    return construct;
}

void parser_close(Parser *parser, Construct *construct, size_t end)
{
    size_t last = (end < parser->count ? end : parser->count) - 1;
    builder_extend(parser->builder, construct, piece_at(parser, last)->place);
}

// Fills `partners`. In code with unbalanced brackets, braces win: in `{ ( }` the braces pair up,
// and the parenthesis gets no partner. A brace that is never closed runs to the end of the file.
static void pair_brackets(Parser *parser)
{
    ARRAY(uint32_t) open = {0};
    size_t braces = 0;
    for (uint32_t i = 0; i < parser->count; i++) {
        const Piece *piece = parser->pieces[i];
        int opens = piece_opens(piece);
        parser->partners[i] = piece->mark == '{' ? (uint32_t)parser->count : 0;
        if (opens > 0) {
            ARRAY_PUSH(parser->builder->scratch, &open, i);
            braces += piece->mark == '{';
        }
        if (opens >= 0 || (piece->mark == '}' && !braces))
            continue;
        char wanted = piece->mark == '}' ? '{' : piece->mark == ')' ? '(' : '[';
        while (wanted == '{' && open.count && mark_at(parser, open.items[open.count - 1]) != '{')
            open.count--;
        if (open.count && mark_at(parser, open.items[open.count - 1]) == wanted) {
            parser->partners[open.items[--open.count]] = i;
            braces -= wanted == '{';
        }
    }
}

void c_outline(Builder *builder, const Tree *tree)
{
    Pieces pieces = pieces_of_file(builder, tree);
    Parser parser = {.builder = builder,
                     .pieces = ARENA_NEW_ARRAY(builder->scratch, const Piece *, pieces.count),
                     .partners = ARENA_NEW_ARRAY(builder->scratch, uint32_t, pieces.count),
                     .scope = {"", ""}};
    while (conditionals_next_pass(&builder->conditionals)) {
        parser.count = 0;
        ARRAY_EACH (piece, &pieces)
            if (arm_is_active(&builder->conditionals, piece->place.arm))
                parser.pieces[parser.count++] = piece;
        pair_brackets(&parser);
        parser.body = (Body){0};
        read_declarations(&parser, 0, parser.count);
    }
}
