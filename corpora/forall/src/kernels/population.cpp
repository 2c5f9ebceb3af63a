#include "kernels.hpp"

namespace transport {

// Summed in order, so that the result does not depend on the number of threads.
double population(const Problem &problem)
{
  double total = 0.0;
  double *sum = &total;
  const int groups = problem.groups;
  const Field flux = problem.flux;

  portable::forall<portable::Sequential>(0, problem.zones, KERNEL_LAMBDA(int zone) {
    for (int group = 0; group < groups; ++group) {
      *sum += flux(zone, group);
    }
  });
  return total;
}

} // namespace transport
