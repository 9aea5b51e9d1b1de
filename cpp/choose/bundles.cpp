#include "choose/bundles.hpp"

#include <map>

namespace phylodep {

Bundles best_bundles(ConstView scores, std::span<const int> attributes, View<const bool> fits,
                     std::span<const int> tags) {
  Bundles bundles;
  std::map<std::vector<int>, int> numbers;
  std::vector<int> taken;
  for (int word = 0; word < scores.rows; ++word) {
    const float* row = scores[word];
    taken.clear();
    for (int feature = 0; feature < scores.columns; ++feature) {
      if (!(row[feature] > 0) || !fits[tags[word]][feature]) continue;
      if (taken.empty() || attributes[taken.back()] != attributes[feature]) {
        taken.push_back(feature);
      } else if (row[feature] > row[taken.back()]) {
        taken.back() = feature;
      }
    }
    const auto [entry, is_new] = numbers.try_emplace(taken, static_cast<int>(numbers.size()));
    if (is_new) bundles.features.push_back(taken);
    bundles.of_word.push_back(entry->second);
  }
  return bundles;
}

}  // namespace phylodep
