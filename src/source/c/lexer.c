// Gets the tokens of C and C++ files from libclang. Starting libclang is slow, so many files are
// joined in one buffer. That buffer starts with Ctrl-Z, at which the parser stops at once, but
// clang_tokenize() still lexes any range of it. So no flags or headers are needed, and all #if arms
// yield tokens.
#include "c.h"
#include "ovannotate/base/words.h"
#include "tree/index.h"

#include <clang-c/Index.h>
#include <pthread.h>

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
    return file->language == LANGUAGE_C && !extension_is_ambiguous(file->path);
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

// libclang fills LLVM's list of targets here, without a lock. Two threads at once can link that
// list into a ring, in which the next search for a target never ends.
static CXIndex create_index(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    CXIndex index = clang_createIndex(0, 0);
    pthread_mutex_unlock(&lock);
    return index;
}

Lexer *lexer_open(const SourceFiles *files)
{
    Arena *arena = arena_create(), *scratch = arena_create();
    Lexer *lexer = ARENA_NEW(arena, Lexer);
    *lexer = (Lexer){.arena = arena,
                     .index = create_index(),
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

// A token's end: the next token's start, less the white space between them. Asking libclang would
// lex the token again.
static uint32_t end_before(const char *bytes, uint32_t start, uint32_t next)
{
    uint32_t end = next;
    while (end > start + 1 &&
           ((uint8_t)bytes[end - 1] <= ' ' || (end < next && splice_length(bytes + end - 1))))
        end--;
    return end;
}

// Allocates room for the whole file's tokens, estimated from the `count` in its first `bytes`.
// Growing the array step by step would leave as much unused memory in the arena as the tokens take.
static void reserve_tokens(Builder *builder, size_t count, size_t bytes)
{
    size_t size = builder->file->content.length;
    Outline *outline = builder->outline;
    outline->tokens.capacity = size <= REQUEST_BYTES ? count : count * (size + size / 8) / bytes;
    outline->tokens.items = ARENA_NEW_ARRAY(builder->arena, Token, outline->tokens.capacity);
}

// Adds the tokens that start in the next stretch of the file, and returns where they end.
static uint32_t read_stretch(Lexer *lexer, uint32_t base, uint32_t from, Builder *builder)
{
    CXTranslationUnit unit = lexer->unit;
    const char *bytes = builder->file->content.bytes;
    uint32_t size = (uint32_t)builder->file->content.length;
    uint32_t to = size - from > REQUEST_BYTES ? from + REQUEST_BYTES : size;
    CXToken *tokens;
    unsigned count;
    clang_tokenize(unit,
                   clang_getRange(clang_getLocationForOffset(unit, lexer->buffer, base + from),
                                  clang_getLocationForOffset(unit, lexer->buffer, base + to)),
                   &tokens, &count);
    if (!builder->outline->tokens.items)
        reserve_tokens(builder, count, to - from);
    uint32_t next = count ? offset_of(clang_getTokenLocation(unit, tokens[0])) - base : size;
    for (unsigned i = 0; i < count && next < size; i++) {
        uint32_t start = next;
        next = offset_of(i + 1 < count ? clang_getTokenLocation(unit, tokens[i + 1])
                                       : clang_getRangeEnd(clang_getTokenExtent(unit, tokens[i]))) -
               base;
        uint32_t end = end_before(bytes, start, next < size ? next : size);
        while (start < end && bytes[start] == '\\' && splice_length(bytes + start))
            start += (uint32_t)splice_length(bytes + start);
        if (start < end)
            ARRAY_PUSH(builder->arena, &builder->outline->tokens,
                       (Token){start, end - start, (uint8_t)kind_of(tokens[i])});
    }
    clang_disposeTokens(unit, tokens, count);
    // The lexer stops short at a Ctrl-Z.
    return next < to ? size : next;
}

void lexer_read(Lexer *lexer, size_t index, Builder *builder)
{
    Bytes content = builder->file->content;
    for (uint32_t offset = bom_length(content); offset < content.length;)
        offset = read_stretch(lexer, lexer->starts[index], offset, builder);
}
