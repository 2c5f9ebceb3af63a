#include "kernels.hpp"

#include <cmath>

namespace transport {

// In an infinite medium.
void absorb(const Problem &problem)
{
  const int groups = problem.groups;
  const Field flux = problem.flux, source = problem.source;
  const double *removal = problem.removal;

  portable::forall<portable::Threads>(0, problem.zones, KERNEL_LAMBDA(int zone) {
    for (int group = 0; group < groups; ++group) {
      flux(zone, group) = source(zone, group) / removal[group];
    }
  });
}

// In zones so thin that some neutrons escape.
void absorb(const Problem &problem, double leakage)
{
  const int groups = problem.groups;
  const Field flux = problem.flux, source = problem.source;
  const double *removal = problem.removal;

  portable::forall<portable::Threads>(0, problem.zones, KERNEL_LAMBDA(int zone) {
    for (int group = 0; group < groups; ++group) {
      double kept = 1.0 - std::exp(-removal[group] / leakage);
      flux(zone, group) = kept * source(zone, group) / removal[group];
    }
  });
}

} // namespace transport
