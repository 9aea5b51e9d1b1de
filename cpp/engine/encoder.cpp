#include "engine/encoder.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace phylodep {
namespace {

// Calls visit(row, item) for the items of the batch's sequences, one sequence after another.
template <typename Visit>
void for_each_item(const Ragged& ragged, const Packing& batch, Visit visit) {
  for (int member = 0; member < batch.size(); ++member) {
    const int sequence = batch.sequences[member];
    for (int step = 0; step < ragged.length(sequence); ++step) {
      visit(batch.row(member, step), ragged.starts[sequence] + step);
    }
  }
}

// Returns the end of the copy.
float* copy_row(const Matrix& from, int row, float* to) {
  return std::copy_n(from[row], from.columns(), to);
}

}  // namespace

Encoder::Lexicon Encoder::look_up(const Words& words, int threads) const {
  Lexicon lexicon{.forms = {words.characters.size(), spelling.outputs()},
                  .bundles = {words.features.size(), features.columns()}};

  for (int bundle = 0; bundle < words.features.size(); ++bundle) {
    float* sum = lexicon.bundles[bundle];
    for (const int feature : words.features[bundle]) {
      std::transform(sum, sum + features.columns(), features[feature], sum, std::plus());
    }
  }

  const auto spell = [&](const Packing& batch, EncoderScratch& scratch) {
    scratch.inputs.resize(batch.rows(), characters.columns());
    for_each_item(words.characters, batch, [&](int row, int item) {
      copy_row(characters, words.characters.values[item], scratch.inputs[row]);
    });
    spelling.run(batch, scratch.inputs.view(), scratch.states, scratch.lstm);
    const int width = spelling.width();
    for (int member = 0; member < batch.size(); ++member) {
      const int form = batch.sequences[member];
      const float* at_end = scratch.states[batch.row(member, words.characters.length(form) - 1)];
      const float* at_start = scratch.states[batch.row(member, 0)];
      std::copy_n(at_end, width, lexicon.forms[form]);
      std::copy_n(at_start + width, width, lexicon.forms[form] + width);
    }
  };
  for_each_parallel<EncoderScratch>(pack(words.characters, kBatchRows), threads, spell);
  return lexicon;
}

void Encoder::project(const Words& words, const Lexicon& lexicon, const Packing& batch,
                      EncoderScratch& scratch) const {
  auto& [lstm, inputs, states, next_states, projected] = scratch;
  inputs.resize(batch.rows(), word_width());
  std::vector<int> rows_by_sentence;
  for_each_item(words.forms, batch, [&](int row, int word) {
    float* rest = copy_row(tags, words.tags[word], scratch.inputs[row]);
    rest = copy_row(lexicon.bundles, words.bundles[word], rest);
    copy_row(lexicon.forms, words.forms.values[word], rest);
    rows_by_sentence.push_back(row);
  });

  projected.resize(projections.size());
  for (std::size_t p = 0; p < projections.size(); ++p) {
    if (p < stacks.size()) {
      ConstView below = inputs.view();
      for (const BiLstm& layer : stacks[p]) {
        layer.run(batch, below, next_states, lstm);
        std::swap(states, next_states);
        below = states.view();
      }
      next_states.resize(batch.rows(), states.columns());
      for (int word = 0; word < batch.rows(); ++word) {
        copy_row(states, rows_by_sentence[word], next_states[word]);
      }
    }
    projected[p].resize(batch.rows(), projections[p].outputs());
    projections[p].apply(next_states.view(), projected[p].view());
  }
}

}  // namespace phylodep
