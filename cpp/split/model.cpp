#include "split/model.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

namespace phylodep {
namespace {

// Most places are plainly inside a word. Those with less squared error than this cost no update.
constexpr float kNegligible = 1e-4F;
// AdaGrad's first sum of squares, which keeps a slight error from taking a full step.
constexpr float kFirstSquares = 0.1F;

unsigned shift_for(std::size_t rows) { return 64 - std::countr_zero(rows); }

Scores sum_of(std::span<const Scores> table, const Features& features, bool may_be_alone) {
  const unsigned shift = shift_for(table.size());
  Scores sum{};
  for (const std::uint64_t hash : features.hashes()) {
    std::ranges::transform(sum, table[hash >> shift], sum.begin(), std::plus());
  }
  if (!may_be_alone) sum[kAlone] = 0;
  return sum;
}

// Turns a place's probabilities into the gradient of its scores.
void subtract_gold(int boundary, bool follows_boundary, Scores& error) {
  if (boundary == kInside) return;
  error[boundary] -= 1;
  if (follows_boundary) error[kAlone] -= 1;
}

}  // namespace

void score_places(std::span<const Scores> table, const Context& context, std::span<const int> most,
                  std::span<Scores> scores) {
  for (int place = 0; place < std::ssize(scores); ++place) {
    scores[place] = most[place] == kInside
                        ? Scores{}
                        : sum_of(table, context.at(place), context.is_unspaced(place));
  }
}

void train_table(std::span<Scores> table, const Context& context, std::span<const int> gold,
                 std::span<const Step> steps, bool is_chain, float dropout) {
  const unsigned shift = shift_for(table.size());
  std::vector<float> squares(table.size(), kFirstSquares);
  std::vector<Scores> errors;
  std::vector<Features> seen;
  std::uint64_t draw = 0;
  for (const auto& [start, end, rate] : steps) {
    errors.clear();
    seen.clear();
    for (int place = start; place < end; ++place) {
      seen.push_back(context.at(place));
      seen.back().drop(dropout, ++draw);
      errors.push_back(sum_of(table, seen.back(), context.is_unspaced(place)));
    }
    to_probabilities(errors);
    for (int place = start; place < end; ++place) {
      Scores& error = errors[place - start];
      subtract_gold(gold[place], place == start || gold[place - 1] != kInside, error);
      if (!is_chain || !context.is_unspaced(place)) error[kAlone] = 0;
      const float square = std::inner_product(error.begin(), error.end(), error.begin(), 0.F);
      if (square < kNegligible) continue;

      for (const std::uint64_t hash : seen[place - start].hashes()) {
        const float step = rate / std::sqrt(squares[hash >> shift] += square);
        for (int i = 0; i < kBoundaries; ++i) table[hash >> shift][i] -= step * error[i];
      }
    }
  }
}

}  // namespace phylodep
