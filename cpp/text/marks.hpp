// The item of MISC that records what a model guessed for a word:
//
//   Phylodep=Qx7.8.aB3..k9Z.mN2.4.pp0
//
// It has a digest of the sentence that the word was parsed in, its ID there and a digest of its
// form. Then come LEMMA, UPOS, FEATS, HEAD and DEPREL: empty unless guessed, HEAD as it was
// written and the others as digests. The item travels with its word through any editor, and an
// edit shows as a field that no longer fits. Files outlive releases, so none of this may change.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "text/column.hpp"
#include "text/fields.hpp"

namespace phylodep {

constexpr std::string_view kMarkKey = "Phylodep";
// `# phylodep_checked = yes` is a person's word that the sentence is right as it stands.
constexpr std::string_view kCheckedKey = "phylodep_checked";

inline constexpr std::array kGuessable{kLemma, kTag, kFeatures, kHead, kRelation};
constexpr int kNotGuessed = -1;

struct Mark {
  int origin = 0;
  int id = 0;
  int form = 0;
  std::array<int, kFields> guesses;  // Only the guessable fields are used.

  Mark() { guesses.fill(kNotGuessed); }
  bool has(Field field) const { return guesses[field] != kNotGuessed; }
};

// Puts text into Unicode's composed form, which the core has no tables for.
using Compose = std::function<std::string(const std::string&)>;

// For each word, a number that cosmetic changes to the field leave alone: composed or decomposed
// accents, the case of tags and relations, and the order of features.
std::vector<int> digests_of(const Column& column, Field field, const Compose& compose);

// Of a sentence, from those of its forms.
int digest_of_sentence(std::span<const int> forms);

void append_mark(const Mark& mark, std::string& text);
std::optional<Mark> read_mark(std::string_view text);

}  // namespace phylodep
