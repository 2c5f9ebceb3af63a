#include "kernels.hpp"

namespace transport {

// Each group's source is what the other groups scatter into it.
void scatter(const Problem &problem)
{
  const int groups = problem.groups;
  const Field flux = problem.flux, source = problem.source, transfer = problem.transfer;

  portable::forall<portable::Threads>(0, problem.zones, KERNEL_LAMBDA(int zone) {
    for (int to = 0; to < groups; ++to) {
      double gain = 1.0;
      for (int from = 0; from < groups; ++from) {
        gain += transfer(from, to) * flux(zone, from);
      }
      source(zone, to) = gain;
    }
  });
}

} // namespace transport
