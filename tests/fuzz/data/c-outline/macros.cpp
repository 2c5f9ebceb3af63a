#include "a.h"
#define STR(x) #x
#define OMP(...) _Pragma(STR(omp __VA_ARGS__))
#define EACH(i, n, body) for (int i = 0; i < n; i++) body
#define NAME(n) n##_kernel
#define OPEN namespace app {
OPEN
void NAME(f)(int n) {
  OMP(parallel for collapse(2)) EACH(i, n, { EACH(j, n, g(i);) })
#if A
  while (n--) {
#elif !defined(B)
#pragma omp task \
  untied
  for (;;) {
#else
  { again:
#endif
    if (n) goto again; else do n++; while (n < 3);
  }
}
}
#undef OMP
#pragma omp simd
