#include "../grid.hpp"

namespace wave {

// The five-point Laplacian of the height drives the speed.
void accelerate(const Grid<double> &height, Grid<double> &speed, double courant)
{
  const int nx = height.nx, ny = height.ny;

  // One thread.
  for (int j = 1; j <= ny; j++) {
    for (int i = 1; i <= nx; i++) {
      double around = height(i - 1, j) + height(i + 1, j) + height(i, j - 1) + height(i, j + 1);
      speed(i, j) += courant * (around - 4.0 * height(i, j));
    }
  }
}

void advance(Grid<double> &height, const Grid<double> &speed, double dt)
{
  const int nx = height.nx, ny = height.ny;

  // One thread.
  for (int j = 1; j <= ny; j++) {
    for (int i = 1; i <= nx; i++) {
      height(i, j) += dt * speed(i, j);
    }
  }
}

template <typename T>
double energy(const Grid<T> &field)
{
  double sum = 0.0;

  // One thread.
  for (int j = 1; j <= field.ny; j++) {
    for (int i = 1; i <= field.nx; i++) {
      sum += field(i, j) * field(i, j);
    }
  }
  return 0.5 * sum;
}

template double energy(const Grid<float> &);
template double energy(const Grid<double> &);

} // namespace wave
