// Finds each hot loop in libclang's syntax tree, and lowers it to our own syntax. The loop is the
// statement that starts at the offset which the outline gives.
//
// The file may have errors, and libclang then drops statements without saying so. Given
//
//     lost_t x;                                 an error: lost_t is from a missing header
//     for (...) { s = x; s += a[i]; }           no error, but `s = x` is not in the tree
//
// a rule would see a plain sum. So a loop with a missing or invalid part gets an obstacle instead.
#include "extract.h"

#include "lower.h"

#include <string.h>

static ParseErrors collect_errors(Arena *arena, CXTranslationUnit unit)
{
    ParseErrors errors = {0};
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(unit);
    for (unsigned i = 0, count = clang_getNumDiagnosticsInSet(all); i < count; i++) {
        CXDiagnostic diagnostic = clang_getDiagnosticInSet(all, i);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error) {
            ParseError error = {.text =
                                    string_take(arena, clang_getDiagnosticSpelling(diagnostic))};
            clang_getExpansionLocation(clang_getDiagnosticLocation(diagnostic), &error.file, NULL,
                                       NULL, &error.offset);
            ARRAY_PUSH(arena, &errors, error);
        }
        clang_disposeDiagnostic(diagnostic);
    }
    return errors;
}

typedef struct {
    CXFile file;
    const Construct *construct;
    CXCursor found, outer;
} Search;

static bool is_loop(enum CXCursorKind kind)
{
    return kind == CXCursor_ForStmt || kind == CXCursor_CXXForRangeStmt ||
           kind == CXCursor_WhileStmt || kind == CXCursor_DoStmt;
}

// The last match is the deepest, which matters where one macro opens a whole nest.
static enum CXChildVisitResult search_loop(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Search *search = data;
    CXFile file;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, NULL, NULL, NULL);
    if (!clang_File_isEqual(file, search->file))
        return CXChildVisit_Continue;
    Excerpt excerpt = cursor_excerpt(cursor);
    Range header = search->construct->header;
    uint32_t last = search->construct->range.end.offset;
    if (excerpt.start >= header.end.offset || excerpt.end <= header.start.offset)
        return CXChildVisit_Continue;
    bool wanted = search->construct->kind == CONSTRUCT_LAMBDA ? cursor.kind == CXCursor_LambdaExpr
                                                              : is_loop(cursor.kind);
    if (wanted && excerpt.start == header.start.offset && excerpt.end <= last &&
        (clang_Cursor_isNull(search->found) || cursor.kind != CXCursor_DoStmt)) {
        if (!clang_Cursor_isNull(search->found))
            search->outer = search->found;
        search->found = cursor;
    } else if (is_loop(cursor.kind) && clang_Cursor_isNull(search->found)) {
        search->outer = cursor;
    }
    return CXChildVisit_Recurse;
}

typedef struct {
    Arena *arena;
    const SourceFile *file;
    bool dropped;
} Audit;

static bool has_name_between(const SourceFile *file, uint32_t start, uint32_t end)
{
    const Outline *outline = file->outline;
    for (size_t i = outline_token_from(outline, start), last = outline_token_from(outline, end);
         i < last; i++)
        if (outline->tokens.items[i].kind == TOKEN_IDENTIFIER &&
            !outline->tokens.items[i].in_directive)
            return true;
    return false;
}

// A statement that uses an invalid declaration vanishes from the AST, or turns into an empty one,
// without an error of its own.
static enum CXChildVisitResult audit_statement(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Audit *audit = data;
    if (cursor.kind != CXCursor_CompoundStmt && cursor.kind != CXCursor_NullStmt)
        return CXChildVisit_Recurse;
    Excerpt whole = cursor_excerpt(cursor);
    uint32_t covered = whole.start;
    Cursors statements = cursor_children(audit->arena, cursor);
    ARRAY_EACH (statement, &statements) {
        Excerpt part = cursor_excerpt(*statement);
        audit->dropped |=
            whole.bytes[whole.start] == '{' && has_name_between(audit->file, covered, part.start);
        covered = part.end > covered ? part.end : covered;
    }
    if (cursor.kind == CXCursor_NullStmt)
        audit->dropped |= whole.bytes[whole.start] != ';';
    else if (whole.bytes[whole.start] == '{')
        audit->dropped |= has_name_between(audit->file, covered, whole.end);
    return CXChildVisit_Recurse;
}

// The variable that a `for` steps, or NULL.
static const Variable *counter_of(Lowering *lowering, CXCursor loop)
{
    Cursors parts =
        loop.kind == CXCursor_ForStmt ? cursor_children(lowering->arena, loop) : (Cursors){0};
    if (parts.count != LOOP_PARTS)
        return NULL;
    CXCursor name = cursor_child(parts.items[LOOP_STEP], CXCursor_DeclRefExpr);
    return clang_Cursor_isNull(name) ? NULL
                                     : lower_variable(lowering, clang_getCursorReferenced(name));
}

// A kernel's lambda becomes a loop with only a body, whose indexes are the lambda's parameters.
static void lower_lambda(Lowering *lowering, CXCursor lambda, LoopSyntax *syntax)
{
    Node *loop = ARENA_NEW(lowering->arena, Node);
    loop->kind = NODE_LOOP;
    const Node *body = lower(lowering, cursor_child(lambda, CXCursor_CompoundStmt));
    for (int part = 0; part < LOOP_PARTS; part++)
        ARRAY_PUSH(lowering->arena, &loop->operands, part == LOOP_BODY ? body : NULL);
    Cursors parts = cursor_children(lowering->arena, lambda);
    ARRAY_EACH (part, &parts)
        if (part->kind == CXCursor_ParmDecl)
            ARRAY_PUSH(lowering->arena, &syntax->indexes, lower_variable(lowering, *part));
    syntax->loop = loop;
    syntax->is_lambda = true;
}

// Sets the loop's obstacle. A missing header is named first, since it causes the errors after it.
// `own` is an error within the loop, or NULL.
static void blame(Arena *arena, HotLoop *hot, const ParseErrors *errors, const ParseError *own)
{
    static const char missing[] = "' file not found";
    ARRAY_EACH (error, errors) {
        if (error->text[0] == '\'' && ends_with(error->text, missing)) {
            hot->obstacle = OBSTACLE_HEADER;
            hot->detail =
                arena_strndup(arena, error->text + 1, strlen(error->text) - strlen(missing) - 1);
            return;
        }
    }
    hot->obstacle = OBSTACLE_ERROR;
    hot->detail = own             ? own->text
                  : errors->count ? errors->items[0].text
                                  : "no loop stands there once macros are expanded";
}

static void extract_loop(Arena *arena, CXTranslationUnit unit, const ParseErrors *errors,
                         HotLoop *hot)
{
    const Construct *construct = hot->loop;
    CXString name = clang_getTranslationUnitSpelling(unit);
    Search search = {clang_getFile(unit, clang_getCString(name)), construct, clang_getNullCursor(),
                     clang_getNullCursor()};
    clang_disposeString(name);
    clang_visitChildren(clang_getTranslationUnitCursor(unit), search_loop, &search);
    Excerpt text = {search.file, .start = construct->range.start.offset,
                    .end = construct->range.end.offset};
    const ParseError *own = error_within(errors, &text);
    if (!own && clang_Cursor_isNull(search.found) && construct->branch) {
        hot->obstacle = OBSTACLE_CONDITION;
        hot->detail = "the preprocessor leaves it out";
        return;
    }
    if (own || clang_Cursor_isNull(search.found)) {
        blame(arena, hot, errors, own);
        return;
    }
    Audit audit = {arena, construct->file};
    if (errors->count)
        clang_visitChildren(search.found, audit_statement, &audit);
    Lowering lowering = {arena, errors};
    LoopSyntax syntax = {0};
    if (construct->kind == CONSTRUCT_LAMBDA)
        lower_lambda(&lowering, search.found, &syntax);
    else
        syntax.loop = lower(&lowering, search.found);
    syntax.uses_intrinsics = lowering.uses_intrinsics;
    bool damaged = audit.dropped || lowering.damaged;
    syntax.outer_counter = counter_of(&lowering, search.outer);
    if (damaged)
        blame(arena, hot, errors, NULL);
    else if (!lowering.unsupported)
        hot->syntax = syntax;
}

void extract_loops(Arena *arena, CXTranslationUnit unit, const HotLoops *loops)
{
    ParseErrors errors = collect_errors(arena, unit);
    ARRAY_EACH (hot, loops)
        extract_loop(arena, unit, &errors, *hot);
}
