// The two-layer perceptron that scores every label of every pair of words:
//
//   hidden = max(0, head vector + dependent vector + offsets[clamped distance])
//   scores = hidden * label weights + label bias
//
// The vectors are the first layer's two halves, which the encoder applies once per word. Pairs are
// scored one dependent at a time, so the hidden layer never exists for a whole sentence.
//
// An arc scores as its best label does. A scorer may also have a screen: a rough score for an arc,
// hidden . screen weights, which spares it the labels of all but the few heads that can win.
#pragma once

#include <span>
#include <vector>

#include "simd/linear.hpp"
#include "simd/matrix.hpp"

namespace phylodep {

// The label of the word attached to the root, and of no other.
constexpr int kRootLabel = 0;
// In place of the label of a word that is not annotated with one.
constexpr int kNoLabel = -1;
// A head that the screen puts further behind the best, in log-probability, keeps its rough score.
constexpr float kScreenMargin = 3;

// Rows of a Matrix, one for each word of a sentence. Positions count from 1; 0 is the root.
struct SentenceVectors {
  ConstView heads;
  ConstView dependents;

  int words() const { return heads.rows; }
};

// Some pairs of words, a row for each.
struct Pairs {
  Matrix hidden;
  Operand operand;  // The same, for the product.
  Matrix scores;
  std::vector<int> contenders;     // The heads that passed the screen.
  std::vector<float> best_scores;  // Of the labels of each.
};

struct ScorerWeights {
  std::span<const float> root;  // The root's head vector.
  ConstView offsets;            // A row for each distance from -reach to reach.
  ConstView labels;
  std::span<const float> label_bias;
  std::span<const float> screen;  // May be empty.
};

class EdgeScorer {
 public:
  EdgeScorer(const ScorerWeights& weights, Precision precision);

  int width() const { return offsets_.columns(); }
  int labels() const { return output_.outputs(); }
  int distances() const { return offsets_.rows(); }
  bool has_screen() const { return screen_.columns() > 0; }
  const float* screen() const { return screen_[0]; }

  // The row of `offsets` for a pair. The root takes distance 0, which no word can have.
  int distance_row(int dependent, int head) const;

  // Scores each label of `dependent` under every position. The best is the score of the arc.
  void score_heads(const SentenceVectors& sentence, int dependent, Pairs& pairs) const;

  // Scores the labels of some words under their own heads, a row for each from `first` on.
  void score_labels(const SentenceVectors& sentence, int first, std::span<const int> heads,
                    Pairs& pairs) const;

  // Fills arcs[dependent, head], with only those labels counting that the pair may have.
  void score_arcs(const SentenceVectors& sentence, Pairs& pairs, Matrix& arcs) const;

  // The screen's score for `dependent` under every position. Its own gets minus infinity.
  void screen_heads(const SentenceVectors& sentence, int dependent, float* scores) const;

  // The gradient of the hidden layer from that of the scores, before the rectifier is undone.
  void backpropagate(ConstView score_gradient, View<float> hidden_gradient) const;

 private:
  // Neighbouring heads of a word that have all the same row of `offsets`, or each the next.
  struct Run {
    Rows heads;
    Rows offsets;
    const float* dependent;
  };

  Run run_of(const SentenceVectors& sentence, int dependent, int first_head, int heads) const;
  void for_each_run(const SentenceVectors& sentence, int dependent, auto use) const;
  void score_contenders(const SentenceVectors& sentence, int dependent, Pairs& pairs,
                        std::span<float> scores) const;
  void find_best_labels(const Pairs& pairs, bool starts_with_root, float* scores) const;
  static void rectify(const Run& run, int row, Pairs& pairs);
  void start(int rows, Pairs& pairs) const;
  void finish(Pairs& pairs) const;

  Matrix root_;
  Matrix offsets_;
  Matrix screen_;
  Linear output_;
  Linear output_transposed_;
  Matrix word_labels_;
};

}  // namespace phylodep
