#include "engine/lstm.hpp"

#include <algorithm>

#include "simd/dispatch.hpp"

namespace phylodep {
namespace {

// Starts each gate's block on a panel.
Matrix align_gates(ConstView weights, int width) {
  const int gates = weights.columns / width;
  Matrix aligned(weights.rows, gates * padded(width));
  for (int row = 0; row < weights.rows; ++row) {
    for (int gate = 0; gate < gates; ++gate) {
      std::copy_n(weights[row] + (gate * width), width, aligned[row] + (gate * padded(width)));
    }
  }
  return aligned;
}

Linear input_layer(const LstmWeights& weights, Precision precision) {
  const Matrix bias =
      align_gates({weights.bias.data(), 1, weights.input.columns, 0}, weights.recurrent.rows);
  return {align_gates(weights.input, weights.recurrent.rows).view(), precision,
          std::span(bias[0], bias.columns())};
}

// Going backward, a sequence joins the batch at its own last item and finds its state still zero.
void run_one_way(const Lstm& lstm, bool is_backward, const Packing& batch, Matrix& out,
                 LstmScratch& scratch) {
  auto& [inputs, gates, state] = scratch;
  const int width = lstm.width();
  gates.resize(batch.rows(), lstm.input.outputs());
  lstm.input.apply(inputs, gates.view());
  state.reset(batch.size(), width);

  int with_state = 0;
  for (int done = 0; done < batch.steps(); ++done) {
    const int step = is_backward ? batch.steps() - 1 - done : done;
    const int running = batch.running(step);
    lstm.step(gates.view().slice(batch.row(0, step), running), std::min(with_state, running),
              state);
    for (int member = 0; member < running; ++member) {
      float* row = out[batch.row(member, step)];
      std::copy_n(state.hidden[member], width, row + (is_backward ? width : 0));
    }
    with_state = running;
  }
}

}  // namespace

void LstmState::reset(int sequences, int width) {
  cells.resize(sequences, width);
  cells.fill(0);
  hidden.resize(sequences, width);
}

Lstm::Lstm(const LstmWeights& weights, Precision precision)
    : input(input_layer(weights, precision)),
      recurrent(align_gates(weights.recurrent, weights.recurrent.rows).view(), precision) {}

void Lstm::step(View<float> gates, int with_state, LstmState& state) const {
  state.operand.set(state.hidden.view().slice(0, with_state), recurrent.precision());
  recurrent.accumulate(state.operand, gates);
  const int padded_width = state.cells.stride();
  kernels().lstm_step({.rows = gates.rows,
                       .width = padded_width,
                       .is_coupled = gates.columns == 3 * padded_width,
                       .gates = gates.data,
                       .cells = state.cells[0],
                       .hidden = state.hidden[0]});
}

void BiLstm::run(const Packing& batch, ConstView in, Matrix& out, LstmScratch& scratch) const {
  out.resize(batch.rows(), outputs());
  scratch.inputs.set(in, forward.input.precision());
  run_one_way(forward, false, batch, out, scratch);
  run_one_way(backward, true, batch, out, scratch);
}

}  // namespace phylodep
