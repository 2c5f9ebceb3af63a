// Reads a Fortran procedure's symbol. The procedure relax of the module grid is
//
//     __grid_MOD_relax   for gfortran
//     grid_mp_relax_     for Intel
//     _QMgridPrelax      for flang
#include "symbol_parts.h"

#include "ovannotate/base/text.h"

#include <ctype.h>
#include <string.h>

static void set_procedure(Arena *arena, const char *scope, size_t scope_length, const char *name,
                          Symbol *symbol)
{
    symbol->fortran = true;
    // Of module.submodule, the outline knows the module.
    const char *dot = memchr(scope, '.', scope_length);
    symbol->scope = arena_strndup(arena, scope, dot ? (size_t)(dot - scope) : scope_length);
    symbol->name = name;
}

// flang: _QMmoduleFhostPname. Names are lower case, and a capital tags each.
static bool read_flang(Arena *arena, const char *tagged, Symbol *symbol)
{
    const char *name = strrchr(tagged, 'P');
    if (!name || !strchr("MFP", *tagged))
        return false;
    size_t module_length = 0;
    while (*tagged == 'M' && !isupper((unsigned char)tagged[1 + module_length]))
        module_length++;
    set_procedure(arena, tagged + 1, module_length, name + 1, symbol);
    return true;
}

// Intel: module_mp_name_, and host_IP_name_ for a contained procedure.
static bool read_intel(Arena *arena, const char *text, Symbol *symbol)
{
    const char *module_end = strstr(text, "_mp_"), *host_end = strstr(text, "_IP_");
    const char *separator = host_end ? host_end : module_end;
    if (!separator || !ends_with(separator + strlen("_mp_"), "_"))
        return false;
    const char *name = separator + strlen("_mp_");
    set_procedure(arena, text, module_end ? (size_t)(module_end - text) : 0,
                  arena_strndup(arena, name, strlen(name) - 1), symbol);
    return true;
}

bool symbol_read_fortran(Arena *arena, const char *name, Symbol *symbol)
{
    if (same_string(name, "MAIN__") || same_string(name, "MAIN_") || same_string(name, "_QQmain")) {
        symbol->is_program = true;
        set_procedure(arena, "", 0, "main program", symbol);
        return true;
    }
    const char *gfortran = strstr(name, "_MOD_");
    if (starts_with(name, "__") && gfortran && gfortran >= name + 2) {
        set_procedure(arena, name + 2, (size_t)(gfortran - name - 2), gfortran + strlen("_MOD_"),
                      symbol);
        return true;
    }
    return starts_with(name, "_Q") ? read_flang(arena, name + 2, symbol)
                                   : read_intel(arena, name, symbol);
}
