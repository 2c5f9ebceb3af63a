// Loops whose way of running is a template argument.
#pragma once

#ifdef __CUDACC__
#define KERNEL_LAMBDA [=] __device__
#else
#define KERNEL_LAMBDA [=]
#endif

namespace portable {

struct Sequential {};
struct Threads {};

} // namespace portable

#include "openmp/forall.hpp"
#include "sequential/forall.hpp"

namespace portable {

template <typename Policy, typename Body>
inline void forall(int begin, int end, Body body)
{
  run(Policy{}, begin, end, body);
}

} // namespace portable
