#pragma once

namespace portable {

template <typename Body>
inline void run(Threads, int begin, int end, Body body)
{
#pragma omp parallel for firstprivate(body)
  for (int i = begin; i < end; ++i) {
    body(i);
  }
}

} // namespace portable
