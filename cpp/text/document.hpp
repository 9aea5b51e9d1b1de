// A stretch of CoNLL-U, as flat arrays for the parser and as text to write back.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace phylodep {

// Bounds the quadratic memory and the cubic time of one sentence.
constexpr int kMaxWords = 2000;

// A field of every word, with each distinct value listed once.
struct Column {
  std::vector<std::string> values;
  std::vector<int> indices;
};

// Why a sentence cannot be used.
struct Problem {
  std::int64_t line;
  std::string cause;
};

// Where a word's HEAD and DEPREL stand in the text.
struct ArcText {
  std::size_t begin;
  std::size_t end;
};

// A sentence with a problem stays in the text and is left out of the arrays.
struct Document {
  std::string text;  // With no byte-order mark, and exactly one blank line after each sentence.
  std::vector<Problem> problems;
  std::int64_t next_line = 0;

  std::vector<int> starts{0};       // Each sentence's first word, and the number of words.
  std::vector<std::int64_t> lines;  // Of each sentence's first word.
  Column forms;
  Column tags;
  Column bundles;
  std::vector<ArcText> arcs;

  // Empty unless trees were needed.
  std::vector<int> heads;
  Column relations;

  // The text with new arcs. relations[word] is an index into `names`.
  std::string with_trees(std::span<const int> new_heads, std::span<const int> new_relations,
                         std::span<const std::string> names) const;
};

// What a sentence must have, beyond well-formed lines.
struct Needs {
  bool tags;
  bool trees;
};

// `text` is UTF-8 with "\n" for line ends, and stops between sentences.
Document read_document(std::string_view text, std::int64_t first_line, Needs needs);

}  // namespace phylodep
