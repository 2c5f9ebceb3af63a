// What ovannotate makes of each corpus's report.
#include "support.h"

static json_object *analyse(const char *corpus)
{
    json_object *result =
        OVANNOTATE_JSON(project_path(arena_printf(arena, "corpora/%s/report.txt", corpus)), "--src",
                        project_path(arena_printf(arena, "corpora/%s/src", corpus)), "--all");
    for (size_t i = 0; i < JSON_LENGTH(result, "/unplaced"); i++)
        assert_string_equal(JSON_STRING(result, "/unplaced/%zu/reason", i), "runtime");
    return result;
}

// One line for each of the first hotspots: its place, then the lines of its loops.
static const char *ranking(json_object *result, int hotspots)
{
    Text text = {.arena = arena};
    for (size_t i = 0; i < JSON_LENGTH(result, "/sites"); i++) {
        json_object *site = json_at(result, "/sites/%zu", i);
        if (JSON_INT(site, "/rank") > hotspots)
            break;
        if (json_at(site, "/parent"))
            text_addf(&text, " %d", JSON_INT(site, "/line"));
        else
            text_addf(&text, "%s%s %s:%d", i ? "\n" : "", JSON_STRING(site, "/kind"),
                      JSON_STRING(site, "/path"), JSON_INT(site, "/line"));
    }
    return text_string(&text);
}

// The rules that fire on a hotspot or its loops.
static const char *rules(json_object *result, int rank)
{
    Strings names = {0};
    for (size_t i = 0; i < JSON_LENGTH(result, "/sites"); i++) {
        json_object *site = json_at(result, "/sites/%zu", i);
        for (size_t h = 0; JSON_INT(site, "/rank") == rank && h < JSON_LENGTH(site, "/hints"); h++)
            ARRAY_PUSH(arena, &names, JSON_STRING(site, "/hints/%zu/rule", h));
    }
    return join_strings(arena, &names, " ");
}

TEST(sparse)
{
    json_object *result = analyse("sparse");
    assert_string_equal(ranking(result, 6), "region solver/smoother.c:21 23 25\n"
                                            "region linalg/matrix.c:15 17 19\n"
                                            "function linalg/assemble.c:13 23 26\n"
                                            "region linalg/vector.c:36 38\n"
                                            "region linalg/vector.c:25 27\n"
                                            "region solver/smoother.c:15 17");
    assert_contains(rules(result, 1), "imbalance");
    assert_contains(rules(result, 1), "vector-gather");
    assert_lacks(rules(result, 2), "imbalance");
    assert_contains(rules(result, 3), "serial");
    assert_contains(json_object_to_json_string(json_at(result, "/hints")), "runtime-wait");
}

TEST(forall)
{
    assert_string_equal(ranking(analyse("forall"), 4), "region kernels/scatter.cpp:11 9 12 14\n"
                                                       "region kernels/absorb.cpp:28 9 29\n"
                                                       "function kernels/population.cpp:6 9 14\n"
                                                       "region kernels/absorb.cpp:14 9 15");
}

TEST(stencil)
{
    json_object *result = analyse("stencil");
    assert_string_equal(ranking(result, 6), "region omp/step.cpp:23 24\n"
                                            "region omp/step.cpp:10 11\n"
                                            "region omp/step.cpp:36 37 38\n"
                                            "region omp/halo.cpp:8 9\n"
                                            "region omp/halo.cpp:27 28\n"
                                            "region omp/halo.cpp:14 15");
    assert_contains(rules(result, 1), "scaling");
    assert_lacks(rules(result, 2), "scaling");
}

TEST(heat)
{
    json_object *result = analyse("heat");
    assert_string_equal(ranking(result, 5), "region conduction.f90:17\n"
                                            "region conduction.f90:30\n"
                                            "function edges.f:16\n"
                                            "region edges.f:5\n"
                                            "region conduction.f90:51");
    assert_contains(rules(result, 1), "run-difference");
    assert_lacks(rules(result, 2), "run-difference");
}

RUN_TESTS(CASE(sparse), CASE(forall), CASE(stencil), CASE(heat))
