// The reader of perf.data, on files that the tests write.
#include "recordings.h"

#include "ovannotate/base/files.h"
#include "ovannotate/model/samples.h"
#include "ovannotate/read/read.h"

#include <string.h>
#if HAVE_ZSTD
#include <zstd.h>
#endif

static const Run *try_run(const char *path)
{
    context->warnings.count = 0;
    context->error = (Problem){0};
    Strings paths = strings_of(WORDS(path));
    const Profile *profile = profile_read(context, &paths);
    return profile ? profile->runs.items : NULL;
}

static const Run *read_run(const char *path)
{
    const Run *run = try_run(path);
    if (!run)
        test_fail("%s", context->error.cause);
    return run;
}

static const Run *try_bytes(Text file)
{
    write_bytes("perf.data", file.bytes, file.length);
    return try_run("perf.data");
}

// "thread module+offset milliseconds" for each tally, with its callers.
static const char *tallies_of(const Run *run)
{
    if (!run)
        test_fail("%s", context->error.cause);
    Text text = {arena};
    ARRAY_EACH (tally, &run->samples->tallies) {
        text_addf(&text, "%u", run->samples->threads.items[(*tally)->thread].thread);
        for (size_t i = 0; i < (*tally)->stack->depth; i++) {
            const Address *address = (*tally)->stack->addresses[i];
            text_addf(&text, " %s+%ju", path_base_name(address->module->path),
                      (uintmax_t)address->offset);
        }
        text_addf(&text, " %.4g; ", 1000 * (*tally)->seconds);
    }
    return text_string(&text);
}

static Recording two_threads(void)
{
    Recording recording = recording_start(0);
    add_mapping(&recording, "/gone/app");
    add_samples(&recording, 1, 16, 3, NULL);
    add_samples(&recording, 2, 16, 2, NULL);
    add_samples(&recording, 1, 32, 4, NULL);
    add_samples(&recording, 1, 16, 1, NULL);
    return recording;
}
static const char two_threads_tallies[] = "1 app+16 4; 2 app+16 2; 1 app+32 4; ";

TEST(both_layouts_give_the_same_counts)
{
    Recording recording = two_threads();
    assert_string_equal(tallies_of(try_bytes(as_pipe(&recording))), two_threads_tallies);
    assert_string_equal(tallies_of(try_bytes(as_file(&recording))), two_threads_tallies);
    assert_string_equal(warnings_text(), "");
    assert_near(read_run("perf.data")->seconds, 0.010, 1e-9);
    assert_near(read_run("perf.data")->sample_seconds, 0.001, 1e-9);
}

TEST(a_run_is_as_long_as_its_samples_times_say)
{
    Recording recording = two_threads();
    recording.time += UINT64_C(989) * MILLISECOND;
    add_samples(&recording, 2, 16, 1, NULL);
    assert_near(try_bytes(as_file(&recording))->seconds, 1, 1e-9);
    assert_contains(warnings_text(), "computed for only 0.01 s of 1.00 s");
}

// The first thread leaves its processor, and `next` gets one later. It then runs for a millisecond.
static void add_pause(Recording *recording, uint16_t how, uint64_t milliseconds, uint32_t next)
{
    add_record(recording, PERF_RECORD_SWITCH, PERF_RECORD_MISC_SWITCH_OUT | how, &(Text){arena});
    recording->time += milliseconds * MILLISECOND;
    recording->process = next; // a record that is no sample is of the process's first thread
    add_record(recording, PERF_RECORD_SWITCH, 0, &(Text){arena});
    recording->process = PROCESS;
    add_samples(recording, 1, 16, 1, NULL);
}

TEST(a_run_includes_its_sleep_but_not_the_time_of_other_programs)
{
    Recording recording = two_threads();
    add_pause(&recording, PERF_RECORD_MISC_SWITCH_OUT_PREEMPT, 500, PROCESS);
    add_pause(&recording, 0, 88, PROCESS);
    assert_near(try_bytes(as_file(&recording))->seconds, 0.1, 1e-9);
}

TEST(a_woken_thread_waited_for_a_processor_only_on_a_busy_machine)
{
    static const struct {
        uint64_t preempted;
        double seconds;
    } cases[] = {{1, 0.311}, {200, 0.112}, {500, 0.012}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Recording recording = two_threads();
        add_pause(&recording, PERF_RECORD_MISC_SWITCH_OUT_PREEMPT, cases[i].preempted, PROCESS);
        add_pause(&recording, 0, 300, PROCESS + 1);
        assert_near(try_bytes(as_file(&recording))->seconds, cases[i].seconds, 1e-9);
    }
}

TEST(a_sample_is_mapped_as_its_process_was_at_its_time)
{
    Recording recording = recording_start(0);
    // These stand before their mapping in the file, as those of another processor may.
    recording.time = UINT64_C(5) * MILLISECOND;
    add_samples(&recording, 1, 16, 1, NULL);
    recording.time = MILLISECOND;
    add_mapping(&recording, "/gone/first");
    recording.time = UINT64_C(10) * MILLISECOND;
    add_fork(&recording, PROCESS + 1);
    add_exec(&recording);
    add_samples(&recording, 1, 16, 2, NULL);
    add_mapping(&recording, "/gone/second");
    add_samples(&recording, 1, 16, 3, NULL);
    recording.process++;
    add_samples(&recording, 2, 16, 4, NULL);
    assert_string_equal(tallies_of(try_bytes(as_file(&recording))),
                        "1 first+16 1; 1 [unknown]+0 2; 1 second+16 3; 2 first+16 4; ");
}

TEST(a_chain_ends_at_an_address_that_is_not_mapped)
{
    Recording recording = recording_start(PERF_SAMPLE_CALLCHAIN);
    add_mapping(&recording, "/gone/app");
    add_samples(&recording, 1, 16, 2, (uint64_t[]){41, 81, 0});
    add_samples(&recording, 1, 16, 1, (uint64_t[]){41, UINT32_MAX, 81, 0});
    assert_string_equal(tallies_of(try_bytes(as_file(&recording))),
                        "1 app+16 app+40 app+80 2; 1 app+16 app+40 1; ");
}

static void use_event(Recording *recording, uint32_t type, uint64_t config)
{
    recording->events.items[recording->event].type = type;
    recording->events.items[recording->event].config = config;
}

static void add_event(Recording *recording, uint32_t type, uint64_t config)
{
    struct perf_event_attr first = recording->events.items[0];
    recording->event = recording->events.count;
    ARRAY_PUSH(arena, &recording->events, first);
    use_event(recording, type, config);
}

TEST(cycles_are_weighed_by_their_periods_and_timed_by_the_frequency)
{
    Recording recording = recording_start(0);
    use_event(&recording, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
    add_mapping(&recording, "/gone/app");
    recording.period = 1000;
    add_samples(&recording, 1, 16, 4, NULL);
    // A second kind of core.
    add_event(&recording, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES | UINT64_C(8) << 32);
    recording.period = 3000;
    add_samples(&recording, 1, 32, 4, NULL);
    assert_string_equal(tallies_of(try_bytes(as_file(&recording))), "1 app+16 2; 1 app+32 6; ");
    assert_string_equal(warnings_text(), "");
}

TEST(of_several_events_the_clock_counts)
{
    Recording recording = two_threads();
    add_event(&recording, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS);
    add_samples(&recording, 1, 48, 50, NULL);
    assert_string_equal(tallies_of(try_bytes(as_file(&recording))), two_threads_tallies);
    assert_string_equal(tallies_of(try_bytes(as_pipe(&recording))), two_threads_tallies);
}

TEST(another_event_shares_out_the_time_and_says_so)
{
    Recording recording = recording_start(0);
    use_event(&recording, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES);
    recording.events.items[0].freq = 0;
    add_mapping(&recording, "/gone/app");
    add_samples(&recording, 1, 16, 11, NULL);
    assert_string_equal(tallies_of(try_bytes(as_file(&recording))), "1 app+16 10; ");
    assert_contains(warnings_text(), "neither a clock nor cycles");
}

TEST(a_cut_off_file_gives_the_samples_that_it_holds)
{
    enum { SAMPLE_BYTES = 48, SAMPLES = 10, FEATURE_BYTES = 16 };
    Recording recording = two_threads();
    Text file = as_file(&recording);
    size_t first = file.length - FEATURE_BYTES - (size_t)SAMPLES * SAMPLE_BYTES;
    while (--file.length >= strlen("PERFILE2")) {
        size_t whole = file.length < first ? 0 : (file.length - first) / SAMPLE_BYTES;
        const Run *run = try_bytes(file);
        assert_int_equal(run != NULL, whole > 0);
        if (!run)
            continue;
        assert_near(run->seconds, 0.001 * (double)whole, 1e-9);
        assert_contains(
            warnings_text(),
            arena_printf(arena, "cut off or damaged, so only its first %zu sample", whole));
    }
}

TEST(the_file_of_a_perf_that_was_killed_is_read_to_its_end)
{
    enum { LENGTH_FIELD = 48, FEATURE_BYTES = 16 };
    Recording recording = two_threads();
    Text file = as_file(&recording);
    memset(file.bytes + LENGTH_FIELD, 0, sizeof(uint64_t));
    file.length -= FEATURE_BYTES;
    assert_string_equal(tallies_of(try_bytes(file)), two_threads_tallies);
    assert_contains(warnings_text(), "cut off");
}

TEST(lost_records_are_told)
{
    Recording recording = two_threads();
    add_record(&recording, PERF_RECORD_LOST, 0,
               &(Text){.bytes = (char *)(uint64_t[]){1, 7, 0}, .length = 16});
    assert_non_null(try_bytes(as_file(&recording)));
    assert_contains(warnings_text(), "perf lost 7 records");
}

TEST(compressed_records_may_end_in_the_next_piece)
{
    enum { RECORD_COMPRESSED = 81, RECORD_ROUND = 68, PIECE_BYTES = 24 };
    Recording recording = two_threads();
    Text plain = recording.records;
    recording.records = (Text){arena};
#if HAVE_ZSTD
    char packed[1000];
    size_t length = ZSTD_compress(packed, sizeof packed, plain.bytes, plain.length, 1);
    for (size_t at = 0; at < length; at += PIECE_BYTES) {
        Text piece = {arena};
        text_add_bytes(&piece, packed + at, length - at < PIECE_BYTES ? length - at : PIECE_BYTES);
        add_record(&recording, RECORD_COMPRESSED, 0, &piece);
        add_record(&recording, RECORD_ROUND, 0, &(Text){arena});
    }
    assert_string_equal(tallies_of(try_bytes(as_file(&recording))), two_threads_tallies);
    assert_string_equal(tallies_of(try_bytes(as_pipe(&recording))), two_threads_tallies);
#else
    add_record(&recording, RECORD_COMPRESSED, 0, &plain);
    assert_null(try_bytes(as_file(&recording)));
    assert_contains(context->error.cause, "built without libzstd");
#endif
}

TEST(a_folder_is_one_run_of_several_ranks)
{
    Recording recording = two_threads();
    write_recording("run/rank-0.data", &recording);
    write_recording("run/rank-1.data", &recording);
    write_recording("run/rank-1.data.old", &recording);
    write_file("run/rank-2.data", "");
    write_file("run/notes.txt", "two ranks\n");
    const Run *run = read_run("run");
    assert_string_equal(tallies_of(run),
                        arena_printf(arena, "%s%s", two_threads_tallies, two_threads_tallies));
    assert_near(run->seconds, 0.010, 1e-9);
    // The ranks have the same numbers, as in containers, and must not be taken for one.
    assert_string_not_equal(run->samples->threads.items[0].host,
                            run->samples->threads.items[2].host);
    assert_contains(warnings_text(), "rank-2.data: left out: the recording is empty");
}

TEST(what_cannot_be_read_is_told_why)
{
    Recording recording = recording_start(0);
    add_mapping(&recording, "/gone/app");
    assert_null(try_bytes(as_file(&recording)));
    assert_contains(problem_text(arena, &context->error),
                    "perf.data: the recording has no samples");
    Text file = as_file(&recording);
    memcpy(file.bytes, "2ELIFREP", strlen("2ELIFREP"));
    assert_null(try_bytes(file));
    assert_contains(context->error.cause, "big-endian");
    for (int i = 0; i < 10000; i++)
        add_mapping(&recording, "/gone/app");
    assert_null(try_bytes(as_file(&recording)));
    assert_contains(context->error.cause, "more often than the limit of 10000");
}

static void add_thread_event(Recording *recording, uint32_t type, uint32_t thread)
{
    const uint32_t numbers[] = {recording->process, recording->process, thread, thread, 0, 0};
    Text fields = {arena};
    text_add_bytes(&fields, (const char *)numbers, sizeof numbers);
    add_record(recording, type, 0, &fields);
    recording->time++;
}

// Starts the program as that process, with a second thread, and samples each thread once.
static void start_program(Recording *recording, const char *path, uint32_t process)
{
    recording->process = PROCESS;
    add_fork(recording, process);
    recording->process = process;
    add_exec(recording);
    add_mapping(recording, path);
    add_thread_event(recording, PERF_RECORD_FORK, process + 1);
    add_samples(recording, process, 16, 1, NULL);
    add_samples(recording, process + 1, 16, 1, NULL);
}

static void end_program(Recording *recording, uint32_t process)
{
    recording->process = process;
    add_thread_event(recording, PERF_RECORD_EXIT, process + 1);
    add_thread_event(recording, PERF_RECORD_EXIT, process);
}

TEST(threads_of_one_program_that_follow_each_other_count_as_one)
{
    Recording recording = recording_start(0);
    for (uint32_t process = 200; process <= 400; process += 100) {
        start_program(&recording, "/gone/app", process);
        end_program(&recording, process);
    }
    start_program(&recording, "/gone/other", 500);
    start_program(&recording, "/gone/other", 600);
    end_program(&recording, 500);
    end_program(&recording, 600);
    assert_string_equal(tallies_of(try_bytes(as_file(&recording))),
                        "200 app+16 3; 201 app+16 3; 500 other+16 1; 501 other+16 1; "
                        "600 other+16 1; 601 other+16 1; ");
}

RUN_TESTS(CASE(both_layouts_give_the_same_counts), CASE(a_run_is_as_long_as_its_samples_times_say),
          CASE(a_run_includes_its_sleep_but_not_the_time_of_other_programs),
          CASE(a_woken_thread_waited_for_a_processor_only_on_a_busy_machine),
          CASE(a_sample_is_mapped_as_its_process_was_at_its_time),
          CASE(a_chain_ends_at_an_address_that_is_not_mapped),
          CASE(cycles_are_weighed_by_their_periods_and_timed_by_the_frequency),
          CASE(of_several_events_the_clock_counts),
          CASE(another_event_shares_out_the_time_and_says_so),
          CASE(a_cut_off_file_gives_the_samples_that_it_holds),
          CASE(the_file_of_a_perf_that_was_killed_is_read_to_its_end), CASE(lost_records_are_told),
          CASE(compressed_records_may_end_in_the_next_piece),
          CASE(threads_of_one_program_that_follow_each_other_count_as_one),
          CASE(a_folder_is_one_run_of_several_ranks), CASE(what_cannot_be_read_is_told_why))
