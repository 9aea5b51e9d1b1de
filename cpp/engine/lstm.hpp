// The forward pass of a bidirectional LSTM.
#pragma once

#include <span>

#include "engine/packing.hpp"
#include "simd/linear.hpp"
#include "simd/matrix.hpp"

namespace phylodep {

// Columns hold the input, forget, output and candidate gates, one block after another.
struct LstmWeights {
  ConstView input;
  ConstView recurrent;
  std::span<const float> bias;
};

struct LstmScratch {
  Matrix gates;
  Matrix cells;
  Matrix hidden;
};

class BiLstm {
 public:
  BiLstm(const LstmWeights& forward, const LstmWeights& backward, Precision precision);

  int inputs() const { return forward_.input.inputs(); }
  int width() const { return forward_.recurrent.inputs(); }
  int outputs() const { return 2 * width(); }

  // Each row of `out` gets the forward state and then the backward one.
  void run(const Packing& batch, ConstView in, Matrix& out, LstmScratch& scratch) const;

 private:
  struct Direction {
    Direction(const LstmWeights& weights, Precision precision, bool reversed);
    void run(const Packing& batch, ConstView in, Matrix& out, LstmScratch& scratch) const;

    Linear input;
    Linear recurrent;
    bool reversed;
  };

  Direction forward_;
  Direction backward_;
};

}  // namespace phylodep
