#include "simd/linear.hpp"

#include <algorithm>

#include "simd/dispatch.hpp"

namespace phylodep {

Linear::Linear(ConstView weights, std::span<const float> bias)
    : inputs_(weights.rows),
      panels_(padded(weights.columns) / kPanel, weights.rows * kPanel),
      bias_(1, weights.columns) {
  for (int panel = 0; panel < panels_.rows(); ++panel) {
    const int first = panel * kPanel;
    const int count = std::min(kPanel, weights.columns - first);
    for (int input = 0; input < inputs_; ++input) {
      std::copy_n(weights[input] + first, count, panels_[panel] + (input * kPanel));
    }
  }
  std::ranges::copy(bias, bias_[0]);
}

void Linear::apply(ConstView in, View<float> out) const {
  multiply(in, {bias_[0], in.rows, outputs(), 0}, out);
}

void Linear::accumulate(ConstView in, View<float> out) const { multiply(in, out, out); }

void Linear::multiply(ConstView in, ConstView start, View<float> out) const {
  kernels().multiply({
      .rows = in.rows,
      .depth = inputs_,
      .panels = panels_.rows(),
      .left = in.data,
      .left_row_stride = in.stride,
      .left_depth_stride = 1,
      .right = panels_[0],
      .right_panel_stride = panels_.stride(),
      .right_depth_stride = kPanel,
      .start = start.data,
      .start_stride = start.stride,
      .out = out.data,
      .out_stride = out.stride,
  });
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
