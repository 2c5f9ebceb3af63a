// Multigroup neutron balance in independent zones.
#pragma once

#include "../portable/forall.hpp"
#include "../portable/view.hpp"

namespace transport {

using Field = portable::View<double>; // zones by energy groups

struct Problem {
  int zones, groups;
  Field flux, source;
  Field transfer; // groups by groups
  const double *removal;
};

void scatter(const Problem &problem);
void absorb(const Problem &problem);
void absorb(const Problem &problem, double leakage);
double population(const Problem &problem);

} // namespace transport
