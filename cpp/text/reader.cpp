// The one CoNLL-U reader.
#include <algorithm>
#include <optional>
#include <utility>

#include "decode/decode.hpp"
#include "text/arcs.hpp"
#include "text/fields.hpp"
#include "text/page.hpp"

namespace phylodep {
namespace {

using std::to_string;

struct Word {
  std::string_view form;
  std::string_view tag;
  std::string_view misc;
  Row row;
};

struct Multiword {
  int first;
  int last;
  std::string_view form;
  std::string_view misc;
};

// A comment that a sentence has only one of.
struct Heading {
  std::int64_t line;
  std::size_t end;
};

// A spreadsheet fills every row up to ten cells, comments and blank lines included.
constexpr std::string_view kEmptyCells = "\t\t\t\t\t\t\t\t\t";

Gap gap_of(std::string_view misc) {
  return misc_value(trimmed(misc), "SpaceAfter") == "No" ? Gap::kNoSpace : Gap::kSpace;
}

std::string wrong_field_count(std::string_view line, std::size_t count) {
  if (line.starts_with("\"#")) return "a spreadsheet has put this comment in quotes; remove them";
  return "expected 10 columns separated by tabs, found " + to_string(count) +
         (count == 1 ? " (spaces do not separate columns, and plain text needs --text)" : "");
}

std::string wrong_id(int found, int expected) {
  if (found == expected - 1 && found > 0) {
    return "two words have the ID " + to_string(found) +
           (found == 1 ? " (if they are two sentences, put a blank line between them)" : "");
  }
  if (found == 1) return "IDs restart at 1: a blank line is missing above";
  return "IDs are out of order: expected " + to_string(expected) + ", found " + to_string(found);
}

class Reader {
 public:
  Reader(std::size_t size, std::int64_t first_line, Arcs arcs, bool needs_tags)
      : needed_arcs_(arcs), needs_tags_(needs_tags), line_(first_line) {
    page_.text.reserve(size + 2);
  }

  void read_line(std::string_view line) {
    // On any line, as files that begin with a byte-order mark get joined.
    if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
    page_.is_from_spreadsheet |= line.ends_with(kEmptyCells);
    if (trimmed(line).empty()) {
      end_sentence();
    } else {
      if (line.front() == '#') {
        read_comment(line);
      } else if (!problem_) {
        if (!in_sentence_) block_.comments_end = page_.text.size();
        in_sentence_ = true;
        if (auto cause = read_token(line)) problem_ = Problem{line_, std::move(*cause)};
      }
      page_.text.append(line) += '\n';
    }
    ++line_;
  }

  Page finish() {
    end_sentence();
    page_.next_line = line_;
    page_.has_only_words &= block_.whole.begin == page_.text.size();
    page_.forms = column_of(forms_, kForm);
    page_.multiwords = column_of(multiword_forms_, kForm);
    page_.relations = column_of(relations_, kRelation);
    return std::move(page_);
  }

 private:
  Column column_of(const std::vector<std::string_view>& cells, Field field) const {
    return make_column(
        cells.size(), [&](int word) { return cells[word]; },
        [&](std::string_view cell) { return page_.value_of(cell, field); });
  }

  // Comments that stand alone stay with the sentence after them, unless it has a name or a text
  // of its own: then they were those of a sentence with no words.
  void read_comment(std::string_view line) {
    const int kind = comment_value(line, "sent_id") ? 0 : comment_value(line, "text") ? 1 : -1;
    page_.has_only_words &= !in_sentence_;
    if (in_sentence_ || kind < 0) return;
    Heading& earlier = headings_[kind];
    if (earlier.end > block_.whole.begin && earlier.end <= lone_comments_end_) {
      page_.notes.push_back({earlier.line, "this sentence has no words"});
      page_.text.insert(lone_comments_end_, 1, '\n');
      block_.whole.begin = lone_comments_end_ + 1;
    }
    earlier = {line_, page_.text.size() + line.size()};
  }

  // Returns what is wrong with the line, if anything.
  std::optional<std::string> read_token(std::string_view line) {
    Fields fields;
    const std::size_t count = split_fields(line, fields);
    if (count != kFields) return wrong_field_count(line, count);

    const std::string_view id = trimmed(fields[kId]);
    const std::optional<int> number = whole_number(id);
    if (!number) {
      if (const auto range = number_pair(id, '-')) {
        multiwords_.push_back({range->first, range->second, trimmed(fields[kForm]), fields[kMisc]});
        return std::nullopt;
      }
      page_.has_only_words = false;
      if (number_pair(id, '.')) return std::nullopt;
      return "ID is " + shown(id) + ", not a number like 3, 3-4 or 3.1";
    }
    const int expected = static_cast<int>(words_.size()) + 1;
    if (*number != expected) return wrong_id(*number, expected);
    if (fields[kForm].empty()) return "FORM is empty";

    Row row{};
    for (std::size_t field = 0; field < kFields; ++field) {
      row.begins[field] = page_.text.size() + (fields[field].data() - line.data());
    }
    row.begins[kFields] = page_.text.size() + line.size() + 1;
    arcs_.push_back({line_, trimmed(fields[kHead]), trimmed(fields[kRelation])});
    words_.push_back({trimmed(fields[kForm]), trimmed(fields[kTag]), fields[kMisc], row});
    return std::nullopt;
  }

  std::optional<Problem> check_sentence() {
    if (words_.empty()) return Problem{line_ - 1, "the sentence has no words"};
    const std::int64_t line = arcs_.front().line;
    if (words_.size() > kMaxWords) {
      return Problem{line, "the sentence has " + to_string(words_.size()) +
                               " words, and the limit is " + to_string(kMaxWords)};
    }
    if (needs_tags_ && std::ranges::all_of(words_, is_missing, &Word::tag)) {
      return Problem{line, "the sentence has no UPOS tags, which are needed here"};
    }
    if (needed_arcs_ == Arcs::kIgnored) return std::nullopt;
    return needed_arcs_ == Arcs::kPartial ? read_partial_tree(arcs_) : read_tree(arcs_);
  }

  void end_sentence() {
    if (!in_sentence_) {
      lone_comments_end_ = page_.text.size();
      return;
    }
    page_.text += '\n';
    block_.whole.end = page_.text.size();
    if (!problem_) problem_ = check_sentence();
    if (problem_) {
      page_.problems.push_back(std::move(*problem_));
    } else {
      keep_sentence();
    }
    problem_.reset();
    words_.clear();
    arcs_.clear();
    multiwords_.clear();
    block_.whole.begin = page_.text.size();
    in_sentence_ = false;
  }

  void keep_sentence() {
    const bool has_arcs = needed_arcs_ != Arcs::kIgnored;
    for (std::size_t word = 0; word < words_.size(); ++word) {
      page_.rows.push_back(words_[word].row);
      page_.lines.push_back(arcs_[word].line);
      forms_.push_back(words_[word].form);
      page_.heads.push_back(has_arcs ? arcs_[word].head : kNoHead);
      relations_.push_back(has_arcs ? arcs_[word].relation : "_");
    }
    keep_tokens();
    page_.starts.push_back(static_cast<int>(page_.rows.size()));
    page_.blocks.push_back(block_);
  }

  // A range that overlaps another, or that is not two or more of the words, is passed over.
  void keep_tokens() {
    auto range = multiwords_.begin();
    for (int id = 1; id <= std::ssize(words_); ++id) {
      while (range != multiwords_.end() && range->first < id) ++range;
      const bool is_multiword = range != multiwords_.end() && range->first == id &&
                                range->last > id && range->last <= std::ssize(words_);
      multiword_forms_.push_back(is_multiword ? range->form : "_");
      for (; is_multiword && id < range->last; ++id) {
        page_.gaps.push_back(Gap::kSameToken);
        multiword_forms_.emplace_back("_");
      }
      page_.gaps.push_back(gap_of(is_multiword ? range->misc : words_[id - 1].misc));
    }
  }

  Arcs needed_arcs_;
  bool needs_tags_;
  std::int64_t line_;
  Page page_;
  std::vector<std::string_view> forms_;
  std::vector<std::string_view> multiword_forms_;
  std::vector<std::string_view> relations_;

  bool in_sentence_ = false;
  Block block_{};
  std::size_t lone_comments_end_ = 0;  // Of those that a blank line follows.
  std::array<Heading, 2> headings_{};  // The last `sent_id` and the last `text`.
  std::vector<Word> words_;
  std::vector<WrittenArc> arcs_;
  std::vector<Multiword> multiwords_;
  std::optional<Problem> problem_;  // The sentence's first.
};

}  // namespace

Page read_page(std::string_view text, std::int64_t first_line, Arcs arcs, bool needs_tags) {
  Reader reader(text.size(), first_line, arcs, needs_tags);
  for_each_piece(text, '\n', [&](std::string_view line) { reader.read_line(line); });
  return reader.finish();
}

}  // namespace phylodep
