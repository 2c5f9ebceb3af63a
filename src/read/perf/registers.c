// A stack keeps the registers of a limited number of its samples, spread over the whole run. When
// they are too many, every other one is dropped, and from then on half as many are taken.
#include "registers.h"

enum { MOST_KEPT = 64 };
// perf numbers %rax to %rsp from 0, the instruction pointer next, and %r8 to %r15 from 16.
enum { PERF_INSTRUCTION_POINTER = 8, PERF_R8 = 16, PERF_END = 24 };
static const uint64_t NEEDED = 0x1FF | 0xFF << PERF_R8;
// AArch64 has all of those numbers too, and this one for its instruction pointer.
static const uint64_t ONLY_OF_ARM = UINT64_C(1) << 32;

static bool read_registers(const Sample *sample, Registers *registers)
{
    uint64_t mask = sample->event->settings.sample_regs_user, instruction = 0;
    Fields fields = sample->registers;
    if ((mask & (NEEDED | ONLY_OF_ARM)) != NEEDED)
        return false;
    for (unsigned number = 0; number < PERF_END; number++) {
        uint64_t value = mask >> number & 1 ? take_number(&fields, 8) : 0;
        if (number == PERF_INSTRUCTION_POINTER)
            instruction = value;
        else if (NEEDED >> number & 1)
            registers->values[number < PERF_R8 ? number : number - PERF_R8 + R8] = value;
    }
    // With precise events, the registers are those of a later instruction.
    return !fields.overrun && instruction == sample->address;
}

void keep_registers(Arena *arena, const Sample *sample, KeptRegisters *kept)
{
    Registers registers;
    kept->process = kept->offered ? kept->process : sample->process;
    if (sample->in_kernel || sample->process != kept->process ||
        kept->offered++ & ((UINT64_C(1) << kept->halvings) - 1) ||
        !read_registers(sample, &registers))
        return;
    if (kept->all.count == MOST_KEPT) {
        kept->all.count /= 2;
        for (size_t i = 1; i < kept->all.count; i++)
            kept->all.items[i] = kept->all.items[2 * i];
        kept->halvings++;
    }
    ARRAY_PUSH(arena, &kept->all, registers);
}
