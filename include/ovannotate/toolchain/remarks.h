// What compilers say about the loops that they try to vectorize.
#pragma once

#include "ovannotate/base/context.h"
#include "ovannotate/base/files.h"
#include "ovannotate/toolchain/build.h"

typedef enum { REMARK_VECTORIZED, REMARK_FAILED, REMARK_REASON } RemarkKind;

typedef struct {
    RemarkKind kind;
    Compiler compiler;
    const char *path;                  // as the compiler spelled it
    unsigned line, column;             // somewhere in the loop; the column may be 0
    unsigned cause_line, cause_column; // of a reason that lies in the same file, else 0
    const char *text;                  // on one line: the reason, or "with 32-byte vectors"
} Remark;
typedef ARRAY(Remark) Remarks;

// Appends the remarks in a compiler's output or a build log, and ignores all other lines.
void remarks_parse_text(Arena *arena, Bytes content, Remarks *remarks);
// The same for an optimization record. The first record that is not YAML sets `problem`, and
// is left out. False when all are.
bool remarks_parse_yaml(Arena *arena, Bytes content, Remarks *remarks, Problem *problem);
// Fills in the kind and text from one of clang's messages. False when it is no verdict or reason.
bool remark_from_clang(Arena *arena, const char *message, Remark *remark);
