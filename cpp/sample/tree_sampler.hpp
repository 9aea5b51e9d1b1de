// Draws sentences from the languages below a node of the family tree.
#pragma once

#include <cstdint>
#include <mutex>
#include <random>
#include <span>
#include <vector>

namespace phylodep {

// How a language is chosen. Its sentences are then equally likely. Branches with no data never
// count.
enum class Scheme : std::uint8_t {
  kBranch,      // A branch of the node uniformly, then a language in it uniformly: the paper's.
  kRecursive,   // A branch uniformly at every level.
  kLanguage,    // A language uniformly.
  kSquareRoot,  // A language in proportion to the square root of its size.
};

struct Draw {
  int language;
  int sentence;
};

class TreeSampler {
 public:
  // Node 0 is the root, and every other node comes after its parent. Only leaves have sizes.
  TreeSampler(std::vector<int> parents, std::vector<int> sizes, Scheme scheme, std::uint64_t seed);

  int nodes() const { return static_cast<int>(parents_.size()); }

  // Throws std::invalid_argument if there is no data below `node`.
  void draw(int node, std::span<Draw> draws);

 private:
  // Proportional to each leaf's probability under `node`.
  std::vector<double> weights(int node) const;
  double uniform();

  std::vector<int> parents_;
  std::vector<int> sizes_;
  std::vector<int> languages_;  // Leaves with data, at or below each node.
  std::vector<int> branches_;   // Children with data.
  Scheme scheme_;
  std::mutex drawing_;
  std::mt19937_64 random_;
};

}  // namespace phylodep
