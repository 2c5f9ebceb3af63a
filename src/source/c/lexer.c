// Tokens from libclang. Many files share one buffer, whose first byte makes the parser give up at
// once: the lexer needs neither flags nor headers, and also sees the #if arms that are not taken.
#include "source/c/c.h"
#include "source/index.h"
#include "source/words.h"

#include <clang-c/Index.h>

// libclang holds all tokens of a request in memory at once.
enum { REQUEST_BYTES = 64 << 10 };

static const char buffer_name[] = "/ovannotate-batch";
static const char end_of_input[] = "\x1a\n"; // under -fms-extensions
static const char separator[] = "\n\n*/\n";  // ends a splice or comment that a file leaves open

struct Lexer {
    Arena *arena;
    CXIndex index;
    CXTranslationUnit unit;
    CXFile buffer;
    uint32_t *starts; // of each file in the buffer
};

bool lexer_takes_as_c(const SourceFile *file)
{
    return file->language == LANGUAGE_C && !language_is_open(file->path);
}

static struct CXUnsavedFile join_files(Lexer *lexer, const SourceFiles *files, Arena *scratch)
{
    size_t length = strlen(end_of_input);
    ARRAY_EACH (file, files)
        length += (*file)->content.length + strlen(separator);
    char *bytes = arena_alloc(scratch, length + 1, 1), *end = stpcpy(bytes, end_of_input);
    for (size_t i = 0; i < files->count; i++) {
        Bytes content = files->items[i]->content;
        lexer->starts[i] = (uint32_t)(end - bytes);
        end = stpcpy(mempcpy(end, content.bytes, content.length), separator);
    }
    return (struct CXUnsavedFile){buffer_name, bytes, length};
}

Lexer *lexer_open(const SourceFiles *files)
{
    Arena *arena = arena_create(), *scratch = arena_create();
    Lexer *lexer = ARENA_NEW(arena, Lexer);
    *lexer = (Lexer){.arena = arena,
                     .index = clang_createIndex(0, 0),
                     .starts = ARENA_NEW_ARRAY(arena, uint32_t, files->count)};
    struct CXUnsavedFile joined = join_files(lexer, files, scratch);
    bool as_c = lexer_takes_as_c(files->items[0]);
    const char *flags[] = {as_c ? "-xc" : "-xc++",
                           as_c ? "-std=gnu2x" : "-std=gnu++20",
                           "-fms-extensions",
                           "-nostdinc",
                           "-undef",
                           "-fno-builtin",
                           "-w"};
    lexer->unit = clang_parseTranslationUnit(lexer->index, buffer_name, flags, COUNT_OF(flags),
                                             &joined, 1, CXTranslationUnit_SingleFileParse);
    arena_destroy(scratch);
    if (!lexer->unit) {
        lexer_close(lexer);
        return NULL;
    }
    lexer->buffer = clang_getFile(lexer->unit, buffer_name);
    return lexer;
}

void lexer_close(Lexer *lexer)
{
    if (!lexer)
        return;
    clang_disposeTranslationUnit(lexer->unit);
    clang_disposeIndex(lexer->index);
    arena_destroy(lexer->arena);
}

static uint32_t offset_of(CXSourceLocation location)
{
    unsigned offset;
    clang_getFileLocation(location, NULL, NULL, NULL, &offset);
    return offset;
}

static TokenKind kind_of(CXToken token)
{
    switch (clang_getTokenKind(token)) {
    case CXToken_Keyword:
        return TOKEN_KEYWORD;
    case CXToken_Identifier:
        return TOKEN_IDENTIFIER;
    case CXToken_Literal:
        return TOKEN_LITERAL;
    case CXToken_Comment:
        return TOKEN_COMMENT;
    default:
        return TOKEN_PUNCTUATION;
    }
}

// Adds the tokens that start in the next stretch of the file, and returns where they end.
static uint32_t read_stretch(Lexer *lexer, uint32_t base, uint32_t from, Builder *builder)
{
    Bytes content = builder->file->content;
    uint32_t size = (uint32_t)content.length;
    uint32_t to = size - from > REQUEST_BYTES ? from + REQUEST_BYTES : size, reached = from;
    CXToken *tokens;
    unsigned count;
    clang_tokenize(
        lexer->unit,
        clang_getRange(clang_getLocationForOffset(lexer->unit, lexer->buffer, base + from),
                       clang_getLocationForOffset(lexer->unit, lexer->buffer, base + to)),
        &tokens, &count);
    for (unsigned i = 0; i < count && reached < size; i++) {
        CXSourceRange extent = clang_getTokenExtent(lexer->unit, tokens[i]);
        uint32_t start = offset_of(clang_getRangeStart(extent)) - base;
        uint32_t end = offset_of(clang_getRangeEnd(extent)) - base;
        reached = end < size ? end : size;
        while (start < reached && content.bytes[start] == '\\' &&
               splice_length(content.bytes + start))
            start += (uint32_t)splice_length(content.bytes + start);
        if (start < reached)
            ARRAY_PUSH(builder->arena, &builder->outline->tokens,
                       (Token){start, reached - start, (uint8_t)kind_of(tokens[i])});
    }
    clang_disposeTokens(lexer->unit, tokens, count);
    // The lexer stops short at a Ctrl-Z.
    return reached < to ? size : reached;
}

void lexer_read(Lexer *lexer, size_t index, Builder *builder)
{
    Bytes content = builder->file->content;
    for (uint32_t offset = bom_length(content); offset < content.length;)
        offset = read_stretch(lexer, lexer->starts[index], offset, builder);
}
