#include "split/chain.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace phylodep {
namespace {

// No score is trusted beyond it, which keeps every power finite.
constexpr float kSurest = 30;

double power_of(float score) { return std::exp(std::clamp(score, -kSurest, kSurest)); }

}  // namespace

void best_boundaries(std::span<const Scores> scores, std::span<const int> least,
                     std::span<const int> most, std::span<int> boundaries) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  // By how much the best path with a boundary at a place beats the best one with none.
  std::vector<float> leads(scores.size());
  float lead = kInfinity;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    int best = std::max<int>(least[i], kWordEnd);
    for (int other = best + 1; other <= most[i]; ++other) {
      if (scores[i][other] > scores[i][best]) best = other;
    }
    boundaries[i] = best;
    const float alone = scores[i][kAlone];
    const float gain = lead > 0 ? std::max(alone, -lead) : std::max(lead + alone, 0.F);
    lead = least[i] > kInside   ? kInfinity
           : most[i] == kInside ? -kInfinity
                                : scores[i][best] + gain;
    leads[i] = lead;
  }
  float gain = 0;
  for (std::size_t i = scores.size(); i-- > 0;) {
    const bool is_boundary = least[i] > kInside || leads[i] + gain > 0;
    gain = is_boundary ? scores[i][kAlone] : 0;
    if (!is_boundary) boundaries[i] = kInside;
  }
}

void to_probabilities(std::span<Scores> scores) {
  // Forwards, the chance of a boundary at each place, given the scores up to it.
  std::vector<double> before(scores.size() + 1, 1);
  std::vector<std::array<double, kBoundaries>> powers(scores.size());
  for (std::size_t i = 0; i < scores.size(); ++i) {
    std::ranges::transform(scores[i], powers[i].begin(), power_of);
    const double any = powers[i][kWordEnd] + powers[i][kTokenEnd] + powers[i][kSentenceEnd];
    const double odds = any * (1 - before[i] + (before[i] * powers[i][kAlone]));
    before[i + 1] = odds / (1 + odds);
  }
  // Backwards, the same given all the scores.
  double chance = before.back();
  for (std::size_t i = scores.size(); i-- > 0;) {
    const double any = powers[i][kWordEnd] + powers[i][kTokenEnd] + powers[i][kSentenceEnd];
    for (const int boundary : {kWordEnd, kTokenEnd, kSentenceEnd}) {
      scores[i][boundary] = static_cast<float>(chance * powers[i][boundary] / any);
    }
    const double alone = before[i] * powers[i][kAlone];
    const double both = chance * alone / (1 - before[i] + alone);
    scores[i][kAlone] = static_cast<float>(both);
    chance = both + ((1 - chance) * before[i]);
  }
}

}  // namespace phylodep
