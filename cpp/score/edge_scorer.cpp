#include "score/edge_scorer.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "score/softmax.hpp"
#include "simd/dispatch.hpp"

namespace phylodep {
namespace {

Matrix one_row(std::span<const float> values) {
  return Matrix({values.data(), 1, static_cast<int>(values.size()), 0});
}

}  // namespace

EdgeScorer::EdgeScorer(const ScorerWeights& weights, Precision precision)
    : root_(one_row(weights.root)),
      offsets_(weights.offsets),
      screen_(one_row(weights.screen)),
      output_(weights.labels, precision, weights.label_bias),
      output_transposed_(transposed(weights.labels).view(), Precision::kFloat32),
      word_labels_(label_mask(kRootLabel + 1, weights.labels.columns)) {}

int EdgeScorer::distance_row(int dependent, int head) const {
  const int reach = distances() / 2;
  return reach + (head == 0 ? 0 : std::clamp(head - dependent, -reach, reach));
}

EdgeScorer::Run EdgeScorer::run_of(const SentenceVectors& sentence, int dependent, int first_head,
                                   int heads) const {
  const int distance = distance_row(dependent, first_head);
  const bool is_far = distance == distance_row(dependent, first_head + heads - 1);
  return {rows_of(first_head == 0 ? root_.view() : sentence.heads.slice(first_head - 1, heads)),
          {offsets_[distance], heads, width(), is_far ? 0 : offsets_.stride()},
          sentence.dependents[dependent - 1]};
}

// Calls use(first head, run) for the root, the heads far to the left, those with a distance of
// their own, and the rest.
void EdgeScorer::for_each_run(const SentenceVectors& sentence, int dependent, auto use) const {
  const int reach = distances() / 2;
  const int end = sentence.words() + 1;
  const std::array limits{0, 1, std::max(1, dependent - reach),
                          std::min(end, dependent + reach + 1), end};
  for (std::size_t i = 0; i + 1 < limits.size(); ++i) {
    const int heads = limits[i + 1] - limits[i];
    if (heads > 0) use(limits[i], run_of(sentence, dependent, limits[i], heads));
  }
}

void EdgeScorer::start(int rows, Pairs& pairs) const {
  pairs.hidden.resize(rows, width());
  pairs.scores.resize(rows, labels());
  pairs.operand.floats = pairs.hidden.view();
  pairs.operand.scales.resize(rows);
}

void EdgeScorer::finish(Pairs& pairs) const {
  if (output_.precision() == Precision::kInt8) pairs.operand.round();
  output_.apply(pairs.operand, pairs.scores.view());
}

void EdgeScorer::rectify(const Run& run, int row, Pairs& pairs) {
  kernels().rectify_sums(run.heads, run.offsets, run.dependent, pairs.hidden[row],
                         &pairs.operand.scales[row]);
}

void EdgeScorer::screen_heads(const SentenceVectors& sentence, int dependent, float* scores) const {
  for_each_run(sentence, dependent, [&](int head, const Run& run) {
    kernels().weigh_rectified(run.heads, run.offsets, run.dependent, screen(), scores + head);
  });
  scores[dependent] = -std::numeric_limits<float>::infinity();
}

void EdgeScorer::score_heads(const SentenceVectors& sentence, int dependent, Pairs& pairs) const {
  start(sentence.words() + 1, pairs);
  for_each_run(sentence, dependent, [&](int head, const Run& run) { rectify(run, head, pairs); });
  finish(pairs);
}

void EdgeScorer::score_labels(const SentenceVectors& sentence, int first,
                              std::span<const int> heads, Pairs& pairs) const {
  start(static_cast<int>(heads.size()), pairs);
  for (int row = 0; row < pairs.hidden.rows(); ++row) {
    rectify(run_of(sentence, first + row, heads[row], 1), row, pairs);
  }
  finish(pairs);
}

void EdgeScorer::find_best_labels(const Pairs& pairs, bool starts_with_root, float* scores) const {
  const Matrix& labels = pairs.scores;
  kernels().masked_maxima(labels[0], labels.rows(), labels.stride(), word_labels_[0], scores);
  if (starts_with_root) scores[0] = labels[0][kRootLabel];
}

// The contenders' exact scores are shifted, so that the best is level with the screen's best.
void EdgeScorer::score_contenders(const SentenceVectors& sentence, int dependent, Pairs& pairs,
                                  std::span<float> scores) const {
  screen_heads(sentence, dependent, scores.data());
  const float best = std::ranges::max(scores);
  std::vector<int>& heads = pairs.contenders;
  heads.clear();
  for (int head = 0; head < std::ssize(scores); ++head) {
    if (scores[head] > best - kScreenMargin) heads.push_back(head);
  }
  const int count = static_cast<int>(heads.size());
  if (count <= 1) return;

  start(count, pairs);
  for (int row = 0; row < count; ++row) {
    rectify(run_of(sentence, dependent, heads[row], 1), row, pairs);
  }
  finish(pairs);
  std::vector<float>& exact = pairs.best_scores;
  exact.resize(count);
  find_best_labels(pairs, heads[0] == 0, exact.data());
  const float shift = best - std::ranges::max(exact);
  for (int row = 0; row < count; ++row) scores[heads[row]] = exact[row] + shift;
}

void EdgeScorer::score_arcs(const SentenceVectors& sentence, Pairs& pairs, Matrix& arcs) const {
  const int words = sentence.words();
  arcs.resize(words + 1, words + 1);
  for (int dependent = 1; dependent <= words; ++dependent) {
    if (has_screen()) {
      score_contenders(sentence, dependent, pairs, std::span(arcs[dependent], words + 1));
    } else {
      score_heads(sentence, dependent, pairs);
      find_best_labels(pairs, true, arcs[dependent]);
    }
  }
}

void EdgeScorer::backpropagate(ConstView score_gradient, View<float> hidden_gradient) const {
  output_transposed_.apply(score_gradient, hidden_gradient);
}

}  // namespace phylodep
