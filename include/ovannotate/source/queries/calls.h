// Who calls whom. Calls are matched to functions by their unqualified names alone, so a call counts
// for every overload, and for the methods of that name in every class.
#pragma once

#include "ovannotate/base/table.h"
#include "ovannotate/source/outline.h"

// The functions of the files that were added so far. Start one with `{context, tree}`.
typedef struct {
    Context *context;
    Tree *tree;
    Table files;     // those that were added
    Table functions; // from a name to its definitions
    Table reach;     // from a construct to the names that it leads to; filled on first use
} CallGraph;

// Outlines the files that are new to the graph, and adds their functions.
void call_graph_add(CallGraph *graph, const SourceFiles *files);
// Adds the files of the tree that may define any of these names.
void call_graph_add_definitions(CallGraph *graph, const Strings *identifiers);
// All definitions of that name. A Fortran main program is also found as "main program".
Constructs functions_named(const CallGraph *graph, const char *name);
// Whether running `caller`, which may be any construct, can run the function `callee`: directly, or
// through functions in the graph. Operators, constructors and destructors always count as reached,
// because they are called without being named.
bool leads_to(CallGraph *graph, const Construct *caller, const Construct *callee);

// How many direct calls to `callee` stand on the construct's lines. Unless `last` is NULL, it
// receives the last of them.
size_t count_calls_to(const Construct *construct, const Construct *callee, const Call **last);
// Whether the loop's body has something that is certainly a call, and no array element or macro.
bool loop_has_call(const Construct *loop);
// The last name of a scope: "Grid" for "sim::Grid".
const char *scope_last_name(const char *scope);
