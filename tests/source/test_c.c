// Functions, lambdas, loops and directives in C and C++.
#include "sketch.h"

TEST(loops_end_with_their_statement)
{
    assert_outline("a.c",
                   "void f(int n) {\n"
                   "  for (;;)\n"
                   "    if (n) while (n)\n"
                   "      n--;\n"
                   "    else if (n > 1) g();\n"
                   "    else\n"
                   "      h();\n"
                   "  do\n"
                   "    n++;\n"
                   "  while (n < 3);\n"
                   "  do { n = 0; } while (0);\n"
                   "  switch (n) { case 1: for (;;) ; default: break; }\n"
                   "  n = ({ int s = 0; for (;;) s++;\n"
                   "         s; });\n"
                   "}\n",
                   "1-15 f\n"
                   " 2-7 for\n"
                   "  3-4 while\n"
                   " 8-10 do\n"
                   " 12-12 for\n"
                   " 13-13 for\n");
}

TEST(a_backward_goto_is_a_loop)
{
    assert_outline("a.c",
                   "void f(int n) {\n"
                   "  if (!n) goto done;\n"
                   "again:\n"
                   "  for (;;) if (n--) goto again;\n"
                   "  while (n) { inside: n--; }\n"
                   "  goto inside;\n"
                   "done: ;\n"
                   "}\n",
                   "1-8 f\n"
                   " 3-4 goto\n"
                   "  4-4 for\n"
                   " 5-5 while\n");
}

TEST(comments_and_strings_hold_no_code)
{
    assert_outline("a.cpp",
                   "void f() {\n"
                   "  /* for (;;) { */ // while (1) { \\\n"
                   "  for (;;) {\n"
                   "  auto s = R\"x(for (;;) { )\"\n"
                   "#pragma omp parallel\n"
                   "  )x\";\n"
                   "  for (int i = 1'000; i != '}'; i++) g(\"}\");\n"
                   "}\n",
                   "1-8 f\n"
                   " 7-7 for\n");
}

TEST(c_declarators)
{
    assert_outline("a.c",
                   "struct point { int x; } origin = {0};\n"
                   "static struct point shifted(struct point p) { return p; }\n"
                   "int (*handler(int n))(double) { return 0; }\n"
                   "int (plain)(int n) { return n; }\n"
                   "__attribute__((hot)) int\n"
                   "class(int new) { return new; }\n"
                   "double old(a, n)\n"
                   "  double *a; int n;\n"
                   "{ for (;;); }\n"
                   "int declared(size_t) UNUSED;\n"
                   "int table[] = { 1, 2 };\n"
                   "void F77(relax, RELAX)(int *n) { int nested(int k) { return k; } }\n",
                   "2-2 shifted\n"
                   "3-3 handler\n"
                   "4-4 plain\n"
                   "6-6 class\n"
                   "7-9 old\n"
                   " 9-9 for\n"
                   "12-12 relax\n"
                   " 12-12 relax::nested\n");
}

TEST(scopes)
{
    assert_outline("a.cpp",
                   "namespace a::b { inline namespace v1 { namespace {\n"
                   "struct API alignas(8) Grid final : Base<int, 2> {\n"
                   "public:\n"
                   "  struct Cell { void clear() {} };\n"
                   "  friend bool near(Grid, Grid) { return true; }\n"
                   "  enum class Side : int { left };\n"
                   "};\n"
                   "} } }\n"
                   "extern \"C\" { void entry() { struct Local { void run() {} } local; } }\n"
                   "template <class T> template <int N> void ns::Box<T, 3>::fill() {}\n",
                   "4-4 a::b::v1::Grid::Cell::clear\n"
                   "5-5 a::b::v1::near\n"
                   "9-9 entry\n"
                   " 9-9 entry::Local::run\n"
                   "10-10 ns::Box::fill\n");
}

TEST(special_members_and_operators)
{
    assert_outline("a.cpp",
                   "struct V {\n"
                   "  V() = default;\n"
                   "  V(int n) : a(n), Base<int>{n},\n"
                   "             b(n) { for (;;); }\n"
                   "  V(char) try : a{1} { } catch (int) { }\n"
                   "    catch (...) { for (;;); }\n"
                   "  ~V() noexcept(false) {}\n"
                   "  int operator() [[nodiscard]] (int) const & { return 0; }\n"
                   "  int &operator[](int) { return a; }\n"
                   "  bool operator<(V) const { return a < b; }\n"
                   "  explicit operator const char *() { return 0; }\n"
                   "  void *operator new[](size_t) { return 0; }\n"
                   "  int a : 3, b{2};\n"
                   "};\n"
                   "V &V::operator>>=(int) { return *this; }\n",
                   "3-4 V::V\n"
                   " 4-4 for\n"
                   "5-6 V::V\n"
                   " 6-6 for\n"
                   "7-7 V::~V\n"
                   "8-8 V::operator()\n"
                   "9-9 V::operator[]\n"
                   "10-10 V::operator<\n"
                   "11-11 V::operator const char*\n"
                   "12-12 V::operator new[]\n"
                   "15-15 V::operator>>=\n");
}

TEST(what_stands_around_a_declarator)
{
    assert_outline("a.cpp",
                   "template <class T = int, enable_if_t<sizeof(T) < 8, int> = 0> T a(T) {}\n"
                   "auto b(int n) -> decltype(g(n)) {}\n"
                   "template <class T> requires C<T> && (N > 1) void c(T) {}\n"
                   "template <class T> void d(T t) requires requires(T u) { u + 1; }\n"
                   "{}\n"
                   "REGISTER(thing)\n"
                   "std::function<void(int)> e() const NOEXCEPT_IF(true) override {}\n"
                   "__global__ void __launch_bounds__(256) f(int *) {}\n"
                   "template <> [[gnu::hot]] void g<3>() {}\n"
                   "template <class T> concept C = requires(T t) { t.x(); };\n"
                   "TEST(suite, name) {}\n",
                   "1-1 a\n"
                   "2-2 b\n"
                   "3-3 c\n"
                   "4-5 d\n"
                   "7-7 e\n"
                   "8-8 f\n"
                   "9-9 g\n"
                   "11-11 TEST\n");
}

TEST(a_function_is_described)
{
    const SourceFile *file = outlined_text(
        "a.cpp", "static double\n"
                 "sum(const std::map<int, int> &m, int (*f)(int, int), int n = g(1, 2)) {}\n"
                 "template <class T> struct S { int get(void) const {} };\n");
    const Construct *sum = construct_number(file, 0), *get = construct_number(file, 1);
    assert_string_equal(join_strings(arena, &sum->parameters, "|"),
                        "const std :: map < int , int > & m|int ( * f ) ( int , int )|int n");
    assert_true(sum->is_static && !sum->is_const && !sum->is_template);
    assert_int_equal(sum->range.start.line, 1);
    assert_int_equal(sum->header.end.column, 4);
    assert_true(get->is_const && get->is_template && !get->is_static);
    assert_int_equal(get->parameters.count, 0);
}

TEST(lambdas_know_their_call)
{
    const SourceFile *file = outlined_text(
        "a.cu", "void f() {\n"
                "  lib::kernel<Policy<2>>(range(n), [=] __device__ (int i) mutable -> V<int> {\n"
                "    auto inner = [&]<class T>(T) { step(); };\n"
                "  });\n"
                "  int a[2]{1, 2}, *p = new int[n]{};\n"
                "  each(n, KOKKOS_LAMBDA(int i) { for (;;); });\n"
                "  launch<<<1, 2>>>(a < b && c > (d), x.template get<0>());\n"
                "}\n");
    assert_string_equal(sketch(file), "1-8 f\n"
                                      " 2-4 lambda in kernel\n"
                                      "  3-3 lambda\n"
                                      " 6-6 lambda in each\n"
                                      "  6-6 for\n");
    assert_string_equal(calls_of(construct_number(file, 0)),
                        "lib::kernel range step each launch get");
    const Call *holder = construct_number(file, 1)->holder;
    assert_int_equal(holder->range.start.column, 3);
    assert_int_equal(holder->range.end.line, 4);
}

TEST(directives_hold_their_statement)
{
    const SourceFile *file = outlined_text("a.c", "#pragma omp declare simd\n"
                                                  "void f() {\n"
                                                  "#pragma omp parallel /* why */ num_threads(4)\n"
                                                  "#pragma omp for simd collapse(2), \\\n"
                                                  "    schedule( dynamic, 4 ) nowait\n"
                                                  "#pragma GCC ivdep\n"
                                                  "  UNROLL for (;;) for (;;) {\n"
                                                  "#pragma omp ordered depend(source)\n"
                                                  "#pragma omp atomic update\n"
                                                  "    n++;\n"
                                                  "  }\n"
                                                  "#pragma omp barrier\n"
                                                  "#pragma omp target update to(n)\n"
                                                  "# pragma omp target data map(n)\n"
                                                  "  { _Pragma(\"omp task\") g(); }\n"
                                                  "}\n");
    assert_string_equal(sketch(file),
                        "2-16 f\n"
                        " 3-11 omp parallel: num_threads(4)\n"
                        "  4-11 omp for simd: collapse(2), schedule( dynamic, 4 ) nowait\n"
                        "   7-11 for\n"
                        "    7-11 for\n"
                        "     9-10 omp atomic: update\n"
                        " 14-15 omp target data: map(n)\n"
                        "  15-15 omp task\n");
    const Construct *parallel = construct_number(file, 1), *loop = construct_number(file, 2);
    assert_int_equal(parallel->collapse, 0);
    assert_int_equal(loop->collapse, 2);
    assert_int_equal(loop->header.end.line, 5);
    assert_true(directive_has_word(loop, "simd") && !directive_has_word(loop, "parallel"));
    assert_string_equal(directive_clause(arena, loop, "schedule"), "dynamic, 4");
    assert_string_equal(directive_clause(arena, loop, "nowait"), "");
    assert_null(directive_clause(arena, loop, "dynamic"));
    assert_true(directive_is_outlined(parallel) &&
                directive_is_outlined(construct_number(file, 7)));
    assert_false(directive_is_outlined(loop) || directive_is_outlined(construct_number(file, 6)));
}

TEST(lines_lead_to_constructs)
{
    const SourceFile *file = outlined_text("a.c", "void f() {\n"
                                                  "  for (i = 0; i < n; i++)\n"
                                                  "    a();\n"
                                                  "  b();\n"
                                                  "  for (i=0; /* again */\n"
                                                  "       i<n; i++) c();\n"
                                                  "}\n"
                                                  "\n"
                                                  "void g() { for (i = 0; i < n; i++); }\n");
    const Construct *f = construct_number(file, 0), *first = construct_number(file, 1),
                    *second = construct_number(file, 2);
    assert_ptr_equal(outline_construct_at(file->outline, 3), first);
    assert_ptr_equal(outline_construct_at(file->outline, 4), f);
    assert_null(outline_construct_at(file->outline, 8));
    assert_true(construct_holds(f, second) && !construct_holds(first, second));
    assert_ptr_equal(construct_enclosing(second, CONSTRUCT_FUNCTION), f);
    assert_string_equal(construct_signature(arena, second), "for(i=0;i<n;i++)");
    assert_int_equal(first->ordinal, 0);
    assert_int_equal(second->ordinal, 1);
    assert_int_equal(construct_number(file, 4)->ordinal, 0);
}

TEST(line_ends_and_a_bom)
{
    const char *const ends[] = {"\n", "\r\n", "\r"};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        Strings lines = strings_of(WORDS("\xEF\xBB\xBFvoid f() {", "#pragma omp parallel \\",
                                         " for", "/* \xE9 */\tfo\\", "r (;;) \\", "g();", "}"));
        const SourceFile *file = outlined_text("a.cpp", join_strings(arena, &lines, ends[i]));
        assert_string_equal(sketch(file), "1-7 f\n 2-6 omp parallel for\n  4-6 for\n");
        assert_int_equal(construct_number(file, 0)->header.start.column, 6);
        assert_int_equal(construct_number(file, 2)->header.start.column, 9);
        assert_int_equal(source_line(file, 6).length, 4);
    }
}

TEST(fragments_and_headers)
{
    assert_outline("body.inc",
                   "for (;;) {\n"
                   "  while (n);\n"
                   "}\n",
                   "1-3 for\n"
                   " 2-2 while\n");
    assert_outline("a.tpp", "template <class T> void S<T>::f() {}", "1-1 S::f\n");
    assert_int_equal(outlined_text("a.h", "namespace a {\nint n;\n}\n")->language, LANGUAGE_CXX);
    assert_int_equal(outlined_text("b.h", "int f(void);\n")->language, LANGUAGE_C);
}

TEST(broken_code_keeps_what_follows)
{
    assert_outline("a.c",
                   "void f() { g(; for (;;); }\n"
                   "void unclosed() { if (n) {\n"
                   "void h() { for (;;); }\n",
                   "1-1 f\n"
                   " 1-1 for\n"
                   "2-3 unclosed\n"
                   " 3-3 unclosed::h\n"
                   "  3-3 for\n");
}

RUN_TESTS(CASE(loops_end_with_their_statement), CASE(a_backward_goto_is_a_loop),
          CASE(comments_and_strings_hold_no_code), CASE(c_declarators), CASE(scopes),
          CASE(special_members_and_operators), CASE(what_stands_around_a_declarator),
          CASE(a_function_is_described), CASE(lambdas_know_their_call),
          CASE(directives_hold_their_statement), CASE(lines_lead_to_constructs),
          CASE(line_ends_and_a_bom), CASE(fragments_and_headers),
          CASE(broken_code_keeps_what_follows))
