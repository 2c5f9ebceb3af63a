namespace a::b { template <class T> requires C<T> struct [[x]] S final : B<T> {
public:
  S(int n = 1) try : m{n}, k(2) { } catch (...) { }
  auto operator()(T &&x) const noexcept -> V<T> { return r<P>(x, [=](int i) mutable { k<<<1, 2>>>(R"(})"); }); }
  ~S() { switch (m) { case 1: FOR_EACH(x) { ({ for (;;); }); } } }
}; }
extern "C" { int (*f(a, b))() int a; char *b; { run(LAMBDA(int i) { 1'000; }); } /* } */ }
