// The lemmatiser's last step: which edits fit a form, and which of them give its lemma.
//
// All text here is UTF-8 in lower case. Choices are numbered: the edits of a form's beginning, then
// those of its end, and then the cases. The first edit of each side changes nothing.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "simd/matrix.hpp"

namespace phylodep {

// A word takes one choice from each.
enum ChoiceGroup : std::uint8_t { kBeginning, kEnd, kCase, kChoiceGroups };

// What is taken away, and what is put in its place.
using WordEdit = std::pair<std::string, std::string>;

class LemmaChoices {
 public:
  LemmaChoices(const std::vector<WordEdit>& beginnings, const std::vector<WordEdit>& ends,
               int cases, const std::vector<std::string>& known_lemmas);

  int size() const { return static_cast<int>(edits_.size()); }

  // Appends those of a group that fit the form. An edit never takes all of it away.
  void add_fitting(ChoiceGroup group, std::string_view form, std::vector<int>& choices) const;

  // A choice scores the dot product of `word` and its own row of `vectors`.
  std::array<int, kChoiceGroups> best(std::string_view form, const float* word,
                                      ConstView vectors) const;

 private:
  struct Option {
    int choice;
    float loss;  // How far it is behind the best of its group.
  };

  void add(ChoiceGroup group, const WordEdit& edit);
  std::vector<Option> leaders(ChoiceGroup group, std::string_view form, const float* word,
                              ConstView vectors) const;
  bool is_known(std::string_view form, int beginning, int end) const;

  std::vector<WordEdit> edits_;  // A case is one that changes nothing.
  std::array<std::unordered_map<std::string, std::vector<int>>, kChoiceGroups> by_removed_;
  std::array<std::size_t, kChoiceGroups> longest_removed_{};
  std::unordered_set<std::string> known_lemmas_;
};

}  // namespace phylodep
