#include "score/softmax.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include "simd/dispatch.hpp"

namespace phylodep {
namespace {

// Sets a row of the gradient to minus each label's share of the gold head, and returns the score
// of them all together. With a gold label, the whole share is that one's.
float aim(const Matrix& scores, GoldArc gold, const Matrix& mask, float* gradient) {
  const float best = scores[gold.head][gold.label];
  if (gold.has_label) {
    gradient[gold.label] = -1;
    return best;
  }
  std::copy_n(scores[gold.head], scores.stride(), gradient);
  const float total = kernels().exponentiate(gradient, scores.stride(), mask[0], best);
  for (float& power : std::span(gradient, scores.columns())) power /= -total;
  return best + std::log(total);
}

}  // namespace

Matrix label_mask(int first, int labels) {
  Matrix mask(1, labels);
  mask.fill(-std::numeric_limits<float>::infinity());
  std::fill(mask[0] + first, mask[0] + labels, 0.F);
  return mask;
}

double softmax_loss(Matrix& scores, GoldArc gold, Matrix& gradient) {
  const Kernels& simd = kernels();
  const Matrix mask = label_mask(0, scores.columns());
  const float gold_score = aim(scores, gold, mask, gradient[gold.head]);

  std::vector<float> by_head(scores.rows());
  simd.masked_maxima(scores[0], scores.rows(), scores.stride(), mask[0], by_head.data());
  if (gold.dependent >= 0) by_head[gold.dependent] = by_head[gold.head];
  const float largest = std::ranges::max(by_head);

  float total = 0;
  for (int head = 0; head < scores.rows(); ++head) {
    by_head[head] = head == gold.dependent
                        ? 0
                        : simd.exponentiate(scores[head], scores.stride(), mask[0], largest);
    total += by_head[head];
  }

  const float scale = 1 / total;
  for (int head = 0; head < scores.rows(); ++head) {
    if (by_head[head] * scale < kNegligible) continue;
    std::transform(scores[head], scores[head] + scores.columns(), gradient[head], gradient[head],
                   [=](float power, float aimed) { return aimed + (power * scale); });
  }
  return std::log(total) + largest - gold_score;
}

}  // namespace phylodep
