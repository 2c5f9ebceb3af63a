// Whether sampled instructions are vector instructions, on x86-64 and AArch64.
#include "analysis.h"
#include "recordings.h"

#include "binary/instruction_kind.h"

#include <string.h>

static void check_kinds(InstructionKind (*kind_of)(const char *), InstructionKind kind,
                        const char *const *texts)
{
    for (; *texts; texts++)
        if (kind_of(*texts) != kind)
            test_fail("'%s' is of kind %d, not %d", *texts, kind_of(*texts), kind);
}

TEST(x86_instructions_are_told_apart)
{
    InstructionKind (*of)(const char *) = x86_instruction_kind;
    check_kinds(of, INSTRUCTION_PACKED_ARITHMETIC,
                WORDS("\tmulpd\t%xmm1, %xmm0", "\tvfmadd231ps\t(%rax), %zmm1, %zmm0",
                      "\tvpaddd\t%ymm1, %ymm1, %ymm0"));
    check_kinds(of, INSTRUCTION_SCALAR_ARITHMETIC,
                WORDS("\tdivsd\t%xmm1, %xmm0", "\tvfnmadd132sd\t%xmm2, %xmm1, %xmm0",
                      "\tucomisd\t%xmm1, %xmm0", "\tfmulp\t%st, %st(1)"));
    check_kinds(of, INSTRUCTION_PACKED_MOVE, WORDS("\tvmovupd\t%ymm0, (%rdi,%rax)"));
    check_kinds(of, INSTRUCTION_SCALAR_MOVE, WORDS("\tmovsd\t8(%rdi), %xmm0"));
    check_kinds(of, INSTRUCTION_BRANCH, WORDS("\tjne\t-24", "\tretq"));
    check_kinds(of, INSTRUCTION_OTHER,
                WORDS("\txorpd\t%xmm1, %xmm0", "\tmovapd\t%xmm1, %xmm0", "\taddq\t$8, %rax",
                      "\tmovq\t(%rax), %rcx", "\tcallq\t64", ""));
}

TEST(arm_instructions_are_told_apart)
{
    InstructionKind (*of)(const char *) = arm_instruction_kind;
    check_kinds(of, INSTRUCTION_PACKED_ARITHMETIC,
                WORDS("\tfmla\tv0.2d, v1.2d, v2.2d", "\tfmul\tz0.d, p0/m, z0.d, z1.d",
                      "\tadd\tv0.4s, v0.4s, v1.4s"));
    check_kinds(of, INSTRUCTION_SCALAR_ARITHMETIC,
                WORDS("\tfmadd\td0, d1, d2, d0", "\tfadda\td0, p0, d0, z1.d"));
    check_kinds(of, INSTRUCTION_PACKED_MOVE,
                WORDS("\tldp\tq0, q1, [x8]", "\tst1d\t{ z0.d }, p0, [x0]"));
    check_kinds(of, INSTRUCTION_SCALAR_MOVE,
                WORDS("\tldr\td0, [x1], #8", "\tld1\t{ v0.d }[1], [x0]"));
    check_kinds(of, INSTRUCTION_BRANCH, WORDS("\tb.ne\t#-24", "\tcbz\tx0, #16", "\tret"));
    check_kinds(
        of, INSTRUCTION_OTHER,
        WORDS("\tadd\tx0, x0, #8", "\tsub\tsp, sp, #16", "\tldr\tx0, [x1]", "\tbl\t#64", ""));
}

#if HAVE_DISASSEMBLER
#include "binary/image_parts.h"

// Samples every fourth byte of the function, and returns its loop's share of vector arithmetic.
static double packed_percent(const char *target, const char *processor, const char *flag)
{
    write_file("k.c", "void scale(double *restrict a, const double *restrict b)\n"
                      "{\n"
                      "    for (long i = 0; i < 4096; i++)\n"
                      "        a[i] = 3 * a[i] + b[i];\n"
                      "}\n");
    RUN("clang", target, processor, "-O2", flag, "-fno-slp-vectorize", "-g", "-nostdlib", "-shared",
        "-fuse-ld=lld", "k.c", "-o", "k.so");
    const char *fault;
    Image *image = image_find(arena, &(Module){.path = "k.so", .recorded = {time(NULL) + 1}},
                              &(Strings){0}, &fault);
    REQUIRE(image && image->segments.count == 1);
    Recording recording = recording_start(0);
    add_mapping(&recording, "k.so");
    for (uint64_t at = 0; at < image->segments.items[0].p_filesz; at += 4)
        add_samples(&recording, 1, image->segments.items[0].p_offset + at, 1, NULL);
    write_recording("perf.data", &recording);
    const Hotspots *hotspots = ANALYSE("perf.data", "--no-hints");
    REQUIRE(hotspots->sites.count == 2);
    return hotspots->sites.items[1]->rows.items[0]->vectorization.ratio;
}

TEST(a_loop_is_as_packed_as_its_sampled_instructions)
{
    static const char *const targets[][2] = {{"--target=x86_64-linux-gnu", "-march=x86-64"},
                                             {"--target=x86_64-linux-gnu", "-march=knl"},
                                             {"--target=aarch64-linux-gnu", "-march=armv8-a"},
                                             {"--target=aarch64-linux-gnu", "-mcpu=a64fx"}};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        // SVE's loop has a scalar remainder, which gets its share of these samples too.
        double least = same_string(targets[i][1], "-mcpu=a64fx") ? 50 : 100 - 1e-6;
        REQUIRE(packed_percent(targets[i][0], targets[i][1], "-Wall") >= least);
        assert_near(packed_percent(targets[i][0], targets[i][1], "-fno-vectorize"), 0, 1e-6);
    }
}

// The hints on a loop of that length, built with gcc -O2.
static const char *hints_at_o2(const char *length)
{
    write_file("k.c", arena_printf(arena,
                                   "double a[4096], b[4096];\n"
                                   "int main(int n, char **words)\n"
                                   "{\n"
                                   "    for (int i = 0; i < %s; i++)\n"
                                   "        a[i] /= b[i];\n"
                                   "}\n",
                                   length));
    RUN("gcc", "-O2", "-g", "-fPIE", "-pie", "k.c", "-o", "app");
    Recording recording = recording_of_app();
    add_samples(&recording, 1, address_of("app", "k.c", "/= b"), 2000, NULL);
    return json_of_recording(&recording, ".");
}

TEST(a_vectorized_loop_is_no_reason_for_another_level)
{
    assert_contains(hints_at_o2("n"), "use -O3");
    const char *hints = hints_at_o2("4096");
    if (strstr(RUN("objdump", "-d", "app"), "divpd")) // from gcc 12 on
        assert_lacks(hints, "use -O3");
}
#define WITH_DISASSEMBLER                                  \
    CASE(a_loop_is_as_packed_as_its_sampled_instructions), \
        CASE(a_vectorized_loop_is_no_reason_for_another_level)
#else
#define WITH_DISASSEMBLER
#endif

RUN_TESTS(CASE(x86_instructions_are_told_apart), CASE(arm_instructions_are_told_apart),
          WITH_DISASSEMBLER)
