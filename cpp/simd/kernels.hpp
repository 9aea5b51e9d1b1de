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

// Inputs lie between 0 and this, and weights between plus and minus this.
constexpr int kLargestByte = 127;

// Without a dot-product instruction, so many quads are summed in 16 bits: the first two bytes of
// each in one sum, and the last two in another. Weights are rounded so that neither can overflow,
// and so every instruction set gets the same integers.
constexpr int kGroupQuads = 8;

// An unsigned byte of an input row stands for low + step * byte.
struct RowScale {
  float low;
  float step;
};

// A signed byte of a weight column stands for its step times that byte. `left` is as
// round_to_bytes leaves it, and so has no use for its strides.
struct ByteProduct : Product<Quad> {
  const RowScale* row_scales;
  const float* column_steps;
  const float* column_sums;  // Of what the bytes stand for.
};

// Rows with whole panels to read, of which only `columns` numbers count.
struct Rows {
  const float* data;
  int rows;
  int columns;
  std::ptrdiff_t stride;
};

// One step for some sequences, each of which has a row with no padding in every array.
struct LstmStep {
  int rows;
  int width;
  bool is_coupled;     // There is no forget gate.
  const float* gates;  // The input, forget, output and candidate blocks.
  float* cells;
  float* hidden;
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

  // Finds for each row the scale on which its bytes span its own range.
  void (*measure)(const Rows& in, RowScale* scales);
  // `out` gets the first group of quads of every row, then the second of every row, and so on.
  void (*round_to_bytes)(const Rows& in, const RowScale* scales, Quad* out);

  void (*lstm_step)(const LstmStep& step);

  // out[row] = max(0, first[row] + second[row] + third), with its scale from zero.
  void (*rectify_sums)(const Rows& first, const Rows& second, const float* third, float* out,
                       RowScale* scales);

  // out[row] = max(0, first[row] + second[row] + third) . weights, whose padding holds zeros.
  void (*weigh_rectified)(const Rows& first, const Rows& second, const float* third,
                          const float* weights, float* out);

  // out[row] = max over columns of (values[row, column] + mask[column])
  void (*masked_maxima)(const float* values, int rows, int width, const float* mask, float* out);

  // values = exp(values + mask - shift). Returns their sum.
  float (*exponentiate)(float* values, int width, const float* mask, float shift);

  // On entry `arc` holds the scores of the arcs, and the other charts have zero diagonals.
  void (*fill_charts)(const Charts& charts);
};

}  // namespace phylodep
