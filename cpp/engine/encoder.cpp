#include "engine/encoder.hpp"

#include <algorithm>
#include <utility>

namespace phylodep {

int Encoder::word_width() const {
  int width = 0;
  for (const InputLayer& input : inputs) width += input.width;
  return width;
}

void Encoder::project(const Words& words, std::span<const ConstView> values, const Packing& batch,
                      EncoderScratch& scratch) const {
  scratch.inputs.resize(batch.rows(), word_width());
  std::vector<int> rows_by_sentence;
  for_each_item(words.starts, batch, [&](int row, int word) {
    float* rest = scratch.inputs[row];
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      rest = std::copy_n(values[i][words.evidence[i].of_word[word]], inputs[i].width, rest);
    }
    rows_by_sentence.push_back(row);
  });

  scratch.outputs.resize(projections.size() + 1);
  Matrix& in_order = scratch.outputs.back();
  for (std::size_t p = 0; p < projections.size(); ++p) {
    if (p < stacks.size()) {
      ConstView below = scratch.inputs.view();
      for (const BiLstm& layer : stacks[p]) {
        layer.run(batch, below, scratch.next_states, scratch.lstm);
        std::swap(scratch.states, scratch.next_states);
        below = scratch.states.view();
      }
      in_order.resize(batch.rows(), below.columns);
      for (int word = 0; word < batch.rows(); ++word) {
        std::copy_n(below[rows_by_sentence[word]], below.columns, in_order[word]);
      }
      scratch.projected.set(in_order.view(), projections[p].precision());
    }
    scratch.outputs[p].resize(batch.rows(), projections[p].outputs());
    projections[p].apply(scratch.projected, scratch.outputs[p].view());
  }
}

}  // namespace phylodep
