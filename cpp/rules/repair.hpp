// Mends a tree that breaks UD's rules, at little cost in score.
#pragma once

#include <functional>
#include <span>

#include "rules/tree.hpp"
#include "simd/matrix.hpp"

namespace phylodep {

// The scores of a word's arcs, indexed [head, label]. They need last only until the next call.
using ScoresOf = std::function<ConstView(int word)>;

// What a person has annotated, for each word from the first. Both are empty if that is nothing.
struct GivenArcs {
  std::span<const int> heads;
  std::span<const int> labels;
};

// Changes one word's arc at a time: the one that loses least for each fault that it mends. A fault
// stays only if given arcs are its cause, or if mending it would lose more than `most_loss`.
// Returns whether anything changed.
bool repair(CheckedTree& tree, const ScoresOf& scores_of, GivenArcs given, float most_loss);

}  // namespace phylodep
