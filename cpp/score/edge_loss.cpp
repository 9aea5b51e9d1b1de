#include "score/edge_loss.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "decode/decode.hpp"
#include "score/softmax.hpp"

namespace phylodep {
namespace {

// For a choice within one row of scores, where no row is the dependent's own.
GoldArc among_columns(int column) { return {.dependent = -1, .head = 0, .label = column}; }

void add_to(float* sums, const float* values, int count) {
  std::transform(sums, sums + count, values, sums, std::plus());
}

}  // namespace

EdgeLoss::EdgeLoss(const EdgeScorer& scorer, Loss loss, int words)
    : scorer_(&scorer),
      loss_(loss),
      gradients_{.heads = {words, scorer.width()},
                 .dependents = {words, scorer.width()},
                 .root = {1, scorer.width()},
                 .offsets = {scorer.distances(), scorer.width()},
                 .label_weights = {scorer.width(), scorer.labels()},
                 .label_bias = {1, scorer.labels()},
                 .screen = {1, scorer.width()}} {}

void EdgeLoss::add_sentence(const SentenceVectors& sentence, std::span<const int> heads,
                            std::span<const int> labels) {
  hidden_gradient_.resize(sentence.words() + 1, scorer_->width());
  for (int dependent = 1; dependent <= sentence.words(); ++dependent) {
    const GoldArc gold{dependent, heads[dependent - 1], labels[dependent - 1]};
    if (gold.head == kNoHead) continue;
    scorer_->score_heads(sentence, dependent, pairs_);
    if (scorer_->has_screen()) add_screen(sentence, gold);
    add_joint(gold);
  }
  words_done_ += sentence.words();
}

// The gold arc competes with every label under every head.
void EdgeLoss::add_joint(GoldArc gold) {
  if (gold.label == kNoLabel) {
    const std::span scores(pairs_.scores[gold.head], scorer_->labels());
    gold.label = static_cast<int>(std::ranges::max_element(scores) - scores.begin());
    gold.has_label = false;
  }
  compare(pairs_.scores, gold);
  keep_violations();
  backpropagate_labels(gold.dependent);
}

// The screen learns to pick the gold head, from the same hidden layer.
void EdgeLoss::add_screen(const SentenceVectors& sentence, GoldArc gold) {
  head_scores_.resize(1, sentence.words() + 1);
  scorer_->screen_heads(sentence, gold.dependent, head_scores_[0]);
  compare(head_scores_, among_columns(gold.head));

  const float* weights = scorer_->screen();
  float* weight_gradient = gradients_.screen[0];
  float* gradient = hidden_gradient_[0];
  for (int head = 0; head <= sentence.words(); ++head) {
    const float slope = score_gradient_[0][head];
    if (std::abs(slope) < kNegligible) continue;
    const float* hidden = pairs_.hidden[head];
    for (int unit = 0, width = scorer_->width(); unit < width; ++unit) {
      weight_gradient[unit] += slope * hidden[unit];
      gradient[unit] = slope * weights[unit];
    }
    backpropagate_pair(gold.dependent, head, hidden, gradient);
  }
}

// Adds the loss of one choice among the scores, and sets `score_gradient_`.
void EdgeLoss::compare(Matrix& scores, GoldArc gold) {
  score_gradient_.resize(scores.rows(), scores.columns());
  score_gradient_.fill(0);
  value_ += loss_ == Loss::kSoftmax
                ? softmax_loss(scores, gold, score_gradient_)
                : squared_hinge<float>(scores.view(), gold, score_gradient_.view());
}

// Moves the pairs that have a gradient to the first rows, where one product takes them all.
void EdgeLoss::keep_violations() {
  violations_.clear();
  for (int head = 0; head < score_gradient_.rows(); ++head) {
    const std::span gradient(score_gradient_[head], scorer_->labels());
    if (std::ranges::all_of(gradient, [](float value) { return value == 0; })) continue;
    const int row = static_cast<int>(violations_.size());
    violations_.push_back(head);
    if (row == head) continue;
    std::ranges::copy(gradient, score_gradient_[row]);
    std::copy_n(pairs_.hidden[head], scorer_->width(), pairs_.hidden[row]);
  }
}

void EdgeLoss::backpropagate_labels(int dependent) {
  const int rows = static_cast<int>(violations_.size());
  const ConstView hidden = pairs_.hidden.view().slice(0, rows);
  const ConstView score_gradient = score_gradient_.view().slice(0, rows);
  accumulate_outer(hidden, score_gradient, gradients_.label_weights.view());
  scorer_->backpropagate(score_gradient, hidden_gradient_.view());
  for (int row = 0; row < rows; ++row) {
    add_to(gradients_.label_bias[0], score_gradient[row], scorer_->labels());
    backpropagate_pair(dependent, violations_[row], hidden[row], hidden_gradient_[row]);
  }
}

// Passes the gradient of a hidden layer through the rectifier, to the three vectors of its sum.
void EdgeLoss::backpropagate_pair(int dependent, int head, const float* hidden, float* gradient) {
  const int width = scorer_->width();
  std::transform(gradient, gradient + width, hidden, gradient,
                 [](float value, float unit) { return unit > 0 ? value : 0; });
  add_to(head == 0 ? gradients_.root[0] : gradients_.heads[words_done_ + head - 1], gradient,
         width);
  add_to(gradients_.dependents[words_done_ + dependent - 1], gradient, width);
  add_to(gradients_.offsets[scorer_->distance_row(dependent, head)], gradient, width);
}

}  // namespace phylodep
