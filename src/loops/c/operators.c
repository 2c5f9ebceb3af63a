// Which operator an expression has. Before version 17 libclang does not say, so we read the text.
//
// In `a[i] += x` the operator is what lies between the two operands. In the expansion of
// `#define TWICE(v) 2 * v` the operands are written in different places, so we look just before the
// right one, and then just after the left one. When all that fails, the result is "?".
#include "cursor.h"

#include "ovannotate/base/words.h"

#include <ctype.h>
#include <string.h>

bool operator_is_postfix(CXCursor cursor, CXCursor operand)
{
    return clang_equalLocations(clang_getRangeStart(clang_getCursorExtent(cursor)),
                                clang_getRangeStart(clang_getCursorExtent(operand)));
}

#if CINDEX_VERSION_MINOR >= 64

const char *operator_spelling(Arena *arena, CXCursor cursor, const Cursors *operands)
{
    return string_take(
        arena,
        operands->count == 1
            ? clang_getUnaryOperatorKindSpelling(clang_getCursorUnaryOperatorKind(cursor))
            : clang_getBinaryOperatorKindSpelling(clang_getCursorBinaryOperatorKind(cursor)));
}

#else

static const char BINARY[] = "+ - * / % << >> < > <= >= == != & | ^ && || = "
                             "+= -= *= /= %= <<= >>= &= |= ^=";
static const char UNARY[] = "++ -- + - * & ! ~";
enum { LONGEST_OPERATOR = 3 };

// The token at that location, where it is written: in a macro's definition, if it comes from one.
static Excerpt spelled_token(CXCursor cursor, CXSourceLocation location)
{
    CXTranslationUnit unit = clang_Cursor_getTranslationUnit(cursor);
    Excerpt token = {0};
    CXToken *tokens;
    unsigned count;
    clang_tokenize(unit, clang_getRange(location, location), &tokens, &count);
    if (count) {
        CXSourceRange range = clang_getTokenExtent(unit, tokens[0]);
        clang_getFileLocation(clang_getRangeStart(range), &token.file, NULL, NULL, &token.start);
        clang_getFileLocation(clang_getRangeEnd(range), NULL, NULL, NULL, &token.end);
    }
    clang_disposeTokens(unit, tokens, count);
    if (token.file)
        token.bytes = clang_getFileContents(unit, token.file, &token.length);
    return token.bytes ? token : (Excerpt){.bytes = ""};
}

static Excerpt first_token(CXCursor cursor)
{
    return spelled_token(cursor, clang_getRangeStart(clang_getCursorExtent(cursor)));
}

// The offset after any white space, comments and backslashes.
static size_t skip_gap(const Excerpt *text, size_t at)
{
    while (at < text->length) {
        const char *here = text->bytes + at, *close = NULL;
        if (here[0] == '/' && (here[1] == '*' || here[1] == '/'))
            close = strstr(here + 2, here[1] == '*' ? "*/" : "\n");
        if (close)
            at += (size_t)(close - here) + (here[1] == '*' ? 2 : 1);
        else if (isspace((unsigned char)*here) || *here == '\\')
            at++;
        else
            break;
    }
    return at;
}

static const char *operator_at(Arena *arena, const Excerpt *text, size_t at, const char *choices)
{
    for (size_t length = LONGEST_OPERATOR; length > 0; length--) {
        char spelling[LONGEST_OPERATOR + 1] = {0};
        if (at + length <= text->length && !memchr(text->bytes + at, ' ', length) &&
            word_in(memcpy(spelling, text->bytes + at, length), choices))
            return arena_strdup(arena, spelling);
    }
    return NULL;
}

// Where the outermost macro that yields the cursor's first token is used, or else that token.
static unsigned expansion_offset(CXCursor cursor)
{
    unsigned offset;
    clang_getExpansionLocation(clang_getRangeStart(clang_getCursorExtent(cursor)), NULL, NULL, NULL,
                               &offset);
    return offset;
}

static bool is_argument(CXCursor cursor)
{
    unsigned written;
    clang_getFileLocation(clang_getRangeStart(clang_getCursorExtent(cursor)), NULL, NULL, NULL,
                          &written);
    return written != expansion_offset(cursor);
}

// The operator that is all there is between two operands in the file.
static const char *operator_between(Arena *arena, CXCursor left_operand, CXCursor right_operand)
{
    Excerpt left = cursor_excerpt(left_operand), right = cursor_excerpt(right_operand);
    size_t at = skip_gap(&left, left.end);
    // In a macro's use, a comma separates arguments and is no operator.
    bool in_macro = first_token(right_operand).start != right.start || is_argument(right_operand);
    const char *spelling = operator_at(arena, &left, at, BINARY);
    if (!spelling && !in_macro)
        spelling = operator_at(arena, &left, at, ",");
    if (!spelling)
        return NULL;
    // In `a[i] = VALUE(0.0)`, the right operand is written after the name of its macro.
    size_t next = skip_gap(&left, at + strlen(spelling));
    return next == right.start || next == expansion_offset(right_operand) ? spelling : NULL;
}

// The offset before any blanks, and before the ends of lines that a backslash continues.
static size_t skip_blanks_back(const char *text, size_t end)
{
    for (;;) {
        while (end > 0 && isblank((unsigned char)text[end - 1]))
            end--;
        size_t line_end = end - (end > 0 && text[end - 1] == '\n');
        line_end -= line_end < end && line_end > 0 && text[line_end - 1] == '\r';
        if (line_end == end || !line_end || text[line_end - 1] != '\\')
            return end;
        end = line_end - 1;
    }
}

// The operator that is written just before an operand, on its line.
static const char *operator_before(Arena *arena, CXCursor operand)
{
    Excerpt token = first_token(operand);
    size_t end = skip_blanks_back(token.bytes, token.start), start = end;
    while (start > 0 && token.bytes[start - 1] && strchr("+-*/%<>=!&|^", token.bytes[start - 1]))
        start--;
    const char *spelling = operator_at(arena, &token, start, BINARY);
    return spelling && start + strlen(spelling) == end ? spelling : NULL;
}

// The operator that is written just after a name or a parenthesis, on its line.
static const char *operator_after(Arena *arena, CXCursor operand, const char *choices)
{
    while (operand.kind == CXCursor_UnexposedExpr || operand.kind == CXCursor_BinaryOperator) {
        Cursors parts = cursor_children(arena, operand);
        if (!parts.count)
            return NULL;
        operand = parts.items[parts.count - 1];
    }
    if (operand.kind != CXCursor_ParenExpr && operand.kind != CXCursor_DeclRefExpr &&
        operand.kind != CXCursor_IntegerLiteral)
        return NULL;
    Excerpt token = first_token(operand);
    size_t at = token.end;
    for (int depth = operand.kind == CXCursor_ParenExpr; depth && at < token.length; at++)
        depth += (token.bytes[at] == '(') - (token.bytes[at] == ')');
    while (at < token.length && isblank((unsigned char)token.bytes[at]))
        at++;
    return operator_at(arena, &token, at, choices);
}

static const char *unary_spelling(Arena *arena, CXCursor cursor, CXCursor operand)
{
    if (!operator_is_postfix(cursor, operand)) {
        Excerpt token = first_token(cursor);
        return operator_at(arena, &token, token.start, UNARY);
    }
    const char *spelling = operator_after(arena, operand, "++ --");
    Excerpt whole = cursor_excerpt(cursor);
    return spelling || whole.end < 2 ? spelling
                                     : operator_at(arena, &whole, whole.end - 2, "++ --");
}

const char *operator_spelling(Arena *arena, CXCursor cursor, const Cursors *operands)
{
    const char *spelling;
    if (operands->count == 1)
        spelling = unary_spelling(arena, cursor, operands->items[0]);
    else if (!(spelling = operator_between(arena, operands->items[0], operands->items[1])) &&
             !(spelling = operator_before(arena, operands->items[1])))
        spelling = operator_after(arena, operands->items[0], BINARY);
    return spelling ? spelling : "?";
}

#endif
