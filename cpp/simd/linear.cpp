#include "simd/linear.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "simd/dispatch.hpp"

namespace phylodep {
namespace {

constexpr int kQuad = sizeof(Quad);

template <typename Cell>
Product<Cell> product_of(View<const Cell> in, const Padded<Cell>& panels, ConstView start,
                         View<float> out) {
  return {
      .rows = in.rows,
      .depth = panels.columns() / kPanel,
      .panels = panels.rows(),
      .left = in.data,
      .left_row_stride = in.stride,
      .left_depth_stride = 1,
      .right = panels[0],
      .right_panel_stride = panels.stride(),
      .right_depth_stride = kPanel,
      .start = start.data,
      .start_stride = start.stride,
      .out = out.data,
      .out_stride = out.stride,
  };
}

// The nearest whole number, and 0 for NaN.
int rounded(float value) {
  return std::abs(value) <= kLargestByte + 1 ? static_cast<int>(value + std::copysign(0.5F, value))
                                             : 0;
}

// For each column, the finest step at which no weight leaves a byte and no narrow sum overflows.
void choose_steps(ConstView weights, float* steps) {
  constexpr int kGroup = kGroupQuads * kQuad;
  // Rounding may add a half to each of the weights in a sum.
  constexpr float kLargestSum = (INT16_MAX / kLargestByte) - (kGroup / 4.F);
  // By the half of a quad and then by sign, the sums of the weights' sizes.
  Matrix sums(4, weights.columns);
  for (int input = 0; input < weights.rows; ++input) {
    if (input % kGroup == 0) sums.fill(0);
    float* positive = sums[input % kQuad / 2 * 2];
    float* negative = positive + sums.stride();
    for (int column = 0; column < weights.columns; ++column) {
      const float weight = weights[input][column];
      positive[column] += std::max(weight, 0.F);
      negative[column] -= std::min(weight, 0.F);
      const float for_sum = std::max(positive[column], negative[column]) / kLargestSum;
      steps[column] = std::max({steps[column], std::abs(weight) / kLargestByte, for_sum});
    }
  }
}

}  // namespace

void Operand::set(ConstView rows, Precision precision) {
  floats = rows;
  if (precision == Precision::kFloat32) return;
  scales.resize(std::max<std::size_t>(scales.size(), rows.rows));
  kernels().measure(rows_of(rows), scales.data());
  round();
}

void Operand::round() {
  constexpr int kGroup = kGroupQuads * kQuad;
  bytes.resize(1, floats.rows * kGroupQuads * ((floats.columns + kGroup - 1) / kGroup));
  kernels().round_to_bytes(rows_of(floats), scales.data(), bytes[0]);
}

Precision fastest_precision() {
  return kernels().has_fast_bytes ? Precision::kInt8 : Precision::kFloat32;
}

Linear::Linear(ConstView weights, Precision precision, std::span<const float> bias)
    : inputs_(weights.rows), precision_(precision), bias_(1, weights.columns) {
  std::ranges::copy(bias, bias_[0]);
  if (precision == Precision::kInt8) {
    pack_bytes(weights);
  } else {
    pack_floats(weights);
  }
}

void Linear::pack_floats(ConstView weights) {
  floats_.resize(bias_.stride() / kPanel, inputs_ * kPanel);
  for (int panel = 0; panel < floats_.rows(); ++panel) {
    const int first = panel * kPanel;
    const int count = std::min(kPanel, outputs() - first);
    for (int input = 0; input < inputs_; ++input) {
      std::copy_n(weights[input] + first, count, floats_[panel] + (input * kPanel));
    }
  }
}

void Linear::pack_bytes(ConstView weights) {
  quads_.resize(bias_.stride() / kPanel, (inputs_ + kQuad - 1) / kQuad * kPanel);
  column_steps_.resize(1, outputs());
  column_sums_.resize(1, outputs());
  float* steps = column_steps_[0];
  choose_steps(weights, steps);
  for (int input = 0; input < inputs_; ++input) {
    for (int column = 0; column < outputs(); ++column) {
      const int byte = rounded(weights[input][column] / steps[column]);
      column_sums_[0][column] += static_cast<float>(byte) * steps[column];
      quads_[column / kPanel][(input / kQuad * kPanel) + (column % kPanel)] |=
          Quad{static_cast<std::uint8_t>(byte)} << (static_cast<Quad>(input) % kQuad * 8);
    }
  }
}

void Linear::apply(ConstView in, View<float> out) const {
  Operand operand;
  operand.set(in, precision_);
  apply(operand, out);
}

void Linear::apply(const Operand& in, View<float> out) const {
  multiply(in, {bias_[0], in.floats.rows, outputs(), 0}, out);
}

void Linear::accumulate(const Operand& in, View<float> out) const { multiply(in, out, out); }

void Linear::multiply(const Operand& in, ConstView start, View<float> out) const {
  if (precision_ == Precision::kFloat32) {
    kernels().multiply(product_of(in.floats, floats_, start, out));
  } else {
    kernels().multiply_bytes(
        {product_of<Quad>({in.bytes[0], in.floats.rows, 0, 0}, quads_, start, out),
         in.scales.data(), column_steps_[0], column_sums_[0]});
  }
}

Matrix transposed(ConstView matrix) {
  Matrix result(matrix.columns, matrix.rows);
  for (int row = 0; row < matrix.rows; ++row) {
    for (int column = 0; column < matrix.columns; ++column)
      result[column][row] = matrix[row][column];
  }
  return result;
}

void accumulate_outer(ConstView left, ConstView right, View<float> out) {
  kernels().multiply({
      .rows = left.columns,
      .depth = left.rows,
      .panels = padded(right.columns) / kPanel,
      .left = left.data,
      .left_row_stride = 1,
      .left_depth_stride = left.stride,
      .right = right.data,
      .right_panel_stride = kPanel,
      .right_depth_stride = right.stride,
      .start = out.data,
      .start_stride = out.stride,
      .out = out.data,
      .out_stride = out.stride,
  });
}

}  // namespace phylodep
