// Shuffles, conversions and logic are left out on both sides, since scalar code uses their packed
// forms too: it negates a number with xorpd.
#include "instruction_kind.h"

#include "ovannotate/base/words.h"

// Whether the name starts with one of the words of the list.
static bool starts_like(const char *name, size_t length, const char *list)
{
    for (size_t prefix; (prefix = word_length(list)); list = skip_blanks(list + prefix))
        if (*list == *name && prefix <= length && memcmp(list, name, prefix) == 0)
            return true;
    return false;
}

static bool ends_like(const char *name, size_t length, const char *list)
{
    return length > 2 && word_in_list(name + length - 2, 2, list);
}

static InstructionKind x86_move_kind(const char *name, size_t length)
{
    if (!strchr(name, '(') || !strstr(name, "mm"))
        return INSTRUCTION_OTHER;
    if (word_in_list(name, length, "movss movsd movsh movd movq"))
        return INSTRUCTION_SCALAR_MOVE;
    return starts_like(name, length,
                       "movap movup movdq movnt maskmov gather pgather scatter pscatter")
               ? INSTRUCTION_PACKED_MOVE
               : INSTRUCTION_OTHER;
}

InstructionKind x86_instruction_kind(const char *text)
{
    const char *name = skip_blanks(text);
    name += *name == 'v';
    size_t length = word_length(name);
    if (starts_like(name, length, "j ret"))
        return INSTRUCTION_BRANCH;
    if (starts_like(name, length, "padd psub pmul pmadd pmin pmax pabs pavg psad pdp"))
        return INSTRUCTION_PACKED_ARITHMETIC;
    if (starts_like(name, length,
                    "add sub mul div sqrt min max fm fnm rcp rsqrt round rndscale cmp "
                    "comi ucomi") &&
        ends_like(name, length, "ps pd ph ss sd sh") && strstr(name, "mm"))
        return name[length - 2] == 'p' ? INSTRUCTION_PACKED_ARITHMETIC
                                       : INSTRUCTION_SCALAR_ARITHMETIC;
    if (starts_like(name, length, "fadd fsub fmul fdiv fsqrt"))
        return INSTRUCTION_SCALAR_ARITHMETIC;
    return x86_move_kind(name, length);
}

// The letter of the first operand's register: 'v' for "v0.2d" and "{ v0.2d }", 'd' for "d3".
static char first_register(const char *operands)
{
    const char *first = operands + strspn(operands, " \t{");
    return *first && is_digit(first[1]) ? *first : '\0';
}

InstructionKind arm_instruction_kind(const char *text)
{
    const char *name = skip_blanks(text);
    size_t length = word_length(name);
    if (word_in_list(name, length, "b br ret cbz cbnz tbz tbnz"))
        return INSTRUCTION_BRANCH;
    char letter = first_register(name + length);
    bool packed = is_one_of(letter, "vzqp"), scalar = is_one_of(letter, "dsh");
    if (starts_like(name, length, "ld st")) {
        bool one_lane = strstr(name, "}[") || starts_with(name, "ld1r");
        return scalar || one_lane ? INSTRUCTION_SCALAR_MOVE
               : packed           ? INSTRUCTION_PACKED_MOVE
                                  : INSTRUCTION_OTHER;
    }
    if (!starts_like(name, length,
                     "fadd fsub fmul fdiv fsqrt fmin fmax fml fma fms fnm frecp frsqrt frint fcm "
                     "fabd add sub mul ml mad smin smax umin umax smul umul sml uml sdot udot"))
        return INSTRUCTION_OTHER;
    return packed   ? INSTRUCTION_PACKED_ARITHMETIC
           : scalar ? INSTRUCTION_SCALAR_ARITHMETIC
                    : INSTRUCTION_OTHER;
}
