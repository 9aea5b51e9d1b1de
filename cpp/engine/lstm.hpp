// The forward pass of a bidirectional LSTM.
#pragma once

#include <span>

#include "engine/packing.hpp"
#include "simd/linear.hpp"
#include "simd/matrix.hpp"

namespace phylodep {

// Columns hold the input, forget, output and candidate gates, one block after another. A coupled
// LSTM has no block for the forget gate, and forgets as much as it admits.
struct LstmWeights {
  ConstView input;
  ConstView recurrent;
  std::span<const float> bias;
};

// A row for each sequence.
struct LstmState {
  Matrix cells;
  Matrix hidden;
  Operand operand;  // The same, for the product.

  // With empty cells.
  void reset(int sequences, int width);
};

struct Lstm {
  Lstm(const LstmWeights& weights, Precision precision);

  int width() const { return recurrent.inputs(); }

  // One step for each row of `gates`, which holds what the input adds to them, and is used up.
  // The sequences after the first `with_state` have only now begun.
  void step(View<float> gates, int with_state, LstmState& state) const;

  Linear input;
  Linear recurrent;
};

struct LstmScratch {
  Operand inputs;
  Matrix gates;
  LstmState state;
};

struct BiLstm {
  Lstm forward;
  Lstm backward;

  int outputs() const { return 2 * forward.width(); }

  // Each row of `out` gets the forward state and then the backward one.
  void run(const Packing& batch, ConstView in, Matrix& out, LstmScratch& scratch) const;
};

}  // namespace phylodep
