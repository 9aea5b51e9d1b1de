// Reads and checks the HEAD and DEPREL of one sentence.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "text/page.hpp"

namespace phylodep {

struct WrittenArc {
  std::int64_t line;
  std::string_view head_text;
  std::string_view relation;
  int head = 0;  // Once it has been read.
};

// The arcs must make one tree.
std::optional<Problem> read_tree(std::span<WrittenArc> arcs);

// Some tree must have all the arcs. A word that is not annotated is left with kNoHead, and a word
// with no relation, or with one that cannot be meant, with "_".
std::optional<Problem> read_partial_tree(std::span<WrittenArc> arcs);

}  // namespace phylodep
