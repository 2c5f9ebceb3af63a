#include "ast.h"

#include "ovannotate/base/table.h"

#include <clang-c/Index.h>
#include <string.h>

typedef struct {
    Comparison *comparison;
    const SourceFile *file;
    CXFile parsed;
    Table constructs; // kind and header offset -> Construct
    bool *seen;       // by index
} Visit;

static const char *const kind_names[] = {"function", "lambda", "loop"};

static uint32_t offset_in(const Visit *visit, CXSourceLocation location)
{
    CXFile file;
    unsigned offset;
    clang_getFileLocation(location, &file, NULL, NULL, &offset);
    return clang_File_isEqual(file, visit->parsed) ? offset : UINT32_MAX;
}

static enum CXChildVisitResult keep_child(CXCursor cursor, __attribute__((unused)) CXCursor parent,
                                          CXClientData last)
{
    *(CXCursor *)last = cursor;
    return CXChildVisit_Continue;
}

static CXCursor last_child(CXCursor cursor)
{
    CXCursor last = clang_getNullCursor();
    clang_visitChildren(cursor, keep_child, &last);
    return last;
}

static bool runs_once(CXCursor do_statement)
{
    CXEvalResult result = clang_Cursor_Evaluate(last_child(do_statement));
    bool once = result && clang_EvalResult_getAsInt(result) == 0;
    if (result)
        clang_EvalResult_dispose(result);
    return once;
}

// CONSTRUCT_DIRECTIVE for what is none of the others.
static ConstructKind kind_of(CXCursor cursor)
{
    switch (cursor.kind) {
    case CXCursor_FunctionDecl:
    case CXCursor_CXXMethod:
    case CXCursor_Constructor:
    case CXCursor_Destructor:
    case CXCursor_ConversionFunction:
    case CXCursor_FunctionTemplate: {
        enum CXCursorKind body = last_child(cursor).kind;
        bool has_body = body == CXCursor_CompoundStmt || body == CXCursor_CXXTryStmt;
        return has_body && !clang_CXXMethod_isDefaulted(cursor) ? CONSTRUCT_FUNCTION
                                                                : CONSTRUCT_DIRECTIVE;
    }
    case CXCursor_LambdaExpr:
        return CONSTRUCT_LAMBDA;
    case CXCursor_ForStmt:
    case CXCursor_CXXForRangeStmt:
    case CXCursor_WhileStmt:
        return CONSTRUCT_LOOP;
    case CXCursor_DoStmt:
        return runs_once(cursor) ? CONSTRUCT_DIRECTIVE : CONSTRUCT_LOOP;
    default:
        return CONSTRUCT_DIRECTIVE;
    }
}

static void differ(const Visit *visit, uint32_t offset, ConstructKind kind, const char *how)
{
    text_addf(&visit->comparison->differences, "%s:%u: %s %s\n", visit->file->location,
              source_position(visit->file, offset).line, kind_names[kind], how);
}

// The AST leaves a statement's semicolon out, and adds template parameters to a constructor's name.
static void compare_construct(const Visit *visit, CXCursor cursor, const Construct *construct)
{
    uint32_t start = construct->header.start.offset;
    uint32_t end = offset_in(visit, clang_getRangeEnd(clang_getCursorExtent(cursor)));
    const char *bytes = visit->file->content.bytes;
    if (end < construct->range.end.offset && bytes[end + strspn(bytes + end, " \t\r\n")] == ';')
        end += (uint32_t)strspn(bytes + end, " \t\r\n");
    CXString spelling = clang_getCursorSpelling(cursor);
    if (source_position(visit->file, end).line != construct->range.end.line)
        differ(visit, start, construct->kind, "ends on another line");
    else if (construct->kind == CONSTRUCT_FUNCTION && cursor.kind != CXCursor_ConversionFunction &&
             !starts_with(clang_getCString(spelling), construct->name))
        differ(visit, start, construct->kind, "has another name");
    else
        visit->comparison->agreed[construct->kind]++;
    clang_disposeString(spelling);
}

static enum CXChildVisitResult visit_cursor(CXCursor cursor, CXCursor parent, CXClientData data)
{
    const Visit *visit = data;
    uint32_t offset = offset_in(visit, clang_getCursorLocation(cursor));
    if (offset == UINT32_MAX && parent.kind == CXCursor_TranslationUnit &&
        cursor.kind != CXCursor_Namespace)
        return CXChildVisit_Continue;
    ConstructKind kind = offset == UINT32_MAX ? CONSTRUCT_DIRECTIVE : kind_of(cursor);
    if (kind == CONSTRUCT_DIRECTIVE)
        return CXChildVisit_Recurse;
    uint32_t key[] = {kind, offset};
    const Construct *construct = table_find(&visit->constructs, key, sizeof key);
    if (!construct) {
        differ(visit, offset, kind, "is only in the AST");
    } else if (!visit->seen[construct->index]) {
        visit->seen[construct->index] = true;
        compare_construct(visit, cursor, construct);
    }
    return CXChildVisit_Recurse;
}

static bool is_skipped(const Visit *visit, const CXSourceRangeList *skipped, uint32_t offset)
{
    for (unsigned i = 0; i < skipped->count; i++)
        if (offset_in(visit, clang_getRangeStart(skipped->ranges[i])) <= offset &&
            offset < offset_in(visit, clang_getRangeEnd(skipped->ranges[i])))
            return true;
    return false;
}

static void find_extra_constructs(const Visit *visit, CXTranslationUnit unit)
{
    CXSourceRangeList *skipped = clang_getSkippedRanges(unit, visit->parsed);
    ARRAY_EACH (each, &visit->file->outline->constructs) {
        const Construct *construct = *each;
        bool in_any_ast = construct->kind != CONSTRUCT_DIRECTIVE && construct->form != LOOP_GOTO;
        // Of the constructs that one macro brings, the first stands for all.
        uint32_t key[] = {construct->kind, construct->header.start.offset};
        const Construct *first = table_find(&visit->constructs, key, sizeof key);
        if (in_any_ast && !visit->seen[first->index] &&
            !is_skipped(visit, skipped, construct->header.start.offset))
            differ(visit, construct->header.start.offset, construct->kind,
                   "is only in the outline");
    }
    clang_disposeSourceRangeList(skipped);
}

static size_t count_errors(CXTranslationUnit unit)
{
    size_t errors = 0;
    for (unsigned i = 0; i < clang_getNumDiagnostics(unit); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
        errors += clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error;
        clang_disposeDiagnostic(diagnostic);
    }
    return errors;
}

bool compare_with_ast(Comparison *comparison, const SourceFile *file, const SourceFile *main_file,
                      const Strings *flags)
{
    Arena *scratch = comparison->differences.arena;
    CXIndex index = clang_createIndex(0, 0);
    CXTranslationUnit unit =
        clang_parseTranslationUnit(index, main_file->location, flags->items, (int)flags->count,
                                   NULL, 0, CXTranslationUnit_DetailedPreprocessingRecord);
    CXFile parsed = unit && !count_errors(unit) ? clang_getFile(unit, file->location) : NULL;
    bool included = parsed && clang_getFileContents(unit, parsed, NULL);
    if (included) {
        Visit visit = {comparison, file, parsed,
                       .seen = ARENA_NEW_ARRAY(scratch, bool, file->outline->constructs.count)};
        ARRAY_EACH (construct, &file->outline->constructs) {
            uint32_t key[] = {(*construct)->kind, (*construct)->header.start.offset};
            void **slot = table_slot(scratch, &visit.constructs, key, sizeof key);
            *slot = *slot ? *slot : (void *)*construct;
        }
        clang_visitChildren(clang_getTranslationUnitCursor(unit), visit_cursor, &visit);
        find_extra_constructs(&visit, unit);
    }
    clang_disposeTranslationUnit(unit);
    clang_disposeIndex(index);
    return included;
}
