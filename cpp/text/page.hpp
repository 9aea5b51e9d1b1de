// A stretch of CoNLL-U: its text, and where each field of each word stands in it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "text/column.hpp"
#include "text/fields.hpp"

namespace phylodep {

// Bounds the quadratic memory and the cubic time of one sentence.
constexpr int kMaxWords = 2000;

// What is wrong at a line.
struct Problem {
  std::int64_t line;
  std::string cause;
};

// A range of a page's text.
struct Extent {
  std::size_t begin;
  std::size_t end;
};

// Where each field of a word's line begins, and then where the next line does.
struct Row {
  std::array<std::uint32_t, kFields + 1> begins;

  Extent operator[](Field field) const { return {begins[field], begins[field + 1] - 1}; }
};

// Where a sentence stands. Its comments come first.
struct Block {
  Extent whole;
  std::size_t comments_end;

  Extent comments() const { return {whole.begin, comments_end}; }
};

// What stands between a word and the next in the running text.
enum class Gap : std::uint8_t { kSpace, kNoSpace, kSameToken };

// A sentence with a problem stays in the text and is left out of the arrays.
struct Page {
  std::string text;  // With no byte-order mark, and exactly one blank line after each sentence.
  std::vector<Problem> problems;
  std::vector<Problem> notes;  // Of what is odd, but harms no sentence.
  std::int64_t next_line = 0;
  bool is_from_spreadsheet = false;
  bool has_only_words = true;  // No empty node, and no comment that is not above a sentence.

  // Of each sentence.
  std::vector<int> starts{0};  // Its first word. The last entry is the number of words.
  std::vector<Block> blocks;

  // Of each word.
  std::vector<std::int64_t> lines;
  std::vector<Row> rows;
  Column forms;
  Column multiwords;  // The form of the multiword token that it begins, or "_".
  std::vector<Gap> gaps;
  std::vector<int> heads;  // kNoHead where it is not annotated, or trees were not read.
  Column relations;        // "_" in those cases.

  std::string_view operator[](Extent extent) const {
    return std::string_view(text).substr(extent.begin, extent.end - extent.begin);
  }
  int sentences() const { return static_cast<int>(blocks.size()); }

  // A field as it is written, without spaces around it.
  std::string_view cell(int word, Field field) const { return trimmed((*this)[rows[word][field]]); }

  // What a cell means, which is "_" if it is empty and has none of a spreadsheet's quotes.
  std::string value_of(std::string_view cell, Field field) const;

  Column column(Field field) const;
  Column misc_column(std::string_view key) const;
};

// How much of HEAD and DEPREL a sentence must have.
enum class Arcs : std::uint8_t { kIgnored, kPartial, kWhole };

// `text` is UTF-8 with "\n" for line ends, and stops between sentences.
Page read_page(std::string_view text, std::int64_t first_line, Arcs arcs, bool needs_tags);

}  // namespace phylodep
