// Reads the comment by which release 0.2 marked its guesses:
//
//   # phylodep_fingerprint = 9f3a01bc-77e0a1d2-c
//
// It has a hash of the guessed arcs, a hash of the guessed tags, and a hexadecimal digit for each
// word, or one for all, that says which fields were guessed. A hash shows that something has
// changed, but not what, so that is found by trying which few changes would give the old hash.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "text/page.hpp"
#include "text/review.hpp"

namespace phylodep {

constexpr std::string_view kFingerprintKey = "phylodep_fingerprint";

// Fills in the guesses that still stand. `labels` are tried in place of a changed relation.
Findings judge_by_fingerprint(const Page& page, int sentence, std::string_view fingerprint,
                              std::span<const std::string> labels, std::span<FieldSet> guesses);

}  // namespace phylodep
