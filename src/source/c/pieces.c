// Turns a file's tokens into pieces. With `#define EACH(i) for (i = 0; i < n; i++)`,
//
//     #pragma omp parallel for
//     EACH(k) a[k] = N; // reset
//
// becomes one directive piece, "parallel for", and `for ( k = 0 ; k < n ; k ++ ) a [ k ] = N ;`.
// N stays as it is, because it hides no structure.
#include "pieces.h"

#include "expansion.h"

// The keywords that matter to the parser.
static const char keywords[] =
    "for while do if else switch case default goto return try catch throw new delete sizeof "
    "namespace class struct union enum template typename operator extern static inline const "
    "constexpr noexcept decltype requires using friend typedef void bool char short int long float "
    "double signed unsigned auto __attribute__ __declspec alignas";

static size_t punctuation_length(const char *text)
{
    if (starts_with(text, "..."))
        return 3;
    return text[1] && word_in_list(text, 2, ":: -> ## && || == != <= >= << >> ++ -- += -= *= /=")
               ? 2
               : 1;
}

Pieces pieces_of_text(Arena *arena, const char *text)
{
    Pieces pieces = {0};
    for (const char *at; *(at = skip_blanks(text));) {
        size_t length = word_length(at);
        TokenKind kind = TOKEN_LITERAL;
        if (is_one_of(*at, "\"'")) {
            length = (size_t)(skip_quoted(at) - at);
        } else if (!length) {
            kind = TOKEN_PUNCTUATION;
            length = punctuation_length(at);
        } else if (!is_digit(*at)) {
            kind = word_in_list(at, length, keywords) ? TOKEN_KEYWORD : TOKEN_IDENTIFIER;
        }
        ARRAY_PUSH(arena, &pieces,
                   (Piece){.text = at,
                           .length = (uint32_t)length,
                           .kind = (uint8_t)kind,
                           .mark = kind == TOKEN_PUNCTUATION && length == 1 ? *at : 0,
                           .spaced = at > text});
        text = at + length;
    }
    return pieces;
}

const char *pieces_text(Arena *arena, const Piece *pieces, size_t count)
{
    Text text = {.arena = arena};
    for (size_t i = 0; i < count; i++) {
        if (i && (pieces[i].spaced || (piece_is_word(&pieces[i]) && piece_is_word(&pieces[i - 1]))))
            text_add(&text, " ");
        text_add_bytes(&text, pieces[i].text, pieces[i].length);
    }
    return text_string(&text);
}

typedef struct {
    Builder *builder;
    const Tree *tree;
    Expander expander;
    Pieces pieces;
    size_t done; // the pieces before this one are expanded
} Reader;

static void remove_splices(Arena *arena, Piece *piece)
{
    Text text = {.arena = arena};
    for (const char *at = piece->text; at < piece->text + piece->length;) {
        size_t splice = splice_length(at);
        if (!splice)
            text_add_bytes(&text, at, 1);
        at += splice ? splice : 1;
    }
    piece->text = text_string(&text);
    piece->length = (uint32_t)text.length;
}

static Piece piece_of_token(const Builder *builder, const Token *token)
{
    const char *text = builder->file->content.bytes + token->offset;
    Piece piece = {.text = text,
                   .place = {token->offset, token->offset + token->length},
                   .length = token->length,
                   .kind = token->kind,
                   .spaced = token->offset && (is_blank(text[-1]) || is_line_end(text[-1]))};
    if (token->length == 1 && token->kind == TOKEN_PUNCTUATION)
        piece.mark = *text;
    else if (token->length > 3 && token->kind != TOKEN_LITERAL && memchr(text, '\\', token->length))
        remove_splices(builder->scratch, &piece);
    return piece;
}

// Expands the pieces since the last preprocessor line, which all lie in one #if arm.
static void finish_run(Reader *reader)
{
    Conditionals *conditionals = &reader->builder->conditionals;
    expand_structure(&reader->expander, &reader->pieces, reader->done);
    uint32_t arm = conditionals_arm(conditionals);
    int opens = 0;
    for (size_t i = reader->done; i < reader->pieces.count; i++) {
        Piece *piece = &reader->pieces.items[i];
        piece->place.order = (uint32_t)i;
        piece->place.arm = arm;
        opens += piece_opens(piece);
    }
    if (reader->done < reader->pieces.count)
        conditionals_note_code(
            conditionals, opens,
            is_one_of(reader->pieces.items[reader->pieces.count - 1].mark, ";{}"));
    reader->done = reader->pieces.count;
}

// The text after "omp" of a #pragma, or of the one that an included header ends with; else NULL.
static const char *directive_of_line(const Reader *reader, const PreprocessorLine *line)
{
    const Builder *builder = reader->builder;
    if (line->kind != LINE_INCLUDE)
        return line->kind == LINE_OPENMP ? line->text : NULL;
    const SourceFile *included = tree_resolve_include(reader->tree, builder->file, line->name);
    const Header *header = included ? header_of(reader->tree, included) : NULL;
    return header ? header->directive : NULL;
}

// Takes the line that the '#' at `first` starts, and returns the index of its last token.
static size_t take_preprocessor_line(Reader *reader, size_t first)
{
    Builder *builder = reader->builder;
    Token *tokens = builder->outline->tokens.items;
    const char *bytes = builder->file->content.bytes, *end = bytes + tokens[first].offset;
    PreprocessorLine line = preprocessor_read_line(builder->scratch, &end);
    Place place = {.start = tokens[first].offset};
    size_t next = first;
    for (; next < builder->outline->tokens.count && bytes + tokens[next].offset < end; next++) {
        tokens[next].in_directive = true;
        if (tokens[next].kind != TOKEN_COMMENT)
            place.end = tokens[next].offset + tokens[next].length;
    }
    finish_run(reader);
    builder_read_preprocessor_line(builder, &line,
                                   source_position(builder->file, place.start).line);
    if (conditionals_in_dead_code(&builder->conditionals))
        return next - 1;
    macros_read_line(reader->expander.macros, &line, conditionals_arm(&builder->conditionals));
    const char *directive = directive_of_line(reader, &line);
    if (directive)
        expand_directive(&reader->expander, &reader->pieces, directive, place);
    return next - 1;
}

// Only comments may come before the '#' of a preprocessor line.
static bool starts_line(const Builder *builder, size_t index)
{
    const Token *tokens = builder->outline->tokens.items;
    const char *bytes = builder->file->content.bytes;
    for (; index > 0; index--) {
        const Token *before = &tokens[index - 1];
        for (const char *at = bytes + before->offset + before->length;
             at < bytes + tokens[index].offset; at += splice_length(at) ? splice_length(at) : 1)
            if (is_line_end(*at))
                return true;
        if (before->kind != TOKEN_COMMENT)
            return false;
    }
    return true;
}

Pieces pieces_of_file(Builder *builder, const Tree *tree)
{
    size_t count = builder->outline->tokens.count;
    Reader reader = {
        .builder = builder,
        .tree = tree,
        .expander = expander_create(builder->scratch, tree, builder->file, count),
        .pieces = {ARENA_NEW_ARRAY(builder->scratch, Piece, count + count / 8), 0,
                   count + count / 8},
    };
    bool dead = false;
    for (size_t i = 0; i < count; i++) {
        const Token *token = &builder->outline->tokens.items[i];
        if (token->kind == TOKEN_COMMENT)
            continue;
        Piece piece = piece_of_token(builder, token);
        if (piece.mark == '#' && starts_line(builder, i)) {
            i = take_preprocessor_line(&reader, i);
            dead = conditionals_in_dead_code(&builder->conditionals);
        } else if (!dead) {
            ARRAY_PUSH(builder->scratch, &reader.pieces, piece);
        }
    }
    finish_run(&reader);
    conditionals_finish(&builder->conditionals, builder->outline, builder->file);
    return reader.pieces;
}
