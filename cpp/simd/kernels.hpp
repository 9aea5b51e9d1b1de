// The vector kernels, as a table of functions for each instruction set.
//
// This header holds plain data only. An inline function here would be compiled once per instruction
// set, and the linker could keep a copy that an older processor cannot run.
#pragma once

#include <cstddef>
#include <cstdint>

namespace phylodep {

// Columns are handled in panels of 16 floats: a cache line, and the widest vector.
constexpr int kPanel = 16;

// out[row, column] = start[row, column] + sum over k of left[row, k] * right[k, column].
// A row's result does not depend on the rows that are multiplied with it.
template <typename Cell>
struct Product {
  int rows;
  int depth;
  int panels;

  const Cell* left;
  std::ptrdiff_t left_row_stride;
  std::ptrdiff_t left_depth_stride;

  const Cell* right;
  std::ptrdiff_t right_panel_stride;
  std::ptrdiff_t right_depth_stride;

  const float* start;  // A stride of 0 makes it a bias. It may be `out`.
  std::ptrdiff_t start_stride;

  float* out;
  std::ptrdiff_t out_stride;
};

// Four 8-bit numbers that are neighbours in depth: what one lane multiplies and sums at a time.
using Quad = std::uint32_t;

// Weights stay within this, so that AVX2's 16-bit sum of two products cannot overflow. Every
// instruction set then gets the same integers.
constexpr int kLargestWeight = 63;

// An unsigned byte of an input row stands for low + step * byte.
struct RowScale {
  float low;
  float step;
};

// A signed byte of a weight column stands for its step times that byte.
struct ByteProduct : Product<Quad> {
  const RowScale* row_scales;
  const float* column_steps;
  const float* column_sums;  // Of what the bytes stand for.
};

// Eisner's three square charts, each indexed by two words. decode/eisner.cpp says what they hold.
struct Charts {
  int words;
  std::ptrdiff_t stride;  // Leaves a panel to spare after the last word.
  float* arc;
  float* left;
  float* right;
};

// Every `width` and `count` is a multiple of kPanel.
struct Kernels {
  const char* name;
  bool has_fast_bytes;  // Whether multiply_bytes beats multiply.

  void (*multiply)(const Product<float>& product);
  void (*multiply_bytes)(const ByteProduct& product);

  // Rounds each row to bytes that span its own range. `columns` may be any number.
  void (*quantise)(const float* in, std::ptrdiff_t in_stride, int rows, int columns, Quad* out,
                   std::ptrdiff_t out_stride, RowScale* scales);

  // One LSTM step for one sequence. `gates` holds the input, forget, output and candidate blocks.
  void (*lstm_step)(const float* gates, int width, float* cell, float* hidden);

  // out = max(0, first + second + third)
  void (*rectify_sum)(const float* first, const float* second, const float* third, int width,
                      float* out);

  // out[row] = max over columns of (values[row, column] + mask[column])
  void (*masked_maxima)(const float* values, int rows, int width, const float* mask, float* out);

  // values = exp(values + mask - shift). Returns their sum.
  float (*exponentiate)(float* values, int width, const float* mask, float shift);

  // On entry `arc` holds the scores of the arcs, and the other charts have zero diagonals.
  void (*fill_charts)(const Charts& charts);
};

}  // namespace phylodep
