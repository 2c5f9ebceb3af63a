// Makes the scope of a module, procedure or type, and looks names up in it: first its own, then
// those of the modules that it uses, then its host's.
#include "scopes.h"

Scope *scope_create(Scope *host)
{
    Scope *scope = ARENA_NEW(host->program->arena, Scope);
    *scope = (Scope){host->program, host->file, .host = host, .top = host->top,
                     .has_no_implicit = host->has_no_implicit};
    memcpy(scope->implicit, host->implicit, sizeof scope->implicit);
    return scope;
}

Entity *scope_declare(Scope *scope, const char *name)
{
    Arena *arena = scope->program->arena;
    Entity *entity = TABLE_ENTRY(arena, &scope->entities, Entity, name, strlen(name));
    if (!entity->name) {
        *entity = (Entity){name, .scope = scope};
        ARRAY_PUSH(arena, &scope->in_order, entity);
    }
    return entity;
}

static Entity *declare_with(Scope *scope, Phrase name, Attribute attribute)
{
    Entity *entity = scope_declare(scope, phrase_text(scope->program->arena, name));
    entity->attributes |= attribute;
    return entity;
}

// Reads "pure real(8) function f(x, n) result(y)".
static void read_procedure_header(Scope *scope, const FortranUnit *unit)
{
    Phrase text = whole_phrase(unit->header), type = {0};
    bool is_function = false;
    while (!is_empty(text) && !(is_function = take(&text, "function")) &&
           !take(&text, "subroutine")) {
        Phrase found = take_type(&text);
        if (!is_empty(found))
            type = found;
        else if (take(&text, "elemental"))
            scope->is_elemental = true;
        else
            text.start++;
    }
    Phrase result = take_name(&text);
    Phrases dummies = phrase_split(scope->program->arena, take_brackets(&text), ",");
    ARRAY_EACH (dummy, &dummies)
        ARRAY_PUSH(scope->program->arena, &scope->dummies, declare_with(scope, *dummy, IS_DUMMY));
    while (!is_empty(text)) {
        Phrase word = take_until(&text, "("), inside = take_brackets(&text);
        result = phrase_is(word, "result") ? inside : result;
    }
    if (is_function) {
        scope->result = declare_with(scope, result, IS_RESULT);
        scope->result->type_text = type;
    }
}

static void read_declarations(Scope *scope, const FortranUnit *unit)
{
    if (unit->kind == UNIT_PROCEDURE && !starts_with(unit->header->text, "program"))
        read_procedure_header(scope, unit);
    add_units(scope, unit);
    size_t at = 0;
    while (at < unit->statements.count && read_declaration(scope, unit->statements.items[at]))
        at++;
    scope->first_executable = at;
}

static void find_submodule_host(Scope *scope)
{
    Scope *module = module_scope(scope, scope->unit->name);
    scope->host = module ? module : scope->host;
    // We do not look for a parent that is a submodule itself.
    if (!module || strchr(scope->unit->header->text, ':'))
        scope->missing = scope->unit->name;
}

// The body of a MODULE PROCEDURE takes its arguments from the module's interface.
static void read_separate_interface(Scope *scope)
{
    Scope *module = scope->host->host;
    Entity *declared = module ? table_find_string(&module->entities, scope->unit->name) : NULL;
    if (declared && declared->is_interface)
        read_declarations(scope, declared->unit);
    else
        scope->missing = scope->unit->name;
}

Scope *unit_scope(Scope *host, const FortranUnit *unit)
{
    Program *program = host->program;
    void **slot = table_slot(program->arena, &host->inner, &unit, sizeof unit);
    if (*slot)
        return *slot;
    Scope *scope = *slot = scope_create(host);
    scope->unit = unit;
    if (starts_with(unit->header->text, "submodule("))
        find_submodule_host(scope);
    if (starts_with(unit->header->text, "moduleprocedure") && unit->kind == UNIT_PROCEDURE)
        read_separate_interface(scope);
    read_declarations(scope, unit);
    return scope;
}

Scope *entity_scope(Entity *entity)
{
    if (!entity->inner)
        entity->inner = unit_scope(entity->scope, entity->unit);
    return entity->inner;
}

bool is_public(const Scope *module, const char *name)
{
    const char *access = table_find_string(&module->access, name);
    return access ? !same_string(access, "private") : !module->is_private;
}

// One look-up through modules, each of which is asked once.
typedef struct {
    bool wants_type;
    size_t number;
    const char *missing; // the first module or file that it could not look into
    const char *doubled; // the first such module that the tree has twice: the likelier cause
} Search;

static Entity *search_scope(Search *search, Scope *scope, const char *name);

static Entity *search_module(Search *search, Scope *user, ModuleUse *use, const char *name)
{
    const char *renamed = table_find_string(&use->renames, name);
    if (!renamed && (use->has_only || table_find_string(&use->hidden, name)))
        return NULL;
    if (!use->is_resolved) {
        use->is_resolved = true;
        use->scope = module_scope(user, use->module);
    }
    name = renamed ? renamed : name;
    if (!use->scope && is_known_library(use->module) && renamed && library_kind(name))
        return scope_declare(scope_create(user), name);
    if (!use->scope) {
        Entity *agreed = search->wants_type || is_known_library(use->module)
                             ? NULL
                             : variable_of_all_copies(user, use->module, name);
        if (agreed)
            return agreed;
        if (!search->missing && (renamed || !is_known_library(use->module)))
            search->missing = use->module;
        if (!search->doubled && !is_known_library(use->module) &&
            is_module_of_tree(user->program, use->module))
            search->doubled = use->module;
        return NULL;
    }
    return is_public(use->scope, name) ? search_scope(search, use->scope, name) : NULL;
}

static Entity *search_scope(Search *search, Scope *scope, const char *name)
{
    Program *program = scope->program;
    Entity *found = table_find_string(search->wants_type ? &scope->types : &scope->entities, name);
    if (found || (scope->last_search == search->number && same_string(scope->last_name, name)))
        return found;
    scope->last_search = search->number;
    scope->last_name = name;
    search->missing = search->missing ? search->missing : scope->missing;
    if (program->depth >= MOST_WAITING) {
        search->missing = "a module";
        return NULL;
    }
    program->depth++;
    for (size_t i = 0; i < scope->uses.count && !found; i++)
        found = search_module(search, scope, &scope->uses.items[i], name);
    program->depth--;
    return found;
}

// The file's scope is left out: its procedures are external, and their names are not reserved.
static Entity *search_hosts(Search *search, Scope *scope, const char *name)
{
    search->number = ++scope->program->search;
    Entity *found = NULL;
    for (unsigned depth = 0; scope->host && !found && depth < MOST_WAITING * 10; depth++) {
        found = search_scope(search, scope, name);
        scope = scope->host;
    }
    return found;
}

Entity *scope_find(Scope *scope, const char *name)
{
    return search_hosts(&(Search){0}, scope, name);
}

Entity *scope_find_type(Scope *scope, const char *name)
{
    return search_hosts(&(Search){.wants_type = true}, scope, name);
}

const char *scope_missing(Scope *scope, const char *name)
{
    Search search = {0};
    search_hosts(&search, scope, name);
    return search.doubled ? search.doubled : search.missing;
}

// The type that this one extends, or NULL.
static Entity *parent_type(Scope *type)
{
    const char *extends = strstr(type->unit->header->text, "extends(");
    if (!extends)
        return NULL;
    extends += strlen("extends(");
    return scope_find_type(type->host,
                           arena_strndup(type->program->arena, extends, name_length(extends)));
}

Entity *find_component(Scope *type, const char *name)
{
    for (unsigned depth = 0; depth < MOST_WAITING; depth++) {
        Entity *found = table_find_string(&type->entities, name);
        Entity *parent = found ? NULL : parent_type(type);
        if (!parent)
            return found;
        type = entity_scope(parent);
    }
    return NULL;
}

Phrase implicit_type(const Scope *scope, const char *name)
{
    static const uint32_t nothing[sizeof "integer"];
    static const Statement integer = {"integer", nothing, nothing, sizeof "integer" - 1},
                           real = {"real", nothing, nothing, sizeof "real" - 1};
    if (!name_length(name))
        return (Phrase){0};
    Phrase declared = scope->implicit[*name - 'a'];
    if (!is_empty(declared) || scope->has_no_implicit)
        return declared;
    return whole_phrase(*name >= 'i' && *name <= 'n' ? &integer : &real);
}
