#include "locals.h"

#include "ovannotate/base/words.h"
#include "safety/nodes.h"
#include "type_macro.h"

enum { LONGEST_STEM = 24 };

static const char *folded(const Draft *draft, const char *name, size_t length)
{
    return source_is_fortran(draft->file) ? lower_case_copy(draft->arena, name, length)
                                          : arena_strndup(draft->arena, name, length);
}

// Lists the names in the file, but for fields, which do not collide with a variable.
static void list_names(Draft *draft)
{
    const SourceFile *file = draft->file;
    ARRAY_EACH (token, &file->outline->tokens) {
        bool is_field = token > file->outline->tokens.items &&
                        token_in(file, token - 1, source_is_fortran(file) ? "%" : ". ->");
        if ((token->kind == TOKEN_IDENTIFIER || token->kind == TOKEN_KEYWORD) && !is_field)
            *table_slot_string(draft->arena, &draft->manuscript->names,
                               folded(draft, token_text(file, token).bytes, token->length)) = token;
    }
}

static const char *key_in_function(const Draft *draft, const char *name)
{
    const Construct *function = construct_enclosing(draft->source->loop, CONSTRUCT_FUNCTION);
    return arena_printf(draft->arena, "%zu %s", function ? function->index : 0, name);
}

// A header's macro may use a name that the file does not spell.
static bool is_used_by_macro(const Draft *draft, const char *name)
{
    const LoopSyntax *syntax = &draft->source->syntax;
    Nodes nodes = nodes_of(draft->arena, syntax->function ? syntax->function : syntax->loop);
    ARRAY_EACH (node, &nodes)
        if (((*node)->variable && same_string((*node)->variable->name, name)) ||
            ((*node)->callee && same_string((*node)->callee->name, name)))
            return true;
    return false;
}

bool name_is_free(Draft *draft, const char *name)
{
    const Table *names = &draft->manuscript->names;
    if (!names->entries)
        list_names(draft);
    name = folded(draft, name, strlen(name));
    return !table_find_string(names, name) &&
           !table_find_string(names, key_in_function(draft, name)) &&
           !is_used_by_macro(draft, name);
}

const char *name_take(Draft *draft, const char *name)
{
    const char *stem = arena_printf(draft->arena, "%.*s", LONGEST_STEM, name), *taken = stem;
    const char *gap = is_digit(stem[strlen(stem) - 1]) ? "_" : "";
    for (unsigned number = 2; !name_is_free(draft, taken); number++)
        taken = arena_printf(draft->arena, "%s%s%u", stem, gap, number);
    *table_slot_string(draft->arena, &draft->manuscript->names, key_in_function(draft, taken)) =
        draft->manuscript;
    return taken;
}

const char *name_in(const Node *node)
{
    if (node->kind == NODE_VARIABLE)
        return node->variable->name;
    if (node->kind == NODE_MEMBER)
        return node->name;
    bool has_base = node->kind == NODE_SUBSCRIPT || node->kind == NODE_UNARY ||
                    (node->kind == NODE_CALL && node->callee->has_object);
    return has_base ? name_in(node->operands.items[0]) : NULL;
}

// A library's own name for a type, such as std::vector<double>::value_type, gives way to the plain
// one.
static const char *c_type(Type type)
{
    if (!type.name || (!strpbrk(type.name, "<(") && !strstr(type.name, "_type")))
        return type.name;
    if (type.kind == TYPE_REAL)
        return type.is_complex  ? NULL
               : type.size == 4 ? "float"
               : type.size == 8 ? "double"
                                : "long double";
    if (type.size == 8)
        return type.is_unsigned ? "size_t" : "long";
    return type.size != 4 ? NULL : type.is_unsigned ? "unsigned" : "int";
}

const char *local_type(const Draft *draft, const Node *node, const char *text)
{
    if (!source_is_fortran(draft->file)) {
        const char *macro = type_macro_of(draft, node);
        return macro ? macro : c_type(node->type);
    }
    if (node->type.kind != TYPE_REAL && node->type.kind != TYPE_INTEGER)
        return NULL;
    const Node *array = node;
    while (array->kind == NODE_SUBSCRIPT)
        array = array->operands.items[0];
    const char *type = node->type.is_complex          ? "complex(kind"
                       : node->type.kind == TYPE_REAL ? "real(kind"
                                                      : "integer(kind";
    return arena_printf(draft->arena, "%s(%s))", draft_words(draft, type),
                        array->kind == NODE_VARIABLE ? draft_name_of(draft, array->variable)
                                                     : text);
}

const char *statement_line(const Draft *draft, const Subject *subject, const char *condition,
                           const char *statement)
{
    Arena *arena = draft->arena;
    unsigned indent = draft_indent_of(draft, subject->loop->range.start.line);
    if (!condition)
        return draft_indented(draft, indent, statement);
    const char *test = arena_printf(arena, "%s (%s)", draft_words(draft, "if"), condition);
    if (source_is_fortran(draft->file))
        return draft_indented(draft, indent, arena_printf(arena, "%s %s", test, statement));
    return arena_printf(arena, "%s\n%s", draft_indented(draft, indent, test),
                        draft_indented(draft, indent + draft->style->step, statement));
}

static const char *c_declaration(Arena *arena, const Local *local, bool is_constant)
{
    const char *value = local->condition
                            ? arena_printf(arena, "%s ? %s : 0", local->condition, local->value)
                            : local->value;
    return arena_printf(arena, "%s%s %s = %s;", is_constant ? "const " : "", local->type,
                        local->name, value);
}

static void add_line(Draft *draft, const Subject *subject, const char *condition, const char *text)
{
    draft_insert_before(draft, subject->first_line,
                        statement_line(draft, subject, condition, text));
}

bool locals_declare(Draft *draft, const Subject *subject, const Locals *locals, bool are_constant)
{
    Arena *arena = draft->arena;
    bool is_fortran = source_is_fortran(draft->file);
    if (!draft_open_scope(draft, subject))
        return false;
    ARRAY_EACH (local, locals) {
        if (!local->type)
            return false;
        add_line(draft, subject, NULL,
                 is_fortran ? arena_printf(arena, "%s :: %s", local->type, local->name)
                            : c_declaration(arena, local, are_constant));
    }
    // A value in a Fortran declaration would only be set on the first call.
    ARRAY_EACH (local, locals)
        if (is_fortran)
            add_line(draft, subject, local->condition,
                     arena_printf(arena, "%s = %s", local->name, local->value));
    return true;
}
