// A template's parameter counts as a floating-point type of unknown size where a function makes one
// from a floating-point literal, as in `T(0.5)` or `T half = 0.5`. The parser resolves nothing that
// depends on the parameter, so casts, operators and calls on such numbers are resolved here.
#include "lower.h"

#include "ovannotate/base/words.h"

#include <string.h>

// "type-parameter-0-0" for T, const T and T &; NULL for a type that is no parameter.
static const char *parameter_name(Arena *arena, CXType type)
{
    type = clang_getCanonicalType(type);
    if (type_is_reference(type))
        type = clang_getCanonicalType(clang_getPointeeType(type));
    if (type.kind != CXType_Unexposed)
        return NULL;
    const char *name = string_take(arena, clang_getTypeSpelling(type));
    name += starts_with(name, "const ") ? strlen("const ") : 0;
    return starts_with(name, "type-parameter-") && !strpbrk(name, " :<") ? name : NULL;
}

// Whether it is a floating-point literal, or arithmetic or a list that has one.
static bool has_real_literal(Arena *arena, CXCursor cursor)
{
    if (cursor.kind != CXCursor_BinaryOperator && cursor.kind != CXCursor_UnaryOperator &&
        cursor.kind != CXCursor_ParenExpr && cursor.kind != CXCursor_InitListExpr)
        return cursor.kind == CXCursor_FloatingLiteral;
    Cursors parts = cursor_children(arena, cursor);
    ARRAY_EACH (part, &parts)
        if (has_real_literal(arena, *part))
            return true;
    return false;
}

typedef struct {
    Arena *arena;
    const char *found;
} Search;

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, CXClientData data)
{
    Search *search = data;
    CXType type = clang_getCanonicalType(clang_getCursorType(parent));
    if (type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray)
        type = clang_getArrayElementType(type);
    // A cast of a literal alone: `T(0.5 * n)` may be there to cut the fraction off.
    bool makes_one =
        parent.kind == CXCursor_VarDecl
            ? cursor.kind != CXCursor_BinaryOperator ||
                  clang_getCursorType(cursor).kind == CXType_Dependent
            : (parent.kind == CXCursor_CallExpr || parent.kind == CXCursor_CXXFunctionalCastExpr ||
               parent.kind == CXCursor_CXXStaticCastExpr ||
               parent.kind == CXCursor_CStyleCastExpr) &&
                  cursor.kind == CXCursor_FloatingLiteral;
    if (makes_one && has_real_literal(search->arena, cursor))
        search->found = parameter_name(search->arena, type);
    return search->found ? CXChildVisit_Break : CXChildVisit_Recurse;
}

const char *find_real_parameter(Arena *arena, CXCursor body)
{
    Search search = {arena};
    clang_visitChildren(body, visit, &search);
    return search.found;
}

bool is_real_parameter(const Lowering *lowering, CXType type)
{
    return lowering->real_parameter &&
           same_string(parameter_name(lowering->arena, type), lowering->real_parameter);
}

// Whether the operands are all numbers, and one has the parameter's type.
static bool are_numbers(const Node *node)
{
    bool has_parameter = false;
    ARRAY_EACH (operand, &node->operands) {
        const Type *type = &(*operand)->type;
        if ((type->kind != TYPE_REAL && type->kind != TYPE_INTEGER) || type->is_complex)
            return false;
        has_parameter |= type->kind == TYPE_REAL && !type->size;
    }
    return has_parameter;
}

void infer_real_type(Node *node)
{
    const Type real = {TYPE_REAL}, truth = {TYPE_INTEGER, 1};
    const Node *const *parts = node->operands.items;
    if (node->type.kind != TYPE_UNKNOWN)
        return;
    if (node->kind == NODE_IF) {
        if (parts[2] && parts[1]->type.kind == TYPE_REAL && parts[2]->type.kind == TYPE_REAL)
            node->type = real;
    } else if (are_numbers(node)) {
        node->type = node->kind == NODE_ASSIGN                ? parts[0]->type
                     : word_in(node->name, "+ - * /")         ? real
                     : word_in(node->name, "< <= > >= == !=") ? truth
                                                              : node->type;
    }
}

// The name's candidates, or the null cursor.
static CXCursor overloads_of(Arena *arena, CXCursor call)
{
    Cursors parts = cursor_children(arena, call);
    ARRAY_EACH (part, &parts)
        if (part->kind == CXCursor_DeclRefExpr &&
            cursor_has_child(*part, CXCursor_OverloadedDeclRef))
            return cursor_child(*part, CXCursor_OverloadedDeclRef);
    return clang_getNullCursor();
}

// The one parameter of which a function template's result and all its arguments are, or NULL.
static const char *only_parameter(Arena *arena, CXCursor function, size_t arguments)
{
    const char *name = parameter_name(arena, clang_getCursorResultType(function));
    Cursors parts = cursor_children(arena, function);
    ARRAY_KEEP(part, &parts, part->kind == CXCursor_ParmDecl);
    ARRAY_EACH (part, &parts)
        if (!same_string(parameter_name(arena, clang_getCursorType(*part)), name))
            return NULL;
    return parts.count == arguments ? name : NULL;
}

// Numbers have only the built-in operators.
static void become_operator(Arena *arena, Node *node, const char *sign)
{
    bool assigns = word_in(sign, "+= -= *= /=");
    if (!assigns && !word_in(sign, "+ - * / < <= > >= == !="))
        return;
    node->kind = assigns ? NODE_ASSIGN : node->operands.count == 1 ? NODE_UNARY : NODE_BINARY;
    node->name = assigns ? arena_strndup(arena, sign, 1) : sign;
    node->callee = NULL;
    infer_real_type(node);
}

static const Callee *resolve(Lowering *lowering, CXCursor overloads, const Node *call)
{
    unsigned count = clang_getNumOverloadedDecls(overloads);
    bool is_system = count;
    for (unsigned i = 0; i < count; i++)
        is_system &= clang_Location_isInSystemHeader(
                         clang_getCursorLocation(clang_getOverloadedDecl(overloads, i))) != 0;
    if (is_system)
        return lower_math_callee(lowering->arena, cursor_name(lowering->arena, overloads));
    CXCursor function = clang_getOverloadedDecl(overloads, 0);
    const char *parameter = count == 1 && function.kind == CXCursor_FunctionTemplate
                                ? only_parameter(lowering->arena, function, call->operands.count)
                                : NULL;
    return parameter ? lower_template_callee(lowering, function, parameter) : NULL;
}

const Node *resolve_real_call(Lowering *lowering, CXCursor cursor, Node *call)
{
    Arena *arena = lowering->arena;
    CXCursor overloads = overloads_of(arena, cursor);
    if (clang_Cursor_isNull(overloads) || !are_numbers(call))
        return call;
    const char *name = cursor_name(arena, overloads);
    if (starts_with(name, "operator") && !is_identifier_byte(name[strlen("operator")])) {
        become_operator(arena, call, name + strlen("operator"));
        return call;
    }
    const Callee *callee = resolve(lowering, overloads, call);
    if (callee) {
        call->callee = callee;
        call->type = (Type){TYPE_REAL};
    }
    return call;
}
