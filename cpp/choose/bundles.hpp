// The tagger's last step: from a score for each feature to a bundle of features for each word.
#pragma once

#include <span>
#include <vector>

#include "simd/matrix.hpp"

namespace phylodep {

struct Bundles {
  std::vector<std::vector<int>> features;  // Of each distinct bundle.
  std::vector<int> of_word;
};

// A word takes the best feature of each attribute that fits its tag, if that scores above zero.
// `attributes` has each feature's, with like ones together. `fits` is indexed [tag, feature].
Bundles best_bundles(ConstView scores, std::span<const int> attributes, View<const bool> fits,
                     std::span<const int> tags);

}  // namespace phylodep
