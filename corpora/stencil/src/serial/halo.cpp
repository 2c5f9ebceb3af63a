#include "../grid.hpp"

namespace wave {

// Walls: the halo mirrors the cells beside it.
void reflect(Grid<double> &field)
{
  // One thread.
  for (int j = 1; j <= field.ny; j++) {
    field(0, j) = field(1, j);
    field(field.nx + 1, j) = field(field.nx, j);
  }

  // One thread.
  for (int i = 1; i <= field.nx; i++) {
    field(i, 0) = field(i, 1);
    field(i, field.ny + 1) = field(i, field.ny);
  }
}

// The side walls of several fields at once.
void reflect(std::vector<Grid<double> *> &fields)
{
  // One thread.
  for (std::size_t f = 0; f < fields.size(); f++) {
    Grid<double> &field = *fields[f];
  // One thread.
    for (int j = 1; j <= field.ny; j++) {
      field(0, j) = field(1, j);
      field(field.nx + 1, j) = field(field.nx, j);
    }
  }
}

} // namespace wave
