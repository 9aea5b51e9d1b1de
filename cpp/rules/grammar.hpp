// The universal rules of UD 2 that concern one word and its arc, as its validator checks them.
#pragma once

#include <array>
#include <bitset>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace phylodep {

// A word's kind is the number of its tag, with any of these added. Tag 0 is one that UD lacks.
constexpr int kTags = 18;
constexpr int kNegation = kTags;      // It has Polarity=Neg.
constexpr int kNoCopula = 2 * kTags;  // Its lemma is not among the language's copulas.
constexpr int kWordKinds = 4 * kTags;

int tag_number(std::string_view tag);

constexpr int kMostLabels = 64;
using Labels = std::bitset<kMostLabels>;

class Grammar {
 public:
  // The names of a model's labels, and after them those of its relations with a subtype.
  Grammar(std::span<const std::string> relations, int labels, float most_loss);

  int labels() const { return static_cast<int>(labels_.size()); }

  // The labels that a word may have. The head of a `fixed` expression may have some more.
  Labels fitting(int kind, bool is_after_head, bool heads_fixed) const;

  // Those that a word of some kind may have under a head with some label and kind.
  Labels fitting_under(int kind, int head_label, int head_kind) const;

  // The tag that a `fixed` expression acts as, if that of its head does not fit its label.
  std::string_view external_tag(int kind, int label) const;

  static bool is_punctuation(int kind);
  static bool is_nominal(int kind);

  float most_loss;  // In score: what obeying one rule may cost.
  Labels punct, fixed, oblique, objects, subjects;
  Labels arguments;            // A nominal with one of these heads no clause,
  Labels clausal;              // unless it has a dependent with one of these.
  std::vector<bool> is_outer;  // For each relation: it is a subject that may stand beside another.

 private:
  Labels named(std::string_view names) const;
  void fit_tags();
  void keep_function_words_leaves();

  std::vector<std::string> labels_;
  std::array<Labels, kTags> by_tag_;
  std::vector<Labels> dependents_;  // By the label of their head.
  Labels after_head_, of_expressions_, copula_, adverbial_;
};

}  // namespace phylodep
