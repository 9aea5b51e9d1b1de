// The encoder's forward pass: from words to vectors in context.
//
// python/phylodep/networks/encoder.py builds the same computation in DyNet, for training. A test
// holds the two equal.
#pragma once

#include <vector>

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
  std::vector<Matrix> projected;  // For each projection, the batch's words in sentence order.
};

// A word is its tag's embedding, the sum of its features' and the two last states of a BiLSTM over
// its characters. Stacks of BiLSTMs put the words in context, and projections map their states to
// the vectors that a scorer needs. There is one stack for all the projections, or one for each.
struct Encoder {
  Matrix tags;
  Matrix features;
  Matrix characters;
  BiLstm spelling;
  std::vector<std::vector<BiLstm>> stacks;
  std::vector<Linear> projections;

  int word_width() const { return tags.columns() + features.columns() + spelling.outputs(); }

  // Calls use(sentence, vectors, scratch) for every sentence, from up to `threads` threads.
  // vectors[p] holds a row for each word under projection p. Each thread has its own Scratch.
  template <typename Scratch, typename Use>
  void for_each_sentence(const Words& words, int threads, Use use) const;

  // The vectors of the distinct forms and bundles.
  struct Lexicon {
    Matrix forms;
    Matrix bundles;
  };
  Lexicon look_up(const Words& words, int threads) const;

  void project(const Words& words, const Lexicon& lexicon, const Packing& batch,
               EncoderScratch& scratch) const;
};

// Enough rows to fill the product's tiles at every step, and few enough that a batch's gates stay
// in the second-level cache.
constexpr int kBatchRows = 256;

template <typename Scratch, typename Use>
void Encoder::for_each_sentence(const Words& words, int threads, Use use) const {
  struct ThreadScratch {
    EncoderScratch encoder;
    Scratch user;
  };
  const Lexicon lexicon = look_up(words, threads);
  const auto encode = [&](const Packing& batch, ThreadScratch& scratch) {
    project(words, lexicon, batch, scratch.encoder);
    std::vector<ConstView> vectors(projections.size());
    int first = 0;
    for (const int sentence : batch.sequences) {
      const int length = words.forms.length(sentence);
      for (std::size_t p = 0; p < vectors.size(); ++p) {
        vectors[p] = scratch.encoder.projected[p].view().slice(first, length);
      }
      use(sentence, vectors, scratch.user);
      first += length;
    }
  };
  for_each_parallel<ThreadScratch>(pack(words.forms, kBatchRows), threads, encode);
}

}  // namespace phylodep
