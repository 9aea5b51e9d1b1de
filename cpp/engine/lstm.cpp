#include "engine/lstm.hpp"

#include <algorithm>

#include "simd/dispatch.hpp"

namespace phylodep {
namespace {

constexpr int kGates = 4;

// Starts each gate's block on a panel.
Matrix align_gates(ConstView weights) {
  const int width = weights.columns / kGates;
  Matrix aligned(weights.rows, kGates * padded(width));
  for (int row = 0; row < weights.rows; ++row) {
    for (int gate = 0; gate < kGates; ++gate) {
      std::copy_n(weights[row] + (gate * width), width, aligned[row] + (gate * padded(width)));
    }
  }
  return aligned;
}

Linear input_layer(const LstmWeights& weights, Precision precision) {
  const Matrix bias = align_gates({weights.bias.data(), 1, weights.input.columns, 0});
  return {align_gates(weights.input).view(), precision, std::span(bias[0], bias.columns())};
}

}  // namespace

BiLstm::Direction::Direction(const LstmWeights& weights, Precision precision, bool reversed)
    : input(input_layer(weights, precision)),
      recurrent(align_gates(weights.recurrent).view(), precision),
      reversed(reversed) {}

// Going backward, a sequence joins the batch at its own last item and finds its state still zero.
void BiLstm::Direction::run(const Packing& batch, ConstView in, Matrix& out,
                            LstmScratch& scratch) const {
  const Kernels& simd = kernels();
  const int width = recurrent.inputs();
  auto& [gates, cells, hidden] = scratch;
  gates.resize(batch.rows(), input.outputs());
  input.apply(in, gates.view());
  cells.resize(batch.size(), width);
  cells.fill(0);
  hidden.resize(batch.size(), width);

  int with_state = 0;
  for (int done = 0; done < batch.steps(); ++done) {
    const int step = reversed ? batch.steps() - 1 - done : done;
    const int running = batch.running(step);
    recurrent.accumulate(hidden.view().slice(0, std::min(with_state, running)),
                         gates.view().slice(batch.row(0, step), running));
    for (int member = 0; member < running; ++member) {
      const int row = batch.row(member, step);
      simd.lstm_step(gates[row], cells.stride(), cells[member], hidden[member]);
      std::copy_n(hidden[member], width, out[row] + (reversed ? width : 0));
    }
    with_state = running;
  }
}

BiLstm::BiLstm(const LstmWeights& forward, const LstmWeights& backward, Precision precision)
    : forward_(forward, precision, false), backward_(backward, precision, true) {}

void BiLstm::run(const Packing& batch, ConstView in, Matrix& out, LstmScratch& scratch) const {
  out.resize(batch.rows(), outputs());
  forward_.run(batch, in, out, scratch);
  backward_.run(batch, in, out, scratch);
}

}  // namespace phylodep
