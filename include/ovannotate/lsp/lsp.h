// The language server.
#pragma once

#include "ovannotate/base/array.h"

// Serves standard input and output until the client leaves. `arguments` are those after "lsp".
// Returns the exit status.
int lsp_serve(const Strings *arguments);
