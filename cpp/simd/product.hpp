// The matrix product, in tiles that stay in registers. For kernels.cpp alone.
#pragma once

#include "simd/kernels.hpp"
#include "simd/vector.hpp"

namespace phylodep::PHYLODEP_TARGET {

constexpr int kVectorsPerPanel = kPanel / kLanes;

inline Floats spread(float cell) { return broadcast(cell); }
inline Integers spread(Quad cell) { return static_cast<std::int32_t>(cell) + Integers{}; }

// Some rows and panels of a product's result.
template <int Rows, int Panels>
struct Tile {
  static constexpr int kVectors = Panels * kVectorsPerPanel;

  int first_row;
  int first_panel;

  // Calls visit(row, vector) with no loop left, so that arrays indexed by them stay in registers.
  [[gnu::always_inline]] static void for_each(auto visit) {
#pragma GCC unroll 8
    for (int row = 0; row < Rows; ++row) {
#pragma GCC unroll 8
      for (int v = 0; v < kVectors; ++v) visit(row, v);
    }
  }

  int column(int v) const { return (first_panel * kPanel) + (v * kLanes); }

  Floats start(const auto& product, int row, int v) const {
    return load(product.start + ((first_row + row) * product.start_stride) + column(v));
  }

  void finish(const auto& product, int row, int v, Floats result) const {
    store(product.out + ((first_row + row) * product.out_stride) + column(v), result);
  }

  // Adds the products of one step in depth. `left` is the first row's input there.
  [[gnu::always_inline]] static void add(const auto* left, std::ptrdiff_t row_stride,
                                         const auto* right, std::ptrdiff_t panel_stride,
                                         auto& sums) {
    using Cells = decltype(spread(*left));
    Cells weights[kVectors];
#pragma GCC unroll 8
    for (int v = 0; v < kVectors; ++v) {
      weights[v] = load_as<Cells>(right + (v / kVectorsPerPanel * panel_stride) +
                                  (v % kVectorsPerPanel * kLanes));
    }
    for_each([&](int row, int v) {
      sums[row][v] = multiply_add(spread(left[row * row_stride]), weights[v], sums[row][v]);
    });
  }

  // These two take the product by value, which tells the compiler that no store changes it.
  void multiply(const Product<float> product) const {
    Floats sums[Rows][kVectors];
    for_each([&](int row, int v) { sums[row][v] = start(product, row, v); });
    const float* left = product.left + (first_row * product.left_row_stride);
    const float* right = product.right + (first_panel * product.right_panel_stride);
    for (int k = 0; k < product.depth; ++k) {
      add(left + (k * product.left_depth_stride), product.left_row_stride,
          right + (k * product.right_depth_stride), product.right_panel_stride, sums);
    }
    for_each([&](int row, int v) { finish(product, row, v, sums[row][v]); });
  }

  void multiply(const ByteProduct product) const {
    Integers totals[Rows][kVectors];
    for_each([&](int row, int v) { totals[row][v] = Integers{}; });
    const Quad* group = product.left + (first_row * kGroupQuads);
    const Quad* right = product.right + (first_panel * product.right_panel_stride);
    for (int rest = product.depth; rest > 0; rest -= kGroupQuads) {
      const auto add_group = [&](auto& sums) {
        const Quad* end = group + minimum(rest, kGroupQuads);
#pragma GCC unroll 1
        for (const Quad* left = group; left != end; ++left, right += kPanel) {
          add(left, kGroupQuads, right, product.right_panel_stride, sums);
        }
      };
      if constexpr (kHasNarrowSums) {
        ByteSums sums[Rows][kVectors];
        for_each([&](int row, int v) { sums[row][v] = ByteSums{}; });
        add_group(sums);
        for_each([&](int row, int v) { totals[row][v] += widened(sums[row][v]); });
      } else {
        add_group(totals);
      }
      group += product.rows * kGroupQuads;
    }
    for_each([&](int row, int v) {
      const auto [low, step] = product.row_scales[first_row + row];
      const Floats base = multiply_add(broadcast(low), load(product.column_sums + column(v)),
                                       start(product, row, v));
      const Floats total = __builtin_convertvector(totals[row][v], Floats);
      finish(product, row, v,
             multiply_add(total, step * load(product.column_steps + column(v)), base));
    });
  }
};

// Covers the rows from `row` on with the tallest tiles that fit.
template <int Rows, int Panels>
inline void multiply_rows(const auto& product, int row, int panel) {
  for (; row + Rows <= product.rows; row += Rows) Tile<Rows, Panels>{row, panel}.multiply(product);
  if constexpr (Rows > 1) multiply_rows<Rows - 1, Panels>(product, row, panel);
}

// Panels are the outer loop, so a strip of weights stays in cache while all the rows pass it.
template <int Rows, int Panels>
inline void multiply_panels(const auto& product, int panel) {
  for (; panel + Panels <= product.panels; panel += Panels) {
    multiply_rows<Rows, Panels>(product, 0, panel);
  }
  if constexpr (Panels > 1) multiply_panels<Rows, Panels - 1>(product, panel);
}

inline void multiply(const Product<float>& product) {
  multiply_panels<kTileRows, kTilePanels>(product, 0);
}

inline void multiply_bytes(const ByteProduct& product) {
  multiply_panels<kByteTileRows, kTilePanels>(product, 0);
}

}  // namespace phylodep::PHYLODEP_TARGET
