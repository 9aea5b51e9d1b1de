// A weight matrix, packed for the product kernel.
#pragma once

#include <span>

#include "simd/matrix.hpp"

namespace phylodep {

// Outputs go to rows of a Matrix, as whole panels are written.
class Linear {
 public:
  // `weights` is indexed [input, output]. An empty `bias` means zeros.
  explicit Linear(ConstView weights, std::span<const float> bias = {});

  int inputs() const { return inputs_; }
  int outputs() const { return bias_.columns(); }

  // out = in * weights + bias
  void apply(ConstView in, View<float> out) const;
  // out += in * weights
  void accumulate(ConstView in, View<float> out) const;

 private:
  void multiply(ConstView in, ConstView start, View<float> out) const;

  int inputs_;
  Matrix panels_;  // [panel, input * kPanel + column within the panel]
  Matrix bias_;
};

Matrix transposed(ConstView matrix);

// out += transposed(left) * right, where `right` and `out` are rows of a Matrix.
void accumulate_outer(ConstView left, ConstView right, View<float> out);

}  // namespace phylodep
