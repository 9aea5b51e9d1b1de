// Compares each word with its mark, and works out who made each change.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "text/marks.hpp"
#include "text/page.hpp"
#include "text/review.hpp"

namespace phylodep {

class Edits {
 public:
  Edits(const Page& page, const Compose& compose);

  // Fills in the guesses that still stand. Returns nothing for a sentence with no marks.
  std::optional<Findings> judge(int sentence, std::span<FieldSet> guesses);

 private:
  enum class Change : std::uint8_t {
    kNone,
    kByTool,    // Or so it may be. The field stays a guess.
    kByPerson,  // Who may have looked at nothing else.
    kByReader,  // Evidence that the sentence was read.
  };
  using Identity = std::pair<int, int>;  // A word's origin, and its ID there.

  bool read_marks();
  Mark mark_of_all(int word, int origin) const;
  void share_marks_among_pieces();

  Change change_of_field(int word, Field field) const;
  Change change_of_arc(int word) const;
  bool has_guessed_head(int word) const;
  bool tool_may_have_moved(int word) const;
  bool is_seam(int word) const;

  // Words count from 0 within the sentence.
  std::string_view cell(int word, Field field) const { return page_->cell(first_ + word, field); }
  int digest(int word, Field field) const { return digests_[field][first_ + word]; }
  int head_of(int word) const;
  const Mark& mark(int word) const { return marks_[word]; }
  bool is_marked(int word) const { return is_marked_[word]; }
  bool is_respelled(int word) const { return digest(word, kForm) != mark(word).form; }
  bool is_piece(int word) const;
  bool is_joined(int word) const;

  const Page* page_;
  std::array<std::vector<int>, kFields> digests_;

  // Of the sentence at hand.
  int first_ = 0;
  int words_ = 0;
  std::vector<Mark> marks_;
  std::vector<bool> is_marked_;
  std::multimap<Identity, int> places_;
};

}  // namespace phylodep
