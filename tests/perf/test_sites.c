// From made-up samples in real binaries to sites. None of this needs perf.
#include "analysis.h"
#include "recordings.h"

#include "ovannotate/base/files.h"
#include "record.h"

#include <string.h>

static const char program[] = "double a[1000], b[1000];\n"
                              "static inline void scale(int n, double by)\n"
                              "{\n"
                              "    for (int k = 0; k < n; k++)\n"
                              "        b[k] *= by;\n"
                              "}\n"
                              "void relax(int n)\n"
                              "{\n"
                              "#pragma omp parallel\n"
                              "    for (int pass = 0; pass < n; pass++) {\n"
                              "        for (int i = 0; i < n; i++)\n"
                              "            a[i] /= 3;\n"
                              "        for (int j = 0; j < n; j++)\n"
                              "            a[j] += b[j];\n"
                              "    }\n"
                              "}\n"
                              "int main(int n, char **words)\n"
                              "{\n"
                              "    for (int step = 0; step < n; step++)\n"
                              "        scale(n, words[step][0]);\n"
                              "    relax(n);\n"
                              "}\n";

static void build(const char *flag)
{
    RUN("gcc", "-O1", "-fopenmp", "-fPIE", "-pie", "-Wl,--build-id", flag, "src/k.c", "-o", "app");
}

// Each of two threads is slow in another loop. `threads` may be 1.
static void record(const char *path, uint32_t threads)
{
    uint64_t divide = address_of("app", "src/k.c", "/= 3"),
             add = address_of("app", "src/k.c", "+= b[j]");
    Recording recording = recording_of_app();
    add_samples(&recording, 1, address_of("app", "src/k.c", "*= by"), 200, NULL);
    add_samples(&recording, 1, divide, 300, NULL);
    add_samples(&recording, 1, add, 100, NULL);
    recording.time -= threads > 1 ? 400 * MILLISECOND : 0;
    add_samples(&recording, threads, divide, 100, NULL);
    add_samples(&recording, threads, add, 300, NULL);
    write_recording(path, &recording);
}

static void start(void)
{
    use_scratch_home();
    write_file("src/k.c", program);
    build("-g");
    record("perf.data", 2);
}

// "line seconds percent" for each site, with ">" for each level and "?" when it is inferred.
static const char *sites_of(const Hotspots *hotspots)
{
    Text text = {arena};
    ARRAY_EACH (site, &hotspots->sites) {
        for (const Site *outer = (*site)->parent; outer; outer = outer->parent)
            text_add(&text, ">");
        text_addf(&text, "%u%s %.2g %.0f%%; ", (*site)->header.start.line,
                  (*site)->inferred ? "?" : "", (*site)->seconds, (*site)->percent);
    }
    return text_string(&text);
}
#define SITES(...) sites_of(ANALYSE("--no-hints", __VA_ARGS__))
static const char all_sites[] = "9 0.4 80%; >10 0.4 80%; >>11 0.3 40%; >>13 0.3 40%; "
                                "17 0.2 20%; >19 0.2 20%; >>4 0.2 20%; ";

TEST(times_are_summed_for_each_thread_before_the_slowest_is_taken)
{
    start();
    const Hotspots *hotspots = ANALYSE("perf.data", "--no-hints");
    assert_string_equal(sites_of(hotspots), all_sites);
    assert_string_equal(warnings_text(), "");
    const Site *region = hotspots->sites.items[0], *outer = hotspots->sites.items[1];
    assert_int_equal(region->kind, SITE_REGION);
    assert_contains(site_compiler_options(region), " -O1");
    assert_near(outer->figures[0].deviation_seconds, 0, 1e-9);
    assert_near(region->own[0].max_seconds, 0, 1e-9);
    assert_near(hotspots->profile->runs.items[0].threads, 2, 0);
    assert_near(hotspots->profile->runs.items[0].seconds, 0.6, 1e-9);
}

TEST(a_recording_comes_through_a_pipe)
{
    start();
    json_object *json =
        parse_json(RUN("sh", "-c", "cat perf.data | \"$0\" - --format json", ovannotate_path()));
    assert_int_equal(JSON_LENGTH(json, "/sites"), 7);
    Outcome without_folder = run_program(
        WORDS("sh", "-c", "cat perf.data | TMPDIR=missing \"$0\" -", ovannotate_path()), NULL);
    assert_contains(without_folder.err, "cannot keep the recording in $TMPDIR");
}

TEST(a_stored_report_reads_back_without_the_binary)
{
    start();
    write_file("stored.json", RUN(ovannotate_path(), "perf.data", "--format", "json"));
    RUN("rm", "app");
    const Hotspots *hotspots = ANALYSE("stored.json", "--no-hints");
    assert_string_equal(sites_of(hotspots), all_sites);
    assert_near(hotspots->sites.items[1]->figures[0].deviation_seconds, 0, 1e-9);
    assert_near(hotspots->profile->runs.items[0].sample_seconds, 0.001, 1e-9);
}

TEST(lines_have_their_times_in_the_copies_and_the_json)
{
    start();
    RUN(ovannotate_path(), "perf.data", "--no-hints");
    assert_contains(read_file("ovannotate-out/src/k.c"), "a[i] /= 3; /* LINE 0.30 s, 50.0% */");
    json_object *json = OVANNOTATE_JSON("perf.data", "--no-hints");
    assert_int_equal(JSON_INT(json, "/sites/2/lines/0/line"), 12);
    assert_near(JSON_NUMBER(json, "/sites/2/lines/0/seconds"), 0.3, 1e-9);
    assert_near(JSON_NUMBER(json, "/sites/2/lines/0/percent"), 40, 1e-9);
}

TEST(thread_counts_make_a_series_and_builds_a_comparison)
{
    start();
    record("one.data", 1);
    const Profile *profile = ANALYSE("perf.data", "one.data")->profile;
    assert_int_equal(profile->kind, REPORT_SCALABILITY);
    assert_string_equal(profile->runs.items[0].name, "one");
    assert_string_equal(SITES("perf.data", "one.data"), all_sites);
    assert_near(ANALYSE("perf.data", "one.data")->sites.items[0]->figures[0].max_seconds, 0.8,
                1e-9);
    RUN("mv", "app", "old");
    build("-g3");
    record("perf.data", 2);
    assert_int_equal(ANALYSE("one.data", "perf.data", "--binary", "old")->profile->kind,
                     REPORT_COMPARISON);
}

TEST(a_recording_and_a_maqao_report_share_their_sites)
{
    start();
    REPORT("relax._omp_fn.0;;50;5", "Loop 1 - k.c:11-12 - exec;;50;5");
    const Hotspots *hotspots = ANALYSE("perf.data", "report.txt", "--no-hints");
    const Site *loop = site_of_row(hotspots, 1);
    assert_int_equal(loop->header.start.line, 11);
    assert_near(loop->figures[0].max_seconds, 0.3, 1e-9);
    assert_near(loop->figures[1].max_seconds, 5, 1e-9);
}

static void assert_no_place(const char *warning)
{
    context->warnings.count = 0;
    assert_null(try_analysis(WORDS("perf.data")));
    assert_contains(warnings_text(), warning);
    context->error = (Problem){0};
}

TEST(a_rebuilt_binary_places_nothing_and_the_old_one_is_found)
{
    start();
    const char *id = strstr(RUN("readelf", "-n", "app"), "Build ID: ") + strlen("Build ID: ");
    RUN("mv", "app", "old");
    assert_no_place("app is not there; give the binary that was profiled with --binary");
    build("-g3");
    assert_no_place("app was rebuilt after the recording; record again");
    assert_string_equal(SITES("perf.data", "--binary", "old"), all_sites);
    const char *cached = arena_printf(arena, ".debug/.build-id/%.2s/%.38s/elf", id, id + 2);
    RUN("install", "-D", "old", cached);
    assert_string_equal(SITES("perf.data", "--binary", "app"), all_sites);
    assert_contains(warnings_text(), "app: --binary is not used");
}

TEST(without_a_build_id_a_newer_binary_is_not_trusted)
{
    start();
    RUN("gcc", "-O1", "-g", "-fopenmp", "-fPIE", "-pie", "-Wl,--build-id=none", "src/k.c", "-o",
        "app");
    record("perf.data", 2);
    assert_string_equal(SITES("perf.data"), all_sites);
    RUN("touch", "-d", "2099-01-01 12:00:00.1", "perf.data");
    RUN("touch", "-d", "2099-01-01 12:00:00.2", "app");
    assert_no_place("is newer than the recording");
    assert_string_equal(SITES("perf.data", "--binary", "app"), all_sites);
}

TEST(debug_information_may_be_in_another_file)
{
    start();
    RUN("objcopy", "--only-keep-debug", "app", "app.debug");
    RUN("strip", "--strip-debug", "app");
    assert_no_place("has no debug information, so its samples have no place; add -g");
    RUN("strip", "app");
    assert_no_place("is stripped, so its samples have no place");
    assert_string_equal(SITES("perf.data", "--binary", "app.debug"), all_sites);
    RUN("cp", "app.debug", "9f3c.debug");
    assert_string_equal(SITES("perf.data", "--binary", "9f3c.debug"), all_sites);
    RUN("objcopy", "--add-gnu-debuglink=app.debug", "app");
    assert_string_equal(SITES("perf.data"), all_sites);
}

// Whether libdw unpacks zstd depends on its version and its build.
TEST(zstd_is_read_or_gets_a_cure_that_works)
{
    start();
    if (run_program(WORDS("objcopy", "--compress-debug-sections=zstd", "app"), NULL).status)
        skip();
    if (!try_analysis(WORDS("perf.data", "--no-hints"))) {
        context->error = (Problem){0};
        assert_no_place("zstd, which this libdw cannot unpack; run 'objcopy --decompress-debug");
        RUN("objcopy", "--decompress-debug-sections", "app");
    }
    assert_string_equal(SITES("perf.data"), all_sites);
}

TEST(of_namesakes_the_one_with_the_longest_common_path_is_taken)
{
    start();
    RUN("mkdir", "-p", "moved/a/src", "moved/b/src", "moved/old");
    RUN("cp", "src/k.c", "moved/old");
    RUN("mv", "src/k.c", "moved/a/src");
    assert_string_equal(ANALYSE("perf.data", "--src", "moved/a", "--src", "moved/old")
                            ->sites.items[0]
                            ->file->location,
                        "moved/a/src/k.c");
    RUN("cp", "moved/a/src/k.c", "moved/b/src");
    assert_null(try_analysis(WORDS("perf.data", "--src", "moved")));
    assert_contains(context->error.cause, "several files may be");
}

// Inserts the text before the first `before`, as an edit after the build.
static void edit(const char *before, const char *text)
{
    const char *content = read_file("src/k.c"), *at = strstr(content, before);
    REQUIRE(at);
    write_file("src/k.c", arena_printf(arena, "%.*s%s%s", (int)(at - content), content, text, at));
    RUN("touch", "-d", "tomorrow", "src/k.c");
}

TEST(code_that_moved_is_followed_and_code_that_changed_gets_no_loops)
{
    start();
    edit("double a", "// One more line.\n");
    assert_string_equal(SITES("perf.data"),
                        "10? 0.4 80%; >11? 0.4 80%; >>12? 0.3 40%; >>14? 0.3 40%; "
                        "18? 0.2 20%; >20? 0.2 20%; >>5? 0.2 20%; ");
    edit("        for (int i", "        while (n > 5)\n          n--;\n");
    assert_string_equal(SITES("perf.data"),
                        "10? 0.4 80%; 20? 0.2 20%; >22? 0.2 20%; >>5? 0.2 20%; ");
}

TEST(kept_sources_place_every_loop_after_an_edit)
{
    start();
    record_keep_sources("perf.data");
    edit("        for (int i", "        while (n > 5)\n          n--;\n");
    const Hotspots *hotspots = ANALYSE("perf.data", "--no-hints");
    assert_string_equal(sites_of(hotspots), "9 0.4 80%; >10 0.4 80%; >>13 0.3 40%; >>15 0.3 40%; "
                                            "19 0.2 20%; >21 0.2 20%; >>4 0.2 20%; ");
    assert_true(hotspots->sites.items[1]->edited);
    assert_false(hotspots->sites.items[2]->edited);
}

TEST(other_line_ends_are_no_edit)
{
    start();
    record_keep_sources("perf.data");
    for (const char *const *script = WORDS("s/\\n/ \r\\n/g", "s/\\n/\r/g"); *script; script++) {
        write_file("src/k.c", program);
        RUN("sed", "-i", "-z", *script, "src/k.c");
        RUN("touch", "-d", "tomorrow", "src/k.c");
        const Hotspots *hotspots = ANALYSE("perf.data", "--no-hints");
        assert_string_equal(sites_of(hotspots), all_sites);
        ARRAY_EACH (site, &hotspots->sites)
            assert_false((*site)->edited);
    }
}

// A run of one second, in which a nest of two loops takes that many milliseconds.
static void record_nest(const char *path, const char *outer, const char *inner, size_t nest)
{
    write_file("src/k.c",
               arena_printf(arena,
                            "float a[64][64];\n"
                            "void fill(void) { for (int i = 0; i < 64; i++) a[i][i] = i; }\n"
                            "int main(void)\n{\n    %s\n        %s\n"
                            "            a[row][column] /= 3;\n}\n",
                            outer, inner));
    build("-g");
    Recording recording = recording_of_app();
    add_samples(&recording, 1, address_of("app", "src/k.c", "void fill"), 1000 - nest, NULL);
    add_samples(&recording, 1, address_of("app", "src/k.c", "/= 3"), nest, NULL);
    write_recording(path, &recording);
    record_keep_sources(path);
}

TEST(loops_that_were_swapped_nest_as_they_do_now)
{
    const char *rows = "for (int row = 0; row < 64; row++)",
               *columns = "for (int column = 0; column < 64; column++)";
    use_scratch_home();
    record_nest("before.data", columns, rows, 100);
    RUN("cp", "app", "old");
    record_nest("after.data", rows, columns, 800);
    assert_contains(SITES("before.data", "--binary", "old"), ">5 0.1 10%; >>6 0.1 10%; ");
    const Hotspots *both = ANALYSE("before.data", "after.data", "--binary", "old");
    assert_contains(sites_of(both), ">5 0.8 80%; >>6 0.8 80%; ");
    assert_contains(
        RUN(ovannotate_path(), "before.data", "after.data", "--binary", "old", "--format", "json"),
        "2 hotspots with 100.0% of CPU time");
}

TEST(a_kernel_has_the_samples_of_the_librarys_loop_around_it)
{
    write_file("forall.hpp", read_file(project_path("tests/perf/data/forall.hpp")));
    write_file("k.cpp", "#include \"forall.hpp\"\n"
                        "double a[1024];\n"
                        "int main(int n, char **)\n"
                        "{\n"
                        "    forall(n, [=](long i) {\n"
                        "        a[i] /= n;\n"
                        "    });\n"
                        "}\n");
    RUN("g++", "-O2", "-g", "-fopenmp", "-fPIE", "-pie", "k.cpp", "-o", "app");
    Recording recording = recording_of_app();
    add_samples(&recording, 1, address_of("app", "forall.hpp", "omp for nowait"), 100, NULL);
    write_recording("perf.data", &recording);
    const Hotspots *hotspots = ANALYSE("perf.data", "--no-hints");
    assert_string_equal(sites_of(hotspots), "5 0.1 100%; >5 0.1 100%; ");
    assert_string_equal(site_title(arena, hotspots->sites.items[0]), "parallel kernel in main");
}

TEST(functors_in_brief_are_named_with_their_classes)
{
    Text source = {arena};
    for (int kind = 0; kind < 4; kind++)
        text_addf(&source,
                  "struct Step%d { void operator()(int *x); };\n"
                  "void Step%d::operator()(int *x) { *x /= %d; }\n",
                  kind, kind, 7 + kind);
    write_file("k.cpp", arena_printf(arena, "%sint main() {}\n", text_string(&source)));
    RUN("g++", "-O2", "-g", "-fPIE", "-pie", "k.cpp", "-o", "app");
    Recording recording = recording_of_app();
    for (const char *const *line = WORDS("/= 7", "/= 8", "/= 9", "/= 10"); *line; line++)
        add_samples(&recording, 1, address_of("app", "k.cpp", *line), 100, NULL);
    write_recording("perf.data", &recording);
    const char *shown = RUN(ovannotate_path(), "perf.data", "--format", "terminal", "--no-hints");
    assert_contains(shown, "In brief");
    assert_contains(shown, "function Step1::operator()");
}

TEST(the_walkthrough_gets_its_hint_and_its_patch)
{
    write_file("smooth.c", read_file(project_path("corpora/smooth/src/smooth.c")));
    RUN("gcc", "-O2", "-g", "-fPIE", "-pie", "smooth.c", "-o", "smooth");
    Recording recording = recording_start(0);
    add_mapping(&recording, "smooth");
    add_samples(&recording, 1, address_of("smooth", "smooth.c", "0.25f"), 2000, NULL);
    write_recording("before.data", &recording);
    const char *fix = "fix: Swap the loops over x and y";
    assert_contains(read_file(project_path("docs/walkthrough.md")), fix);
    assert_contains(RUN(ovannotate_path(), "before.data", "--format", "terminal"), fix);
    RUN("sh", "-c", "\"$0\" before.data --format patch | patch -p1", ovannotate_path());
    REQUIRE(line_with("smooth.c", "y < ROWS - 1") < line_with("smooth.c", "x < COLUMNS - 1"));
}

RUN_TESTS(CASE(the_walkthrough_gets_its_hint_and_its_patch),
          CASE(functors_in_brief_are_named_with_their_classes),
          CASE(times_are_summed_for_each_thread_before_the_slowest_is_taken),
          CASE(a_recording_comes_through_a_pipe),
          CASE(a_stored_report_reads_back_without_the_binary),
          CASE(lines_have_their_times_in_the_copies_and_the_json),
          CASE(thread_counts_make_a_series_and_builds_a_comparison),
          CASE(a_recording_and_a_maqao_report_share_their_sites),
          CASE(a_rebuilt_binary_places_nothing_and_the_old_one_is_found),
          CASE(without_a_build_id_a_newer_binary_is_not_trusted),
          CASE(debug_information_may_be_in_another_file),
          CASE(zstd_is_read_or_gets_a_cure_that_works),
          CASE(of_namesakes_the_one_with_the_longest_common_path_is_taken),
          CASE(code_that_moved_is_followed_and_code_that_changed_gets_no_loops),
          CASE(kept_sources_place_every_loop_after_an_edit), CASE(other_line_ends_are_no_edit),
          CASE(loops_that_were_swapped_nest_as_they_do_now),
          CASE(a_kernel_has_the_samples_of_the_librarys_loop_around_it))
