// The encoder's forward pass: from words to vectors in context.
//
// python/phylodep/networks/encoder.py builds the same computation in DyNet, for training. A test
// holds the two equal.
#pragma once

#include <span>
#include <vector>

#include "engine/input.hpp"
#include "engine/lstm.hpp"
#include "engine/parallel.hpp"
#include "engine/words.hpp"
#include "simd/linear.hpp"
#include "simd/matrix.hpp"

namespace phylodep {

struct EncoderScratch {
  LstmScratch lstm;
  Matrix inputs;
  Matrix states;
  Matrix next_states;
  Operand projected;
  // For each projection and then for the last stack's own states, the words in sentence order.
  std::vector<Matrix> outputs;
};

// A word is the vectors of its inputs, side by side. Stacks of BiLSTMs put the words in context,
// and projections map their states to the vectors that a scorer needs. There is one stack for all
// the projections, or one for each. A stack may have no layers.
struct Encoder {
  std::vector<InputLayer> inputs;
  std::vector<std::vector<BiLstm>> stacks;
  std::vector<Linear> projections;

  int word_width() const;
  int state_width() const {
    return stacks.back().empty() ? word_width() : stacks.back().back().outputs();
  }

  // Calls use(sentence, outputs, scratch) for every sentence, from up to `threads` threads. Each of
  // the outputs has a row for each word, and each thread has its own Scratch.
  template <typename Scratch, typename Use>
  void for_each_sentence(const Words& words, int threads, Use use) const;

  // values[i] has a row for each distinct value of input i.
  void project(const Words& words, std::span<const ConstView> values, const Packing& batch,
               EncoderScratch& scratch) const;
};

template <typename Scratch, typename Use>
void Encoder::for_each_sentence(const Words& words, int threads, Use use) const {
  struct ThreadScratch {
    EncoderScratch encoder;
    Scratch user;
  };
  std::vector<Matrix> storage(inputs.size());
  std::vector<ConstView> values(inputs.size());
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    values[i] = inputs[i].vectors_of(words.evidence[i], threads, storage[i]);
  }
  const auto encode = [&](const Packing& batch, ThreadScratch& scratch) {
    project(words, values, batch, scratch.encoder);
    std::vector<ConstView> outputs(scratch.encoder.outputs.size());
    int first = 0;
    for (const int sentence : batch.sequences) {
      const int length = words.length(sentence);
      for (std::size_t i = 0; i < outputs.size(); ++i) {
        outputs[i] = scratch.encoder.outputs[i].view().slice(first, length);
      }
      use(sentence, outputs, scratch.user);
      first += length;
    }
  };
  for_each_parallel<ThreadScratch>(pack(words.starts, kBatchRows), threads, encode);
}

}  // namespace phylodep
