// How the profiled program was built. Three sources can tell, and each may be absent:
//
//   - the report's "Compilation Options" of a function, called `reported` below. They are often cut
//     off, and gcc records no -D or -I flags in them;
//   - compile_commands.json, named by -p or found in the source tree;
//   - the flags after -- on our command line.
//
// The stages ask here, and read no compiler flags themselves. Answers are cached, so call these
// functions from one thread.
#pragma once

#include "ovannotate/base/table.h"
#include "ovannotate/source/tree.h"
#include "ovannotate/toolchain/build.h"

// What the user says about the build.
typedef struct {
    const char *folder; // -p, or NULL
    Strings flags;      // those after --
} BuildOptions;

typedef struct Toolchain Toolchain;

// NULL, with an error in the context, when the database that -p names cannot be read.
Toolchain *toolchain_open(Context *context, const BuildOptions *options, const Tree *tree);

// The build as the report alone describes it.
const Build *toolchain_reported(Toolchain *toolchain, const char *reported);
// The same, but the other two sources fill in when the report's options are cut off or absent.
Build toolchain_build(Toolchain *toolchain, const char *reported, const SourceFile *file);

// What -D and -U certainly made of macros when the file was compiled, as KnownMacros.values: the
// last flag for a name wins. Of databases only that of -p counts, and only the file's own command.
// The table is new, and lives in `arena`.
Table toolchain_macros(Toolchain *toolchain, Arena *arena, const char *reported,
                       const SourceFile *file);

// A command line on which libclang reads a C or C++ file as its compiler did.
typedef struct {
    Strings words;
    Strings include_folders;
    bool knows_macros; // the words have all of the build's -D flags
    bool is_cxx;
    bool has_own_command; // the database compiles this very file, and once
} ParseFlags;

ParseFlags toolchain_parse_flags(Toolchain *toolchain, const char *reported,
                                 const SourceFile *file);
// Whether they come from the file's own command, and have all its macros.
bool flags_are_as_built(const ParseFlags *flags);
// Whether the database compiles this very file, and once.
bool toolchain_compiles(Toolchain *toolchain, const SourceFile *file);
// Whether -p was given.
bool toolchain_has_build_folder(const Toolchain *toolchain);
// Whether any flag follows `--`.
bool toolchain_has_given_flags(const Toolchain *toolchain);
