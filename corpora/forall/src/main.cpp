#include "kernels/kernels.hpp"

#include <cstdio>
#include <vector>

int main()
{
  const int zones = 2000, groups = 32;
  std::vector<double> flux(zones * groups), source(zones * groups);
  std::vector<double> transfer(groups * groups, 0.5 / groups), removal(groups, 1.0);
  const transport::Problem problem{zones,
                                   groups,
                                   {flux.data(), groups},
                                   {source.data(), groups},
                                   {transfer.data(), groups},
                                   removal.data()};

  for (int iteration = 0; iteration < 20; ++iteration) {
    transport::scatter(problem);
    if (iteration < 10)
      transport::absorb(problem);
    else
      transport::absorb(problem, 0.4);
    std::printf("%2d %.6e\n", iteration, transport::population(problem));
  }
}
