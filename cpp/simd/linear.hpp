// A weight matrix, packed for the product kernel.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "simd/matrix.hpp"

namespace phylodep {

// With 8 bits, each column of weights and each row of inputs is rounded on a scale of its own.
enum class Precision : std::uint8_t { kFloat32, kInt8 };

Precision fastest_precision();

// The left side of products. In 8 bits it is rounded once, however many matrices it meets.
struct Operand {
  // It keeps a view of the rows.
  void set(ConstView rows, Precision precision);
  // For one who has set `floats` and their `scales` already.
  void round();

  ConstView floats;
  Padded<Quad> bytes;
  std::vector<RowScale> scales;
};

// Inputs and outputs are rows of a Matrix, as whole panels are read and written.
class Linear {
 public:
  // `weights` is indexed [input, output]. An empty `bias` means zeros.
  Linear(ConstView weights, Precision precision, std::span<const float> bias = {});

  int inputs() const { return inputs_; }
  Precision precision() const { return precision_; }
  int outputs() const { return bias_.columns(); }

  // out = in * weights + bias
  void apply(const Operand& in, View<float> out) const;
  // The same, but in 8 bits it allocates.
  void apply(ConstView in, View<float> out) const;
  // out += in * weights
  void accumulate(const Operand& in, View<float> out) const;

 private:
  void pack_floats(ConstView weights);
  void pack_bytes(ConstView weights);
  void multiply(const Operand& in, ConstView start, View<float> out) const;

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
