// Worker processes: what they hand back, and what their failures cost.
#include "support.h"

#include "ovannotate/base/files.h"
#include "ovannotate/base/temporary.h"
#include "ovannotate/base/workers.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    const char *given;
    Strings made;
} Answer;

// `data` is a list of orders, such as "crash".
static void *obey(Arena *kept, size_t index, void *data)
{
    const char *order = ((const Strings *)data)->items[index];
    if (same_string(order, "crash"))
        raise(SIGSEGV);
    while (same_string(order, "compute"))
        getppid();
    while (same_string(order, "block"))
        pause();
    if (same_string(order, "grow")) {
        memset(arena_alloc(arena, 200, 1 << 20), 1, 200 << 20);
        pause();
    }
    Answer *answer = ARENA_NEW(kept, Answer);
    answer->given = order;
    for (int i = 0; i < 20000; i++)
        ARRAY_PUSH(kept, &answer->made, arena_printf(kept, "%zu.%d", index, i));
    return answer;
}

// The failures, with "-" for each task that handed back the right answer.
static const char *outcomes(unsigned jobs, const char *const *words)
{
    Strings orders = strings_of(words), texts = {0};
    context->jobs = jobs;
    const WorkerResult *results = workers_run(context, "testing", orders.count, obey, &orders);
    for (size_t i = 0; i < orders.count; i++) {
        const Answer *answer = results[i].value;
        REQUIRE(!answer != !results[i].failure);
        if (answer) {
            assert_ptr_equal(answer->given, orders.items[i]);
            assert_string_equal(answer->made.items[19999], arena_printf(arena, "%zu.19999", i));
        }
        ARRAY_PUSH(arena, &texts, answer ? "-" : results[i].failure);
    }
    REQUIRE(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
    return join_strings(arena, &texts, ", ");
}

TEST(a_crash_costs_its_own_task_with_any_number_of_workers)
{
    for (unsigned jobs = 1; jobs < 7; jobs++)
        assert_string_equal(outcomes(jobs, WORDS("work", "crash", "crash", "work", "crash")),
                            "-, crashed, crashed, -, crashed");
}

TEST(time_is_limited_whether_a_task_computes_or_is_blocked)
{
    setenv("OVANNOTATE_PARSE_SECONDS", "0.5", 1);
    const char *found = outcomes(2, WORDS("compute", "block", "work"));
    unsetenv("OVANNOTATE_PARSE_SECONDS");
    assert_string_equal(found, "took more than 0.5 s, was blocked for 0.5 s, -");
}

TEST(memory_is_limited_but_what_the_parent_holds_does_not_count)
{
    memset(arena_alloc(arena, 120, 1 << 20), 1, 120 << 20);
    setenv("OVANNOTATE_PARSE_MEGABYTES", "100", 1);
    setenv("OVANNOTATE_PARSE_SECONDS", "1", 1);
    const char *found = outcomes(2, WORDS("grow", "block", "work"));
    unsetenv("OVANNOTATE_PARSE_MEGABYTES");
    unsetenv("OVANNOTATE_PARSE_SECONDS");
    assert_string_equal(found, "took more than 100 MB, was blocked for 1 s, -");
}

TEST(temporary_folders_close_in_any_order)
{
    TemporaryFolder first = temporary_open(arena), second = temporary_open(arena);
    const char *file = path_join(arena, first.path, "file"), *other = second.path;
    write_file(file, "");
    temporary_close(&first);
    assert_false(is_folder(path_folder(arena, file)));
    assert_true(is_folder(other));
    temporary_close(&second);
    assert_false(is_folder(other));
}

RUN_TESTS(CASE(temporary_folders_close_in_any_order),
          CASE(a_crash_costs_its_own_task_with_any_number_of_workers),
          CASE(time_is_limited_whether_a_task_computes_or_is_blocked),
          CASE(memory_is_limited_but_what_the_parent_holds_does_not_count))
