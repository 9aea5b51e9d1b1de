#include "choose/lemmas.hpp"

#include <algorithm>
#include <numeric>

namespace phylodep {
namespace {

// What a lemma gains in log-probability by being a known one, and so how far behind it may be.
constexpr float kKnownLemmaBonus = 4;
// How many of each group's best are tried for a known lemma.
constexpr std::array<std::size_t, kChoiceGroups> kTried{3, 5, 1};

}  // namespace

LemmaChoices::LemmaChoices(const std::vector<WordEdit>& beginnings,
                           const std::vector<WordEdit>& ends, int cases,
                           const std::vector<std::string>& known_lemmas)
    : known_lemmas_(known_lemmas.begin(), known_lemmas.end()) {
  for (const WordEdit& edit : beginnings) add(kBeginning, edit);
  for (const WordEdit& edit : ends) add(kEnd, edit);
  for (int i = 0; i < cases; ++i) add(kCase, {});
}

void LemmaChoices::add(ChoiceGroup group, const WordEdit& edit) {
  by_removed_[group][edit.first].push_back(size());
  longest_removed_[group] = std::max(longest_removed_[group], edit.first.size());
  edits_.push_back(edit);
}

void LemmaChoices::add_fitting(ChoiceGroup group, std::string_view form,
                               std::vector<int>& choices) const {
  const std::size_t most = std::min(longest_removed_[group], form.empty() ? 0 : form.size() - 1);
  for (std::size_t length = 0; length <= most; ++length) {
    const std::string removed(form.substr(group == kEnd ? form.size() - length : 0, length));
    if (const auto found = by_removed_[group].find(removed); found != by_removed_[group].end()) {
      choices.insert(choices.end(), found->second.begin(), found->second.end());
    }
  }
}

// The first few of a group, the best first.
std::vector<LemmaChoices::Option> LemmaChoices::leaders(ChoiceGroup group, std::string_view form,
                                                        const float* word,
                                                        ConstView vectors) const {
  std::vector<int> choices;
  add_fitting(group, form, choices);
  std::vector<Option> options;
  for (const int choice : choices) {
    const float loss = -std::transform_reduce(word, word + vectors.columns, vectors[choice], 0.F);
    const auto worse = std::ranges::find_if(options, [=](Option one) { return one.loss > loss; });
    options.insert(worse, {choice, loss});
    if (options.size() > kTried[group]) options.pop_back();
  }
  const float least = options.front().loss;
  for (Option& option : options) option.loss -= least;
  return options;
}

bool LemmaChoices::is_known(std::string_view form, int beginning, int end) const {
  const std::size_t first = edits_[beginning].first.size();
  const std::size_t last = form.size() - edits_[end].first.size();
  const std::string stem(first < last ? form.substr(first, last - first) : form);
  return known_lemmas_.contains(edits_[beginning].second + stem + edits_[end].second);
}

std::array<int, kChoiceGroups> LemmaChoices::best(std::string_view form, const float* word,
                                                  ConstView vectors) const {
  const std::vector<Option> beginnings = leaders(kBeginning, form, word, vectors);
  const std::vector<Option> ends = leaders(kEnd, form, word, vectors);
  const int letter_case = leaders(kCase, form, word, vectors).front().choice;
  std::array best{beginnings.front().choice, ends.front().choice, letter_case};
  float least = kKnownLemmaBonus;
  for (const Option& beginning : beginnings) {
    for (const Option& end : ends) {
      if (beginning.loss + end.loss < least && is_known(form, beginning.choice, end.choice)) {
        best = {beginning.choice, end.choice, letter_case};
        least = beginning.loss + end.loss;
      }
    }
  }
  return best;
}

}  // namespace phylodep
