#include "sample/tree_sampler.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace phylodep {

TreeSampler::TreeSampler(std::vector<int> parents, std::vector<int> sizes, Scheme scheme,
                         std::uint64_t seed)
    : parents_(std::move(parents)),
      sizes_(std::move(sizes)),
      languages_(parents_.size()),
      branches_(parents_.size()),
      scheme_(scheme),
      random_(seed) {
  for (int node = nodes() - 1; node >= 0; --node) {
    if (sizes_[node] > 0) ++languages_[node];
    if (node == 0 || languages_[node] == 0) continue;
    languages_[parents_[node]] += languages_[node];
    ++branches_[parents_[node]];
  }
}

std::vector<double> TreeSampler::weights(int node) const {
  std::vector<double> weights(nodes(), 0);
  weights[node] = 1;
  for (int below = node + 1; below < nodes(); ++below) {
    if (languages_[below] == 0) continue;
    const int parent = parents_[below];
    weights[below] = weights[parent];
    if (scheme_ == Scheme::kRecursive) weights[below] /= branches_[parent];
    if (scheme_ == Scheme::kBranch && parent == node) weights[below] /= languages_[below];
  }
  for (int leaf = 0; leaf < nodes(); ++leaf) {
    weights[leaf] *= scheme_ == Scheme::kSquareRoot ? std::sqrt(sizes_[leaf]) : sizes_[leaf] > 0;
  }
  return weights;
}

// In [0, 1). The standard fixes the generator's output but not that of its distributions.
double TreeSampler::uniform() { return static_cast<double>(random_() >> 11U) * 0x1p-53; }

void TreeSampler::draw(int node, std::span<Draw> draws) {
  if (languages_[node] == 0) throw std::invalid_argument("there are no sentences below this node");
  std::vector<double> cumulative = weights(node);
  std::partial_sum(cumulative.begin(), cumulative.end(), cumulative.begin());

  const std::scoped_lock lock(drawing_);
  for (Draw& draw : draws) {
    const auto chosen = std::ranges::upper_bound(cumulative, uniform() * cumulative.back());
    draw.language = static_cast<int>(chosen - cumulative.begin());
    draw.sentence = static_cast<int>(uniform() * sizes_[draw.language]);
  }
}

}  // namespace phylodep
