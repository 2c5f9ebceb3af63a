// Runs the commands of docs/examples/ on a change whose base has moved on since it forked.
#include "../revision/history.h"

#include "ovannotate/base/files.h"

#include <string.h>

// The lines under the last "|" of the example, for as long as they keep their indentation.
static const char *last_script(const char *example)
{
    const char *start = NULL;
    for (const char *at = example; (at = strstr(at, " |\n")); at++)
        start = at + strlen(" |\n");
    REQUIRE(start);
    const char *end = start;
    while (strspn(end, " ") >= strspn(start, " "))
        end = strchrnul(end, '\n') + 1;
    return arena_strndup(arena, start, (size_t)(end - start));
}

// The change edits line 4 of the hot loop, and main has since gained lines above it.
static const char *run_job(const char *example, const char *variable)
{
    history_start();
    write_file("perf/report.txt", read_file("report.txt"));
    write_file("perf/commit", GIT("rev-parse", "HEAD"));
    commit_all();
    GIT("branch", "change");
    edit("app/kernel.c", "void smooth", "\n\n\nvoid smooth");
    commit_all();
    GIT("remote", "add", "origin", ".");
    GIT("checkout", "--quiet", "change");
    edit("app/kernel.c", "0.5 * x[i]", "0.25 * x[i]");
    commit_all();
    const char *script = arena_printf(arena, "PATH=$1:$PATH\n%s", last_script(example));
    return RUN("env", "-u", "CI_MERGE_REQUEST_DIFF_BASE_SHA", variable, "RUNNER_TEMP=.",
               "GITHUB_STEP_SUMMARY=summary.md", "bash", "-ec", script, "job",
               path_folder(arena, ovannotate_path()));
}

TEST(the_github_job_annotates_the_lines_of_the_change)
{
    const char *example = read_file(project_path("docs/examples/github-actions.yml"));
    assert_contains(example, "ref: ${{ github.event.pull_request.head.sha }}");
    assert_contains(example, "actions: read");
    assert_lacks(example, "vars.");
    assert_contains(example, "upload-sarif@v4");
    assert_contains(run_job(example, "BASE=main"), "file=app/kernel.c,line=4,");
    assert_contains(read_file("summary.md"), "smooth");
    assert_string_equal(JSON_STRING(parse_json(read_file("hotspots.sarif")), "/version"), "2.1.0");
}

TEST(the_gitlab_job_works_in_a_branch_s_pipeline)
{
    const char *example = read_file(project_path("docs/examples/gitlab-ci.yml"));
    assert_lacks(example, "  rules:");
    run_job(example, "CI_DEFAULT_BRANCH=main");
    assert_int_equal(JSON_INT(parse_json(read_file("hotspots.json")), "/0/location/lines/begin"),
                     4);
}

// reviewdog's default filter keeps only what is on an added line, and a deletion adds none.
TEST(the_reviewdog_example_keeps_the_entry_for_a_deletion)
{
    assert_contains(read_file(project_path("docs/review.md")),
                    "-reporter=github-pr-review -filter-mode=diff_context");
}

RUN_TESTS(CASE(the_github_job_annotates_the_lines_of_the_change),
          CASE(the_gitlab_job_works_in_a_branch_s_pipeline),
          CASE(the_reviewdog_example_keeps_the_entry_for_a_deletion))
