#pragma once

namespace portable {

// A row-major window on memory that someone else owns.
template <typename T>
struct View {
  T *data;
  int width;

  T &operator()(int row, int column) const { return data[row * width + column]; }
};

} // namespace portable
