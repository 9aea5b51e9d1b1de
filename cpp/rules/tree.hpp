// A labelled tree, and where it breaks UD's rules. Positions count from 1; 0 is the root.
#pragma once

#include <span>
#include <vector>

#include "rules/grammar.hpp"

namespace phylodep {

class CheckedTree {
 public:
  struct Word {
    int kind = 0;
    int head = 0;
    int label = 0;
    bool is_outer_subject = false;
  };

  // A word whose arc breaks a rule, and another whose change could mend that too.
  struct Fault {
    int word;
    int other;
  };

  // Starts on another sentence, and keeps its storage.
  void reset(const Grammar& grammar) {
    grammar_ = &grammar;
    words.assign(1, {});
  }

  const Grammar& grammar() const { return *grammar_; }
  int size() const { return static_cast<int>(words.size()) - 1; }

  // All but those of punctuation that crosses an arc. They stay valid until the next call.
  std::span<const Fault> faults();

  // Whether a mark could depend on this head, and neither cross an arc nor make another do so.
  bool is_projective(int mark, int head) const;

  bool is_crossing_mark(int word) const;
  bool has_crossing_mark() const;

  bool dominates(int ancestor, int word) const;

  std::vector<Word> words;  // The first stands for the root.

 private:
  struct Dependents {
    Labels labels;
    int subject = 0;
    int object = 0;
  };

  const Grammar* grammar_ = nullptr;
  std::vector<Dependents> dependents_;
  std::vector<Fault> faults_;
};

}  // namespace phylodep
