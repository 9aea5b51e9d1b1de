// The edge scorer's loss and gradients, in one pass with its scoring.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "score/edge_scorer.hpp"
#include "score/hinge.hpp"
#include "simd/matrix.hpp"

namespace phylodep {

enum class Loss : std::uint8_t { kSquaredHinge, kSoftmax };

// Each has the shape of the thing that it is named for.
struct EdgeGradients {
  Matrix heads;
  Matrix dependents;
  Matrix root;
  Matrix offsets;
  Matrix label_weights;
  Matrix label_bias;
  Matrix screen;
};

// Sums the loss over a batch of `words` words, given a sentence at a time.
class EdgeLoss {
 public:
  EdgeLoss(const EdgeScorer& scorer, Loss loss, int words);

  // A word with kNoHead has no loss, and one with kNoLabel has just that of its head.
  void add_sentence(const SentenceVectors& sentence, std::span<const int> heads,
                    std::span<const int> labels);

  double value() const { return value_; }
  const EdgeGradients& gradients() const { return gradients_; }

 private:
  void add_joint(GoldArc gold);
  void add_screen(const SentenceVectors& sentence, GoldArc gold);
  void compare(Matrix& scores, GoldArc gold);
  void keep_violations();
  void backpropagate_labels(int dependent);
  void backpropagate_pair(int dependent, int head, const float* hidden, float* gradient);

  const EdgeScorer* scorer_;
  Loss loss_;
  double value_ = 0;
  EdgeGradients gradients_;
  int words_done_ = 0;

  Pairs pairs_;
  Matrix head_scores_;
  Matrix score_gradient_;
  Matrix hidden_gradient_;
  std::vector<int> violations_;  // The heads whose scores have a gradient.
};

}  // namespace phylodep
