// A weight matrix, packed for the product kernel.
#pragma once

#include <cstdint>
#include <span>

#include "simd/matrix.hpp"

namespace phylodep {

// With 8 bits, each column of weights and each row of inputs is rounded on a scale of its own.
enum class Precision : std::uint8_t { kFloat32, kInt8 };

Precision fastest_precision();

// Inputs and outputs are rows of a Matrix, as whole panels are read and written.
class Linear {
 public:
  // `weights` is indexed [input, output]. An empty `bias` means zeros.
  Linear(ConstView weights, Precision precision, std::span<const float> bias = {});

  int inputs() const { return inputs_; }
  int outputs() const { return bias_.columns(); }

  // out = in * weights + bias
  void apply(ConstView in, View<float> out) const;
  // out += in * weights
  void accumulate(ConstView in, View<float> out) const;

 private:
  void pack_floats(ConstView weights);
  void pack_bytes(ConstView weights);
  void multiply(ConstView in, ConstView start, View<float> out) const;

  int inputs_;
  Precision precision_;
  Matrix bias_;

  // Indexed [panel, depth * kPanel + column within the panel]. One of the two is empty.
  Matrix floats_;
  Padded<Quad> quads_;
  Matrix column_steps_;
  Matrix column_sums_;
};

Matrix transposed(ConstView matrix);

// out += transposed(left) * right, where `right` and `out` are rows of a Matrix.
void accumulate_outer(ConstView left, ConstView right, View<float> out);

}  // namespace phylodep
