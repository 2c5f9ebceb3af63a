// A drop falls into a square basin.
#include "grid.hpp"

#include <cstdio>

int main()
{
  const int n = 128;
  wave::Grid<double> height(n, n), speed(n, n);
  std::vector<wave::Grid<double> *> fields{&height, &speed};
  height(n / 2, n / 2) = 1.0;

  for (int step = 0; step < 100; step++) {
    wave::reflect(height);
    wave::accelerate(height, speed, 0.5);
    wave::advance(height, speed, 0.5);
    if (step % 10 == 0) {
      wave::reflect(fields);
      std::printf("%3d %.6e\n", step, wave::energy(speed));
    }
  }
}
