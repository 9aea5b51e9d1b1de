// Tells a model's guesses from a person's work, field by field.
//
// A field that a person changed is theirs. The other guesses of a sentence become theirs only on
// evidence that they read it. Editors and scripts change fields too, when they split or join
// tokens and sentences or move punctuation, and such a change is no evidence of anything.
#pragma once

#include <bitset>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "text/marks.hpp"
#include "text/page.hpp"

namespace phylodep {

using FieldSet = std::bitset<kFields>;

constexpr FieldSet kLemmaFields(1U << kLemma);
constexpr FieldSet kTagFields((1U << kTag) | (1U << kFeatures));
constexpr FieldSet kArcFields((1U << kHead) | (1U << kRelation));

// What has become of a sentence since it was parsed.
enum class Verdict : std::uint8_t {
  kNeverParsed,
  kChecked,        // No guess is left in it.
  kArcsChecked,    // Some of its tags or lemmas are still guesses.
  kPartlyChecked,  // Some of its arcs are still guesses, but someone has read its tags, its lemmas
                   // or, in a joined sentence, its other part.
  kTouched,        // Changed, but only as a tool may have changed it.
  kUnedited,
  kUnclear,  // Changed, with a fingerprint that cannot tell how.
};

struct Review {
  std::vector<FieldSet> guesses;  // Of each word.
  std::vector<Verdict> verdicts;  // Of each sentence.
};

// What the edits of a sentence show, and so what its verdict is once its guesses are known.
struct Findings {
  bool is_read = false;
  bool is_changed = false;
  bool is_unclear = false;
};

// Whether anything in the text looks like a mark or a fingerprint.
bool has_marks(const Page& page);

// `labels` are those that a parser may have given, for reading old fingerprints.
Review review(const Page& page, const Compose& compose, std::span<const std::string> labels);

inline bool is_punctuation(const Page& page, int word) {
  return equals_ignoring_case(page.cell(word, kTag), "punct") ||
         equals_ignoring_case(page.cell(word, kRelation), "punct");
}

}  // namespace phylodep
