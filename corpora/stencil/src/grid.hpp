#pragma once

#include <cstddef>
#include <vector>

namespace wave {

// A plane of values with a halo one cell wide.
template <typename T>
class Grid {
public:
  Grid(int nx, int ny) : nx(nx), ny(ny), cells(std::size_t(nx + 2) * (ny + 2)) {}

  T &operator()(int i, int j) { return cells[std::size_t(j) * (nx + 2) + i]; }
  const T &operator()(int i, int j) const { return cells[std::size_t(j) * (nx + 2) + i]; }

  int nx, ny;

private:
  std::vector<T> cells;
};

// omp/ and serial/ each implement these; a build takes one of the two folders.
void accelerate(const Grid<double> &height, Grid<double> &speed, double courant);
void advance(Grid<double> &height, const Grid<double> &speed, double dt);
void reflect(Grid<double> &field);
void reflect(std::vector<Grid<double> *> &fields);
template <typename T>
double energy(const Grid<T> &field);

} // namespace wave
