// The boundaries of a text as a chain, in which each depends on whether the one before is any.
//
// That lets a model of a script with no spaces learn how long its words are.
#pragma once

#include <array>
#include <span>

#include "split/characters.hpp"

namespace phylodep {

// For each Boundary, its score over that of kInside. The place of kInside itself holds what any
// boundary gains if there is one just before it too, so that the character is a word by itself.
using Scores = std::array<float, kBoundaries>;
constexpr int kAlone = kInside;

// The best boundaries that lie from `least` to `most` at each place. Where those clash, `least`
// wins.
void best_boundaries(std::span<const Scores> scores, std::span<const int> least,
                     std::span<const int> most, std::span<int> boundaries);

// Replaces each score by the probability of what it scores.
void to_probabilities(std::span<Scores> scores);

}  // namespace phylodep
