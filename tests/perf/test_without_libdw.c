// A build without libdw says so, and records nothing that it could not read.
#include "recordings.h"

TEST(samples_are_refused_with_the_cure)
{
    Recording recording = recording_start(0);
    write_recording("perf.data", &recording);
    const Outcome outcomes[] = {OVANNOTATE("perf.data"), OVANNOTATE("record", "--", "true")};
    for (size_t i = 0; i < COUNT_OF(outcomes); i++) {
        assert_int_equal(outcomes[i].status, 2);
        assert_contains(outcomes[i].err,
                        "cannot read perf's samples, because it was built without libdw");
    }
}

RUN_TESTS(CASE(samples_are_refused_with_the_cure))
