// A stack keeps the registers of a limited number of its samples, spread over the whole run. When
// they are too many, every other one is dropped, and from then on half as many are taken.
#include "registers.h"

enum { MOST_KEPT = 64 };
// perf's numbers: %rax to %rsp are 0 to 7, and %r8 to %r15 are 16 to 23.
enum { COUNTER = 8, R8 = 16, LOW_COUNT = 8 };
static const uint64_t NEEDED = 0xFF01FF, ARM_COUNTER = UINT64_C(1) << 32;

static bool read_registers(const Sample *sample, Registers *registers)
{
    uint64_t mask = sample->event->settings.sample_regs_user, counter = 0;
    Fields fields = sample->registers;
    if ((mask & (NEEDED | ARM_COUNTER)) != NEEDED)
        return false;
    for (unsigned number = 0; number < R8 + LOW_COUNT; number++) {
        uint64_t value = mask >> number & 1 ? take_number(&fields, 8) : 0;
        if (number == COUNTER)
            counter = value;
        else if (NEEDED >> number & 1)
            registers->values[number < R8 ? number : number - R8 + LOW_COUNT] = value;
    }
    // With precise events, the registers are those of a later instruction.
    return !fields.overrun && counter == sample->address;
}

void keep_registers(Arena *arena, const Sample *sample, KeptRegisters *kept)
{
    Registers registers;
    if (sample->in_kernel || kept->offered++ & ((UINT64_C(1) << kept->halvings) - 1) ||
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
