// A stretch of CoNLL-U, as flat arrays for the networks and as text to write back.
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

  const std::string& operator[](std::size_t word) const { return values[indices[word]]; }
};

// Why a sentence cannot be used.
struct Problem {
  std::int64_t line;
  std::string cause;
};

// A range of a document's text.
struct Extent {
  std::size_t begin;
  std::size_t end;
};

// Where the fields that may be predicted stand.
struct Slots {
  Extent tag;
  Extent features;
  Extent arc;  // HEAD and DEPREL.
};

// What stands between a word and the next in the running text. treebanks/surface.py has the same.
enum Gap : std::uint8_t { kSpace, kNoSpace, kSameToken };

// A sentence with a problem stays in the text and is left out of the arrays.
struct Document {
  std::string text;  // With no byte-order mark, and exactly one blank line after each sentence.
  std::vector<Problem> problems;
  std::int64_t next_line = 0;

  std::vector<int> starts{0};       // Each sentence's first word, and the number of words.
  std::vector<std::int64_t> lines;  // Of each sentence's first word.
  std::vector<Extent> comments;     // Before each sentence.
  Column forms;
  Column tags;
  Column bundles;
  std::vector<Slots> slots;

  // Empty unless trees were needed.
  std::vector<int> heads;
  Column relations;
  Column multiwords;  // The form of the multiword token that a word begins, or "_".
  std::vector<Gap> gaps;

  std::string with_trees(std::span<const int> new_heads, const Column& new_relations) const;

  // Gives a word with no tag the new one, and the new features if it has none; with `retag`, gives
  // every word both. A comment names those words.
  std::string with_tags(const Column& new_tags, const Column& new_bundles, bool retag) const;
};

// What a sentence must have, beyond well-formed lines.
struct Needs {
  bool tags;
  bool trees;
};

// `text` is UTF-8 with "\n" for line ends, and stops between sentences.
Document read_document(std::string_view text, std::int64_t first_line, Needs needs);

}  // namespace phylodep
