// Chu-Liu-Edmonds, growing one path of best arcs as Tarjan (1977) does for dense graphs.
//
// Arcs from the root are held back until all the words have been contracted into one group, which
// then takes the best of them. That is what the algorithm would do if each such arc bore a huge
// penalty, so the tree has a single root at no extra cost.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "decode/decode.hpp"

namespace phylodep {
namespace {

struct Arc {
  double score = 0;
  int head = 0;
  int dependent = 0;
};

// A word, or a contracted cycle of earlier groups.
struct Group {
  std::vector<Arc> entries;  // The best arc into the group from each position.
  Arc chosen;
  int parent = 0;  // The cycle that it was contracted into.
  bool on_path = false;
};

// A finite score for a forbidden arc, low enough that no tree takes one while it has a choice.
double forbidden_score(ConstView scores) {
  float largest = 1;
  for (int word = 1; word < scores.rows; ++word) {
    for (const float score : std::span(scores[word], scores.rows)) {
      if (std::isfinite(score)) largest = std::max(largest, std::abs(score));
    }
  }
  return -2.0 * scores.rows * largest;
}

class Contraction {
 public:
  explicit Contraction(ConstView scores) : groups_(scores.rows), outermost_(scores.rows) {
    const double forbidden = forbidden_score(scores);
    std::iota(outermost_.begin(), outermost_.end(), 0);
    for (int word = 1; word < scores.rows; ++word) {
      groups_[word].entries.resize(scores.rows);
      for (int head = 0; head < scores.rows; ++head) {
        const float score = scores[word][head];
        groups_[word].entries[head] = {std::isfinite(score) ? score : forbidden, head, word};
      }
    }
  }

  void contract_all() {
    for (int group = 1;;) {
      const Arc arc = groups_[group].chosen = best_entry(group);
      if (arc.head == 0) return;
      groups_[group].on_path = true;
      path_.push_back(group);
      const int source = outermost_[arc.head];
      group = groups_[source].on_path ? contract_path_from(source) : source;
    }
  }

  // Outer groups go first. An arc into a cycle overrides the choice of every group that it enters.
  void expand(std::span<int> heads) const {
    std::vector<bool> entered(groups_.size(), false);
    for (int group = static_cast<int>(groups_.size()) - 1; group > 0; --group) {
      if (entered[group]) continue;
      const Arc& arc = groups_[group].chosen;
      heads[arc.dependent - 1] = arc.head;
      for (int inner = arc.dependent; inner != group; inner = groups_[inner].parent) {
        entered[inner] = true;
      }
    }
  }

 private:
  // The root's arc only if no word is left outside the group.
  Arc best_entry(int group) const {
    const std::vector<Arc>& entries = groups_[group].entries;
    const Arc* best = entries.data();
    for (const Arc& arc : std::span(entries).subspan(1)) {
      if (outermost_[arc.head] != group && (best->head == 0 || arc.score > best->score))
        best = &arc;
    }
    return *best;
  }

  int contract_path_from(int first) {
    const int cycle = static_cast<int>(groups_.size());
    std::vector<Arc> merged;
    for (int member = 0; member != first; path_.pop_back()) {
      member = path_.back();
      Group& group = groups_[member];
      group.parent = cycle;
      std::vector<Arc> entries = std::move(group.entries);
      // Entering the cycle here gives up the member's own arc.
      for (Arc& arc : entries) arc.score -= group.chosen.score;
      for (const Arc& arc : merged) {
        if (arc.score > entries[arc.head].score) entries[arc.head] = arc;
      }
      merged = std::move(entries);
    }
    for (int& group : outermost_) {
      if (groups_[group].parent == cycle) group = cycle;
    }
    groups_.emplace_back().entries = std::move(merged);
    return cycle;
  }

  std::vector<Group> groups_;   // The positions first, then cycles as they are found.
  std::vector<int> outermost_;  // For each position.
  std::vector<int> path_;       // Each group has chosen an arc from the next.
};

}  // namespace

void spanning_tree(ConstView scores, std::span<int> heads) {
  if (heads.empty()) return;
  Contraction contraction(scores);
  contraction.contract_all();
  contraction.expand(heads);
}

}  // namespace phylodep
