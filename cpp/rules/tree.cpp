#include "rules/tree.hpp"

#include <algorithm>

namespace phylodep {

std::span<const CheckedTree::Fault> CheckedTree::faults() {
  const Grammar& rules = *grammar_;
  faults_.clear();
  dependents_.assign(words.size(), {});
  for (int word = 1; word <= size(); ++word) {
    const auto& [kind, head, label, is_outer_subject] = words[word];
    Dependents& siblings = dependents_[head];
    siblings.labels.set(label);
    if (rules.objects[label] || (rules.subjects[label] && !is_outer_subject)) {
      int& earlier = rules.objects[label] ? siblings.object : siblings.subject;
      if (earlier != 0) faults_.push_back({word, earlier});
      earlier = word;
    }
  }
  for (int word = 1; word <= size(); ++word) {
    const auto& [kind, head, label, is_outer_subject] = words[word];
    if (head == 0) continue;
    const bool heads_fixed = (dependents_[word].labels & rules.fixed).any();
    if (!rules.fitting(kind, head < word, heads_fixed)[label]) faults_.push_back({word, word});

    const Word& above = words[head];
    const bool modifies_nominal = rules.oblique[label] && rules.arguments[above.label] &&
                                  (dependents_[head].labels & rules.clausal).none() &&
                                  Grammar::is_nominal(above.kind);
    if (modifies_nominal || !rules.fitting_under(kind, above.label, above.kind)[label]) {
      faults_.push_back({word, head});
    }
  }
  return faults_;
}

bool CheckedTree::is_projective(int mark, int head) const {
  const auto is_between = [=](int word) {
    return std::min(mark, head) < word && word < std::max(mark, head);
  };
  const auto is_beyond = [=](int word) {
    return word != 0 && (head < mark ? word > mark : word < mark);
  };
  for (int word = 1; word <= size(); ++word) {
    const int above = words[word].head;
    if (is_beyond(word) && is_between(above)) return false;
    // A word whose head is between them too is under `head` if that one is.
    if (is_between(word) && !is_between(above) && (is_beyond(above) || !dominates(head, word))) {
      return false;
    }
  }
  return true;
}

bool CheckedTree::is_crossing_mark(int word) const {
  return grammar_->punct[words[word].label] && !is_projective(word, words[word].head);
}

bool CheckedTree::has_crossing_mark() const {
  for (int word = 1; word <= size(); ++word) {
    if (is_crossing_mark(word)) return true;
  }
  return false;
}

bool CheckedTree::dominates(int ancestor, int word) const {
  while (word != 0 && word != ancestor) word = words[word].head;
  return word == ancestor;
}

}  // namespace phylodep
