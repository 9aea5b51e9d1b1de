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

template <int Rows, int Panels>
inline void multiply_tile(const Product& product, int first_row, int first_panel) {
  constexpr int kVectors = Panels * kVectorsPerPanel;
  const int first_column = first_panel * kPanel;

  Floats sums[Rows][kVectors];
#pragma GCC unroll 8
  for (int row = 0; row < Rows; ++row) {
    const float* start = product.start + ((first_row + row) * product.start_stride) + first_column;
#pragma GCC unroll 8
    for (int v = 0; v < kVectors; ++v) sums[row][v] = load(start + (v * kLanes));
  }

  const float* left = product.left + (first_row * product.left_row_stride);
  const float* right = product.right + (first_panel * product.right_panel_stride);
  for (int k = 0; k < product.depth; ++k) {
    Floats weights[kVectors];
#pragma GCC unroll 8
    for (int v = 0; v < kVectors; ++v) {
      const float* panel = right + (v / kVectorsPerPanel * product.right_panel_stride);
      weights[v] = load(panel + (k * product.right_depth_stride) + (v % kVectorsPerPanel * kLanes));
    }
#pragma GCC unroll 8
    for (int row = 0; row < Rows; ++row) {
      const Floats input =
          broadcast(left[(row * product.left_row_stride) + (k * product.left_depth_stride)]);
#pragma GCC unroll 8
      for (int v = 0; v < kVectors; ++v)
        sums[row][v] = multiply_add(input, weights[v], sums[row][v]);
    }
  }

  float* out = product.out + (first_row * product.out_stride) + first_column;
  const auto out_stride = product.out_stride;
#pragma GCC unroll 8
  for (int row = 0; row < Rows; ++row) {
#pragma GCC unroll 8
    for (int v = 0; v < kVectors; ++v) store(out + (row * out_stride) + (v * kLanes), sums[row][v]);
  }
}

// Covers the rows from `row` on with the tallest tiles that fit.
template <int Rows, int Panels>
inline void multiply_rows(const Product& product, int row, int panel) {
  for (; row + Rows <= product.rows; row += Rows) multiply_tile<Rows, Panels>(product, row, panel);
  if constexpr (Rows > 1) multiply_rows<Rows - 1, Panels>(product, row, panel);
}

// Panels are the outer loop, so a strip of weights stays in cache while all the rows pass it.
template <int Panels>
inline void multiply_panels(const Product& product, int panel) {
  for (; panel + Panels <= product.panels; panel += Panels) {
    multiply_rows<kTileRows, Panels>(product, 0, panel);
  }
  if constexpr (Panels > 1) multiply_panels<Panels - 1>(product, panel);
}

inline void multiply(const Product& product) { multiply_panels<kTilePanels>(product, 0); }

}  // namespace phylodep::PHYLODEP_TARGET
