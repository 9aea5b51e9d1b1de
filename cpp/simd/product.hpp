// The matrix product, in tiles that stay in registers. For kernels.cpp alone.
#pragma once

#include "simd/kernels.hpp"
#include "simd/vector.hpp"

namespace phylodep::PHYLODEP_TARGET {

// A tile's sums, one row of weights and one input must fit the registers: 24 + 4 + 1 of AVX-512's
// 32, 12 + 2 + 1 of AVX2's 16, and 8 + 4 + 1 of the baseline's 16.
constexpr int kVectorsPerPanel = kPanel / kLanes;
constexpr int kTilePanels = kLanes == 16 ? 4 : 1;
constexpr int kTileRows = kLanes == 4 ? 2 : 6;

// The two kinds of product differ only in these steps.
inline Floats start_of(const auto& product, int row, int column) {
  return load(product.start + (row * product.start_stride) + column);
}

inline Floats first_sum(const Product<float>& product, int row, int column) {
  return start_of(product, row, column);
}
inline Integers first_sum(const ByteProduct&, int, int) { return Integers{}; }

inline Floats spread(float cell) { return broadcast(cell); }
inline Bits spread(Quad cell) { return cell + Bits{}; }

inline Floats result(const Product<float>&, int, int, Floats sum) { return sum; }
inline Floats result(const ByteProduct& product, int row, int column, Integers sum) {
  const auto [low, step] = product.row_scales[row];
  const Floats base = multiply_add(broadcast(low), load(product.column_sums + column),
                                   start_of(product, row, column));
  return multiply_add(__builtin_convertvector(sum, Floats),
                      step * load(product.column_steps + column), base);
}

// Takes the product by value, which tells the compiler that no store changes it.
template <int Rows, int Panels>
inline void multiply_tile(const auto product, int first_row, int first_panel) {
  using Cells = decltype(spread(*product.left));
  constexpr int kVectors = Panels * kVectorsPerPanel;
  const auto column = [=](int v) { return (first_panel * kPanel) + (v * kLanes); };

  decltype(first_sum(product, 0, 0)) sums[Rows][kVectors];
#pragma GCC unroll 8
  for (int row = 0; row < Rows; ++row) {
#pragma GCC unroll 8
    for (int v = 0; v < kVectors; ++v)
      sums[row][v] = first_sum(product, first_row + row, column(v));
  }

  const auto* left = product.left + (first_row * product.left_row_stride);
  const auto* right = product.right + (first_panel * product.right_panel_stride);
  for (int k = 0; k < product.depth; ++k) {
    Cells weights[kVectors];
#pragma GCC unroll 8
    for (int v = 0; v < kVectors; ++v) {
      const auto* panel = right + (v / kVectorsPerPanel * product.right_panel_stride);
      weights[v] =
          load<Cells>(panel + (k * product.right_depth_stride) + (v % kVectorsPerPanel * kLanes));
    }
#pragma GCC unroll 8
    for (int row = 0; row < Rows; ++row) {
      const Cells input =
          spread(left[(row * product.left_row_stride) + (k * product.left_depth_stride)]);
#pragma GCC unroll 8
      for (int v = 0; v < kVectors; ++v)
        sums[row][v] = multiply_add(input, weights[v], sums[row][v]);
    }
  }

#pragma GCC unroll 8
  for (int row = 0; row < Rows; ++row) {
    float* out = product.out + ((first_row + row) * product.out_stride);
#pragma GCC unroll 8
    for (int v = 0; v < kVectors; ++v) {
      store(out + column(v), result(product, first_row + row, column(v), sums[row][v]));
    }
  }
}

// Covers the rows from `row` on with the tallest tiles that fit.
template <int Rows, int Panels>
inline void multiply_rows(const auto& product, int row, int panel) {
  for (; row + Rows <= product.rows; row += Rows) multiply_tile<Rows, Panels>(product, row, panel);
  if constexpr (Rows > 1) multiply_rows<Rows - 1, Panels>(product, row, panel);
}

// Panels are the outer loop, so a strip of weights stays in cache while all the rows pass it.
template <int Panels>
inline void multiply_panels(const auto& product, int panel) {
  for (; panel + Panels <= product.panels; panel += Panels) {
    multiply_rows<kTileRows, Panels>(product, 0, panel);
  }
  if constexpr (Panels > 1) multiply_panels<Panels - 1>(product, panel);
}

template <typename Kind>
inline void multiply(const Kind& product) {
  multiply_panels<kTilePanels>(product, 0);
}

}  // namespace phylodep::PHYLODEP_TARGET
