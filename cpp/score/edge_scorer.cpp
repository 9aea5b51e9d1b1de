#include "score/edge_scorer.hpp"

#include <algorithm>
#include <utility>

#include "score/softmax.hpp"
#include "simd/dispatch.hpp"

namespace phylodep {

EdgeScorer::EdgeScorer(std::span<const float> root, ConstView offsets, ConstView label_weights,
                       std::span<const float> label_bias, Precision precision)
    : root_({root.data(), 1, offsets.columns, 0}),
      offsets_(offsets),
      output_(label_weights, precision, label_bias),
      output_transposed_(transposed(label_weights).view(), Precision::kFloat32),
      word_labels_(label_mask(kRootLabel + 1, label_weights.columns)) {}

int EdgeScorer::distance_row(int dependent, int head) const {
  const int reach = distances() / 2;
  return reach + (head == 0 ? 0 : std::clamp(head - dependent, -reach, reach));
}

template <typename PairOfRow>
void EdgeScorer::score(const SentenceVectors& sentence, int rows, PairOfRow pair_of,
                       Pairs& pairs) const {
  const Kernels& simd = kernels();
  pairs.hidden.resize(rows, width());
  pairs.scores.resize(rows, labels());
  for (int row = 0; row < rows; ++row) {
    const auto [dependent, head] = pair_of(row);
    simd.rectify_sum(head == 0 ? root_[0] : sentence.heads[head - 1],
                     sentence.dependents[dependent - 1], offsets_[distance_row(dependent, head)],
                     offsets_.stride(), pairs.hidden[row]);
  }
  output_.apply(pairs.hidden.view(), pairs.scores.view());
}

void EdgeScorer::score_heads(const SentenceVectors& sentence, int dependent, Pairs& pairs) const {
  score(
      sentence, sentence.words() + 1, [=](int head) { return std::pair(dependent, head); }, pairs);
}

void EdgeScorer::score_tree(const SentenceVectors& sentence, std::span<const int> heads,
                            Pairs& pairs) const {
  score(sentence, sentence.words(), [=](int row) { return std::pair(row + 1, heads[row]); }, pairs);
}

void EdgeScorer::score_arcs(const SentenceVectors& sentence, Pairs& pairs, Matrix& arcs) const {
  const int words = sentence.words();
  arcs.resize(words + 1, words + 1);
  for (int dependent = 1; dependent <= words; ++dependent) {
    score_heads(sentence, dependent, pairs);
    arcs[dependent][0] = pairs.scores[0][kRootLabel];
    kernels().masked_maxima(pairs.scores[1], words, pairs.scores.stride(), word_labels_[0],
                            arcs[dependent] + 1);
  }
}

void EdgeScorer::backpropagate(ConstView score_gradient, View<float> hidden_gradient) const {
  output_transposed_.apply(score_gradient, hidden_gradient);
}

}  // namespace phylodep
