// binary.h on binaries that the installed compilers make.
#include "support.h"

#include "ovannotate/read/read.h"

#include "ovannotate/base/files.h"
#include "ovannotate/symbols/binary.h"

#include <stdlib.h>
#include <string.h>

#define HEADER "Name\tModule\tCoverage run_0 (%)\tCompilation Options\n"
// Nothing here is run, so the OpenMP runtime need not be installed.
#define UNRESOLVED "-Wl,--unresolved-symbols=ignore-all"

static const char *kernel(const char *name, const char *padding)
{
    return arena_printf(arena,
                        "%s"
                        "static __attribute__((noinline)) double weight(int i)\n"
                        "{\n"
                        "    return 1.0 / i;\n"
                        "}\n"
                        "void %s(int n, double *x)\n"
                        "{\n"
                        "#pragma omp parallel for\n"
                        "    for (int i = 0; i < n; i++)\n"
                        "        x[i] += weight(i);\n"
                        "}\n",
                        padding, name);
}

// Regions stand at a.c:7 and b.c:9, and two static functions share the name `weight`.
static void write_program(void)
{
    write_file("src/a.c", kernel("first", ""));
    write_file("src/b.c", kernel("second", "\n\n"));
    write_file("src/main.c", "int main(void) { return 0; }\n");
}

static void build_with(const char *compiler, const char *debug, const char *link, const char *name)
{
    RUN(compiler, "-O2", debug, "-fPIC", "-fopenmp", "-c", "src/a.c", "src/b.c", "src/main.c");
    RUN(compiler, link, UNRESOLVED, "a.o", "b.o", "main.o", "-o", name);
}

static void build(void)
{
    write_program();
    build_with("gcc", "-g", "-pie", "exec");
}

// Of the first symbol with that name.
static unsigned long address_of(const char *name)
{
    const char *table = RUN("nm", "--numeric-sort", "exec");
    const char *line = strstr(table, arena_printf(arena, " %s\n", name));
    REQUIRE(line);
    while (line > table && line[-1] != '\n')
        line--;
    return strtoul(line, NULL, 16);
}

// Each row's "file:line", or "-".
static const char *places_in_report(const char *path, const char *report)
{
    write_file("report.txt", report);
    Strings reports = strings_of(WORDS("report.txt")), answers = {0};
    const Profile *profile = profile_read(context, &reports);
    context->warnings.count = 0;
    const Binary *binary = binary_open(context, path);
    if (!profile || !binary)
        test_fail("%s", context->error.cause);
    const BinaryPlace *found = binary_place_rows(context, binary, profile);
    for (size_t i = 0; i < profile->rows.count; i++) {
        REQUIRE(!found[i].path || (found[i].path[0] == '/' && is_regular_file(found[i].path)));
        ARRAY_PUSH(arena, &answers,
                   found[i].path
                       ? arena_printf(arena, "%s:%u", path_base_name(found[i].path), found[i].line)
                       : "-");
    }
    return join_strings(arena, &answers, " ");
}

static const char *places(const char *const *names)
{
    Text report = {.arena = arena};
    text_add(&report, HEADER);
    for (; *names; names++)
        text_addf(&report, "%s\t%s\t1\t\n", *names, strstr(*names, "Loop ") ? "" : "exec");
    return places_in_report("exec", text_string(&report));
}
#define PLACES(...) places(WORDS(__VA_ARGS__))

static void assert_refused(const char *answers, const char *cause)
{
    assert_lacks(answers, ":");
    assert_contains(warnings_text(), "not the profiled binary");
    assert_contains(warnings_text(), cause);
}

TEST(reads_each_dwarf_version_with_and_without_pie)
{
    write_program();
    const char *const *compilers = WORDS("gcc", "clang");
    const char *const *formats = WORDS("-gdwarf-4", "-gdwarf-5");
    for (int i = 0; i < 8; i++) {
        build_with(compilers[i & 1], formats[i >> 1 & 1], i >> 2 ? "-pie" : "-no-pie", "exec");
        const char *table = RUN("nm", "exec");
        const char *region = strstr(table, "second._omp_fn.0")      ? "►second._omp_fn.0"
                             : strstr(table, "second.omp_outlined") ? "►second.omp_outlined"
                                                                    : "►.omp_outlined.";
        assert_string_equal(PLACES("○first", region, "○Loop 1 - b.c:11-11 - exec"),
                            "a.c:5 b.c:9 -");
        assert_string_equal(warnings_text(), "");
    }
}

TEST(reads_split_compressed_and_separate_debug_information)
{
    write_program();
    RUN("gcc", "-O2", "-g", "-gsplit-dwarf", "-fopenmp", "src/a.c", "src/main.c", "-o", "exec");
    assert_string_equal(PLACES("○first._omp_fn.0"), "a.c:7");
    build();
    RUN("objcopy", "--only-keep-debug", "--compress-debug-sections", "exec");
    assert_string_equal(PLACES("○first._omp_fn.0", "○second"), "a.c:7 b.c:7");
}

TEST(a_debug_file_may_be_named_by_its_build_id)
{
    const char *report = HEADER "○first\texec\t1\t\n"
                                "○memcpy\tlibc.so.6\t1\t\n";
    build();
    RUN("objcopy", "--only-keep-debug", "exec", "9f3c.debug");
    assert_string_equal(places_in_report("9f3c.debug", report), "a.c:5 -");
    build_with("gcc", "-g", "-shared", "libkernels.so");
    RUN("objcopy", "--only-keep-debug", "libkernels.so", "9f3c.debug");
    assert_string_equal(places_in_report("9f3c.debug", HEADER "○solve\texec\t1\t\n"
                                                              "○second\tlibkernels.so\t1\t\n"
                                                              "○memcpy\tlibc.so.6\t1\t\n"),
                        "- b.c:7 -");
    assert_string_equal(warnings_text(), "");
}

TEST(a_stripped_binary_leads_to_its_debug_file)
{
    write_program();
    build_with("gcc", "-g", "-Wl,--build-id=0xabcdef01", "exec");
    RUN("objcopy", "--only-keep-debug", "exec", "exec.debug");
    RUN("objcopy", "--strip-all", "--add-gnu-debuglink=exec.debug", "exec");
    assert_string_equal(PLACES("○first"), "a.c:5");
    RUN("mkdir", "-p", ".debug/.build-id/ab/cdef01");
    RUN("mv", "exec.debug", ".debug/.build-id/ab/cdef01/debug");
    assert_string_equal(PLACES("○first"), "-");
    setenv("HOME", path_resolve(arena, "."), 1);
    assert_string_equal(PLACES("○first"), "a.c:5");
}

// Whether libdw unpacks zstd depends on its version and its build.
TEST(zstd_is_read_or_gets_a_cure_that_works)
{
    build();
    if (run_program(WORDS("objcopy", "--compress-debug-sections=zstd", "exec"), NULL).status)
        skip();
    if (same_string(PLACES("○first"), "-")) {
        assert_contains(warnings_text(), "compressed with zstd");
        assert_contains(warnings_text(), "'objcopy --decompress-debug-sections exec'");
        RUN("objcopy", "--decompress-debug-sections", "exec");
    }
    assert_string_equal(PLACES("○first"), "a.c:5");
}

TEST(namesakes_need_an_address_or_loops)
{
    build();
    const char *at_address = arena_printf(arena, "○weight#0x%lx", address_of("weight"));
    assert_string_equal(PLACES(at_address), "a.c:1");
    assert_string_equal(PLACES("►weight", "○Loop 1 - b.c:5-5 - exec"), "b.c:3 -");
    assert_string_equal(PLACES("○weight", "○first"), "- a.c:5");
    assert_string_equal(warnings_text(), "");
}

TEST(a_split_off_piece_belongs_to_its_function)
{
    build();
    assert_string_equal(PLACES(arena_printf(arena, "○first#0x%lx", address_of("first") + 4)),
                        "a.c:5");
}

TEST(finds_cxx_names_raw_demangled_and_cut_off)
{
    write_file("grid.cpp", "namespace sim {\n"
                           "template <class T> struct Box { T *x; };\n"
                           "struct Grid { Grid(); void scale(Box<Box<int>> &, int); int n; };\n"
                           "Grid::Grid() : n(3) {}\n"
                           "void Grid::scale(Box<Box<int>> &box, int by)\n"
                           "{\n"
                           "#pragma omp parallel for\n"
                           "    for (int i = 0; i < n; i++)\n"
                           "        box.x->x[i] *= by;\n"
                           "}\n"
                           "}\n"
                           "int main() {}\n");
    RUN("g++", "-O2", "-g", "-fopenmp", "grid.cpp", "-o", "exec");
    assert_string_equal(
        PLACES("○_ZN3sim4Grid5scaleERNS_3BoxINS1_IiEEEEi._omp_fn.0",
               "○sim::Grid::scale(sim::Box<sim::Box<int> >&, int) [clone ._omp_fn.0]",
               "○sim::Grid::scale(sim::Box<sim::Box<int>>&, int)", "○sim::Grid::Grid()"),
        "grid.cpp:7 grid.cpp:7 grid.cpp:5 grid.cpp:4");
    // The function and its region both begin so; only the region has the loop.
    const char *cut = "►sim::Grid::scale(sim::Box<sim::Box<int> >&am...";
    assert_string_equal(PLACES(cut, "○Loop 1 - grid.cpp:9-9 - exec"), "grid.cpp:7 -");
    assert_string_equal(PLACES("○sim::Grid::scale(sim::Bo..."), "-");
}

TEST(finds_fortran_names)
{
    const char *source = project_path("corpora/heat/src");
    RUN("gfortran", "-O2", "-g", "-fopenmp", path_join(arena, source, "conduction.f90"),
        path_join(arena, source, "edges.f"), path_join(arena, source, "heat.f90"), "-o", "exec");
    assert_string_equal(PLACES("○__conduction_MOD_total_heat._omp_fn.0", "○total_heat", "○plate_",
                               "○plate", "○MAIN__"),
                        "conduction.f90:51 conduction.f90:44 edges.f:16 edges.f:16 heat.f90:1");
}

// The function and its lines are described as flang 19 describes a region.
TEST(a_prologue_after_no_line_is_not_the_place)
{
    write_file("t.f90", "");
    write_file("t.ll",
               "define i32 @main() !dbg !3 {\n"
               "  call void asm sideeffect \"nop\", \"\"(), !dbg !DILocation(line: 12, scope: !3)\n"
               "  ret i32 0, !dbg !DILocation(line: 15, scope: !3)\n"
               "}\n"
               "!llvm.module.flags = !{!0}\n"
               "!llvm.dbg.cu = !{!1}\n"
               "!0 = !{i32 2, !\"Debug Info Version\", i32 3}\n"
               "!1 = distinct !DICompileUnit(language: DW_LANG_Fortran95, file: !2,"
               " emissionKind: FullDebug)\n"
               "!2 = !DIFile(filename: \"t.f90\", directory: \"/proc/self/cwd\")\n"
               "!3 = distinct !DISubprogram(name: \"main\", file: !2, unit: !1,"
               " type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition)\n");
    RUN("clang", "t.ll", "-o", "exec");
    assert_string_equal(PLACES("○main"), "t.f90:15");
}

TEST(a_folded_function_is_not_put_on_its_twin)
{
    write_file("twins.c", "int left(int x) { return x * x + 7; }\n"
                          "int right(int x) __attribute__((alias(\"left\")));\n"
                          "int main(void) { return 0; }\n");
    RUN("gcc", "-O2", "-g", "twins.c", "-o", "exec");
    assert_string_equal(PLACES("○left", "○right"), "twins.c:1 -");
}

TEST(a_library_answers_for_its_own_module)
{
    build();
    build_with("gcc", "-g", "-shared", "libkernels.so.1.2");
    const char *report = HEADER "○first\texec\t1\t\n"
                                "○second\tlibkernels.so.1\t1\t\n"
                                "○main\tlibother.so\t1\t\n";
    assert_string_equal(places_in_report("libkernels.so.1.2", report), "- b.c:7 -");
    assert_string_equal(places_in_report("exec", report), "a.c:5 - -");
    assert_refused(places_in_report("libkernels.so.1.2", HEADER "○first\texec\t1\t\n"),
                   "no such module");
}

TEST(only_the_run_of_this_build_is_answered)
{
    build();
    assert_string_equal(places_in_report("exec", "| Name | Module | Coverage (%) |\n"
                                                 "|---|\n"
                                                 "| gcc | clang |\n"
                                                 "|---|\n"
                                                 "| first._omp_fn.0 | binary | 50 | NA |\n"
                                                 "| .omp_outlined. | binary | NA | 50 |\n"
                                                 "| second | binary | NA | 5 |\n"),
                        "a.c:7 - -");
    assert_string_equal(warnings_text(), "");
}

TEST(another_build_places_nothing)
{
    build();
    assert_refused(PLACES("○first", "○third._omp_fn.0"), "no symbol third._omp_fn.0");
    unsigned long inside = address_of("weight") + 1, other = address_of("second");
    assert_refused(PLACES("○first", arena_printf(arena, "○weight#0x%lx", inside)), "address");
    assert_refused(PLACES("○first", arena_printf(arena, "○weight#0x%lx", other)), "address");
    assert_refused(PLACES("○first", "►second._omp_fn.0", "○Loop 1 - b.c:40-42 - exec"),
                   "b.c:40-42");
    assert_refused(PLACES("○first", "►second._omp_fn.0", "○Loop 1 - c.c:11-11 - exec"), "c.c:11");
    assert_refused(places_in_report("exec", HEADER "○first\texec\t1\tGNU C17 4.8.5 -O2 -g\n"),
                   "4.8.5");
}

TEST(made_up_names_and_cut_off_options_prove_nothing)
{
    build();
    assert_string_equal(PLACES("○first", "○unknown_function", "○memset@plt"), "a.c:5 - -");
    assert_string_equal(places_in_report("exec", HEADER "○first\texec\t1\tGNU C17 4.8...\n"
                                                        "○second\texec\t1\t-O2 --param 1.5\n"),
                        "a.c:5 b.c:7");
}

TEST(a_stripped_binary_places_nothing)
{
    for (const char *const *how = WORDS("--strip-debug", "--strip-all"); *how; how++) {
        build();
        RUN("strip", *how, "exec");
        assert_string_equal(PLACES("○first"), "-");
        assert_contains(warnings_text(), "exec: no debug information");
        assert_int_equal(context->warnings.count, 1);
    }
}

static const char *failure_for(const char *path)
{
    context->error = (Problem){0};
    assert_null(binary_open(context, path));
    assert_string_equal(context->error.file, path);
    return context->error.cause;
}

TEST(what_is_no_binary_is_refused)
{
    build();
    write_file("run.sh", "#!/bin/sh\n./exec\n");
    write_bytes("short", read_file("exec"), 2000);
    RUN("mkfifo", "pipe");
    assert_contains(failure_for("absent"), "No such file");
    assert_contains(failure_for("run.sh"), "not an ELF");
    assert_contains(failure_for("src"), "not an ELF");
    assert_contains(failure_for("pipe"), "not an ELF");
    assert_contains(failure_for("a.o"), "not a linked");
    assert_contains(failure_for("short"), "cut short");
}

RUN_TESTS(CASE(reads_each_dwarf_version_with_and_without_pie),
          CASE(reads_split_compressed_and_separate_debug_information),
          CASE(a_debug_file_may_be_named_by_its_build_id),
          CASE(a_stripped_binary_leads_to_its_debug_file),
          CASE(zstd_is_read_or_gets_a_cure_that_works), CASE(namesakes_need_an_address_or_loops),
          CASE(a_split_off_piece_belongs_to_its_function),
          CASE(finds_cxx_names_raw_demangled_and_cut_off), CASE(finds_fortran_names),
          CASE(a_prologue_after_no_line_is_not_the_place),
          CASE(a_folded_function_is_not_put_on_its_twin),
          CASE(a_library_answers_for_its_own_module), CASE(only_the_run_of_this_build_is_answered),
          CASE(another_build_places_nothing), CASE(made_up_names_and_cut_off_options_prove_nothing),
          CASE(a_stripped_binary_places_nothing), CASE(what_is_no_binary_is_refused))
