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
  return std::abs(value) <= 2 * kLargestWeight
             ? static_cast<int>(value + std::copysign(0.5F, value))
             : 0;
}

}  // namespace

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
  for (int input = 0; input < inputs_; ++input) {
    for (int column = 0; column < outputs(); ++column) {
      steps[column] = std::max(steps[column], std::abs(weights[input][column]) / kLargestWeight);
    }
  }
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
  multiply(in, {bias_[0], in.rows, outputs(), 0}, out);
}

void Linear::accumulate(ConstView in, View<float> out) const { multiply(in, out, out); }

void Linear::multiply(ConstView in, ConstView start, View<float> out) const {
  const Kernels& simd = kernels();
  if (precision_ == Precision::kFloat32) {
    simd.multiply(product_of(in, floats_, start, out));
    return;
  }
  thread_local Padded<Quad> bytes;
  thread_local std::vector<RowScale> scales;
  bytes.resize(in.rows, padded(inputs_) / kQuad);
  scales.resize(std::max<std::size_t>(scales.size(), in.rows));
  simd.quantise(in.data, in.stride, in.rows, inputs_, bytes[0], bytes.stride(), scales.data());
  simd.multiply_bytes({product_of<Quad>(bytes.view(), quads_, start, out), scales.data(),
                       column_steps_[0], column_sums_[0]});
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
