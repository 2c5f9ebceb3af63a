#include "support.h"

#include "ovannotate/symbols/symbol.h"

static const char *decoded(const char *text)
{
    static const char *const kinds[] = {"", " gcc", " clang", " line", " region"};
    Symbol symbol = symbol_decode(arena, text);
    bool numbered = symbol.number >= 0 && symbol.outlining != OUTLINED_UNNUMBERED;
    return arena_printf(arena, "%s|%s%s%s%s%s", symbol.scope, symbol.name ? symbol.name : "-",
                        kinds[symbol.outlining],
                        numbered ? arena_printf(arena, " %ld", symbol.number) : "",
                        symbol.in_lambda ? " lambda" : "", symbol.is_task ? " task" : "");
}

static void check(const char *const (*cases)[2], size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_string_equal(decoded(cases[i][0]), cases[i][1]);
}

TEST(gcc_regions_and_clones)
{
    static const char *const cases[][2] = {
        {"relax._omp_fn.12", "|relax gcc 12"},
        {"relax.constprop.0.isra.0", "|relax"},
        {"relax.part.1", "|relax"},
        {"relax._omp_fn.1.cold", "|relax gcc 1"},
        {"relax._omp_fn.1.lto_priv.0", "|relax gcc 1"},
        {"_ZN3sim4Grid5scaleEd._omp_fn.0", "sim::Grid|scale gcc 0"},
        {"sim::step(int) [clone ._omp_fn.2] [clone .cold]", "sim|step gcc 2"},
        {"step(int) (._omp_fn.3)", "|step gcc 3"},
        {"__flow_MOD_advance._omp_fn.0", "flow|advance gcc 0"},
        {"inner.0._omp_fn.1", "|inner gcc 1"},
        {"MAIN__._omp_fn.0", "|main program gcc 0"},
    };
    check(cases, COUNT_OF(cases));
}

TEST(clang_and_flang_regions)
{
    static const char *const cases[][2] = {
        {".omp_outlined.", "|- clang"},
        {".omp_outlined..30#0x47cf20", "|- clang 30"},
        {".omp_outlined._debug__.4", "|- clang 4"},
        {".omp_task_entry..6", "|- region task"},
        {"relax.omp_outlined", "|relax clang"},
        {"relax.omp_outlined.6", "|relax clang 6"},
        {"_Z1fi.omp_outlined.2", "|f clang 2"},
        {"f.omp_outlined_debug__.5.omp.reduction.reduction_func", "|f"},
        {"__omp_offloading_fe00_a74222_do_less_l25_debug__.omp_outlined", "|do_less line 25"},
        {"_QMflowPadvance..omp_par.1", "flow|advance region"},
        {"_QMflowFadvancePinner", "flow|inner"},
        {"_QPrelax", "|relax"},
        {"_QQmain..omp_par", "|main program region"},
        {"__nv_flow_advance__F1L12_1", "|flow_advance_ line 12"},
    };
    check(cases, COUNT_OF(cases));
    assert_int_equal(symbol_decode(arena, ".omp_outlined..30#0x47cf20").address, 0x47cf20);
    assert_int_equal(symbol_decode(arena, "f.omp_outlined_debug__.omp_outlined.2").depth, 1);
}

TEST(intel_regions)
{
    static const char *const cases[][2] = {
        {"move.extracted.27", "|move region"},
        {"flow_mp_advance_.DIR.OMP.PARALLEL.LOOP.2.split12", "flow|advance region"},
        {"flow_mp_advance_IP_inner_", "flow|inner"},
        {"L_two_words_248__par_region0_2.0", "|two_words line 248"},
        {"L__Z4simdPfll_27__par_loop1_2.3", "|simd line 27"},
        {"relax#omp#loop#2", "|relax region"},
        {"_INTERNAL8eaaea23::helper(int)", "|helper"},
        {"use_mp_library", "|use_mp_library"},
    };
    check(cases, COUNT_OF(cases));
}

TEST(cxx_signatures)
{
    static const char *const cases[][2] = {
        {"std::vector<int, std::allocator<int> > sim::Grid<3>::cells<float>(int) const",
         "sim::Grid|cells"},
        {"(anonymous namespace)::smooth(double*)", "|smooth"},
        {"Grid::operator()(int, int) const", "Grid|operator()"},
        {"Grid::operator<(Grid const&)", "Grid|operator<"},
        {"void operator<< <int>(Log&, int)", "|operator<<"},
        {"Grid::~Grid()", "Grid|~Grid"},
        {"name[abi:cxx11](int)", "|name"},
        {"decltype ({parm#1}+(1)) next<int>(int)", "|next"},
        {"log(char const*, ...)", "|log"},
        {"step(int)::{lambda(int)#1}::operator()(int) const [clone ._omp_fn.0]",
         "|step gcc 0 lambda"},
        {"step(int)::$_0::operator()(int) const", "|step lambda"},
        {"step()::Local::run()", "Local|run"},
        {"void forall<step(int)::{lambda(int)#2}>(int, step(int)::{lambda(int)#2})", "|forall"},
    };
    check(cases, COUNT_OF(cases));
}

TEST(cut_off_names_keep_their_whole_parameters)
{
    Symbol symbol = symbol_decode(arena, "flux(int, Buffer<double, 2>&, Buffer<double>&am...");
    assert_true(symbol.cut_off);
    assert_int_equal(symbol.parameters.count, 2);
    assert_string_equal(symbol.parameters.items[1], "Buffer<double, 2>&");
    assert_string_equal(decoded("_ZN3sim4Grid5scaleERKNSt7__cx..."), "sim::Grid|scale");
    assert_string_equal(decoded("_ZN3sim4Grid5sc..."), "|-");
    assert_string_equal(decoded("flux(int) [clone ._omp_fn.1..."), "|flux region");
}

TEST(every_prefix_of_a_name_can_be_decoded)
{
    static const char *const names[] = {"L__Z1fi_27__par_loop1",
                                        "__omp_offloading_1_2_f_l3",
                                        "__nv__F1L1",
                                        "_QMaFbPc",
                                        "a_mp__IP__",
                                        "_ZN1a99999999999999999999bE",
                                        "a<(b>c)>::operator() <x>(d[2])::{lambda()#1} [clone .e]"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        for (size_t length = 0; names[i][length]; length++)
            assert_non_null(symbol_decode(arena, arena_strndup(arena, names[i], length + 1)).scope);
}

RUN_TESTS(CASE(gcc_regions_and_clones), CASE(clang_and_flang_regions), CASE(intel_regions),
          CASE(cxx_signatures), CASE(cut_off_names_keep_their_whole_parameters),
          CASE(every_prefix_of_a_name_can_be_decoded))
