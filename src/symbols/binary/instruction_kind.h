// Tells what an instruction does from its text, as LLVM's disassembler prints it.
#pragma once

#include <stdbool.h>

typedef enum {
    INSTRUCTION_OTHER,
    INSTRUCTION_BRANCH, // a call is none, as the next instruction runs after it
    INSTRUCTION_PACKED_ARITHMETIC,
    INSTRUCTION_SCALAR_ARITHMETIC, // of floating-point numbers
    INSTRUCTION_PACKED_MOVE,       // to or from memory
    INSTRUCTION_SCALAR_MOVE,
    INSTRUCTION_KINDS,
} InstructionKind;

// "vaddpd %ymm0, %ymm1, %ymm2"
InstructionKind x86_instruction_kind(const char *text);
// "fadd v0.2d, v1.2d, v2.2d"
InstructionKind arm_instruction_kind(const char *text);
