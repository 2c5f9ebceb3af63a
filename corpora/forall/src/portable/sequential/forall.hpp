#pragma once

namespace portable {

template <typename Body>
inline void run(Sequential, int begin, int end, Body body)
{
  // In order, on the calling thread.
  for (int i = begin; i < end; ++i) {
    body(i);
  }
}

} // namespace portable
