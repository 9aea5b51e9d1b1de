#include "rules/grammar.hpp"

#include <algorithm>
#include <utility>

#include "text/fields.hpp"

namespace phylodep {
namespace {

constexpr std::array<std::string_view, kTags> kTagNames{
    "",    "ADJ",  "ADP",  "ADV",   "AUX",   "CCONJ", "DET", "INTJ", "NOUN",
    "NUM", "PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"};

constexpr auto kPunctuationTag = std::ranges::find(kTagNames, "PUNCT") - kTagNames.begin();
constexpr auto kNameTag = std::ranges::find(kTagNames, "PROPN") - kTagNames.begin();

using Rule = std::pair<std::string_view, std::string_view>;

// A label, and the only tags that may have it.
constexpr std::array kTagsOfLabels{
    Rule{"advmod", "ADJ ADV CCONJ DET PART SYM"},
    Rule{"aux", "AUX"},
    Rule{"case", "ADP ADV CCONJ INTJ NOUN PART SCONJ SYM VERB X"},
    Rule{"cc", "ADP ADV CCONJ PART SCONJ SYM X"},
    Rule{"cop", "AUX DET PRON SYM"},
    Rule{"det", "DET PRON"},
    Rule{"expl", "DET PART PRON"},
    Rule{"goeswith", ""},  // It needs a change of the lemma and the features too.
    Rule{"mark", "ADP ADV CCONJ PART SCONJ SYM VERB X"},
    Rule{"nummod", "NOUN NUM SYM"},
    Rule{"punct", "PUNCT"},
};

// The labels of function words, and those that their dependents may have besides `punct`.
constexpr std::array kDependentsOfLabels{
    Rule{"aux cop", "cc conj fixed reparandum"},
    Rule{"case clf mark", "advmod cc conj fixed obl reparandum"},
    Rule{"cc", "conj fixed reparandum"},
    Rule{"det",
         "advmod case cc clf compound conj det discourse fixed flat obl parataxis reparandum"},
    Rule{"fixed", "conj reparandum"},
};

// A label, and the tag that a `fixed` expression with it acts as.
constexpr std::array kExternalTags{Rule{"advmod", "ADV"}, Rule{"case", "ADP"}, Rule{"cc", "CCONJ"},
                                   Rule{"det", "DET"}, Rule{"mark", "SCONJ"}};

bool is_among(std::string_view name, std::string_view names) {
  bool is_found = false;
  for_each_piece(names, ' ', [&](std::string_view one) { is_found = is_found || one == name; });
  return is_found;
}

std::string_view tag_of(int kind) { return kTagNames[kind % kTags]; }

}  // namespace

int tag_number(std::string_view tag) {
  return static_cast<int>(std::ranges::find(kTagNames, tag) - kTagNames.begin()) % kTags;
}

Grammar::Grammar(std::span<const std::string> relations, int labels, float most_loss)
    : most_loss(most_loss), labels_(relations.begin(), relations.begin() + labels) {
  punct = named("punct");
  fixed = named("fixed");
  oblique = named("obl");
  objects = named("obj");
  subjects = named("csubj nsubj");
  arguments = named("dislocated expl iobj nmod nsubj obj obl vocative");
  clausal = named("cop csubj nsubj");
  after_head_ = named("appos conj fixed flat");
  copula_ = named("cop");
  adverbial_ = named("advmod");
  for (const auto& [label, tag] : kExternalTags) of_expressions_ |= named(label);
  for (const std::string& name : relations) is_outer.push_back(name.ends_with("subj:outer"));
  fit_tags();
  keep_function_words_leaves();
}

Labels Grammar::named(std::string_view names) const {
  Labels found;
  for (std::size_t label = 0; label < labels_.size(); ++label) {
    found[label] = is_among(labels_[label], names);
  }
  return found;
}

void Grammar::fit_tags() {
  Labels any;
  for (int label = 1; label < labels(); ++label) any.set(label);  // The first is the root's.
  by_tag_.fill(any);
  for (int tag = 1; tag < kTags; ++tag) {
    for (const auto& [label, tags] : kTagsOfLabels) {
      if (!is_among(kTagNames[tag], tags)) by_tag_[tag] &= ~named(label);
    }
  }
  by_tag_[kNameTag] &= ~fixed;
  if (punct.any()) by_tag_[kPunctuationTag] = punct;
}

void Grammar::keep_function_words_leaves() {
  for (const std::string& head : labels_) {
    Labels allowed = head == "punct" || head == "goeswith" ? Labels() : ~Labels();
    for (const auto& [heads, dependents] : kDependentsOfLabels) {
      if (is_among(head, heads)) allowed = named(dependents) | punct;
    }
    dependents_.push_back(allowed);
  }
}

Labels Grammar::fitting(int kind, bool is_after_head, bool heads_fixed) const {
  Labels labels = by_tag_[kind % kTags];
  if (heads_fixed && !is_punctuation(kind)) labels |= of_expressions_;
  if (kind >= kNoCopula) labels &= ~copula_;
  return is_after_head ? labels : labels & ~after_head_;
}

Labels Grammar::fitting_under(int kind, int head_label, int head_kind) const {
  if (is_punctuation(head_kind) && head_label != 0) return {};
  Labels labels = dependents_[head_label];
  const bool negates = kind % kNoCopula >= kNegation && is_among(tag_of(kind), "ADV PART");
  if (negates && labels.any()) labels |= adverbial_;
  return head_kind % kTags == kNameTag ? labels & ~fixed : labels;
}

std::string_view Grammar::external_tag(int kind, int label) const {
  const auto* const rule = std::ranges::find(kExternalTags, labels_[label], &Rule::first);
  return rule == kExternalTags.end() || by_tag_[kind % kTags][label] ? "" : rule->second;
}

bool Grammar::is_punctuation(int kind) { return kind % kTags == kPunctuationTag; }

bool Grammar::is_nominal(int kind) { return is_among(tag_of(kind), "NOUN PRON PROPN"); }

}  // namespace phylodep
