#include "text/edits.hpp"

#include <algorithm>

#include "decode/decode.hpp"

namespace phylodep {
namespace {

constexpr int kUnknown = -1;

// What editors and scripts write where they must attach a word and cannot know how.
bool is_filler(std::string_view relation) {
  constexpr std::array kFillers{"dep", "fixed", "goeswith", "parataxis", "punct", "root"};
  return is_missing(relation) || std::ranges::any_of(kFillers, [=](std::string_view filler) {
           return equals_ignoring_case(relation, filler);
         });
}

}  // namespace

Edits::Edits(const Page& page, const Compose& compose) : page_(&page) {
  for (const Field field : {kForm, kLemma, kTag, kFeatures, kRelation}) {
    const Column written = make_column(
        page.rows.size(), [&](int word) { return page.cell(word, field); },
        [&](std::string_view cell) { return page.value_of(cell, field); });
    digests_[field] = digests_of(written, field, compose);
  }
}

std::optional<Findings> Edits::judge(int sentence, std::span<FieldSet> guesses) {
  first_ = page_->starts[sentence];
  words_ = page_->starts[sentence + 1] - first_;
  if (!read_marks()) return std::nullopt;

  Findings findings;
  // Of two sentences that were joined, a person may have read only one.
  std::map<int, FieldSet> read_by_origin;
  for (int word = 0; word < words_; ++word) {
    findings.is_changed |= !is_marked(word) || is_respelled(word) || mark(word).id != word + 1;
    if (!is_marked(word)) continue;
    const Change of_arc = change_of_arc(word);
    for (const Field field : kGuessable) {
      if (!mark(word).has(field)) continue;
      const Change change = kArcFields[field] ? of_arc : change_of_field(word, field);
      guesses[word][field] = change <= Change::kByTool;
      findings.is_changed |= change != Change::kNone;
      if (change != Change::kByReader) continue;
      findings.is_read = true;
      read_by_origin[mark(word).origin] |= kArcFields[field]   ? kArcFields
                                           : kTagFields[field] ? kTagFields
                                                               : kLemmaFields;
    }
  }
  for (int word = 0; word < words_ && findings.is_read; ++word) {
    guesses[word] &= ~read_by_origin[mark(word).origin];
  }
  return findings;
}

// Returns whether there are any.
bool Edits::read_marks() {
  marks_.assign(words_, Mark());
  is_marked_.assign(words_, false);
  for (int word = 0; word < words_; ++word) {
    if (const auto text = misc_value(cell(word, kMisc), kMarkKey)) {
      const std::optional<Mark> found = read_mark(*text);
      marks_[word] = found ? *found : mark_of_all(word, kUnknown);
      is_marked_[word] = true;
    }
  }
  share_marks_among_pieces();
  places_.clear();
  for (int word = 0; word < words_; ++word) {
    if (is_marked(word)) places_.emplace(Identity(mark(word).origin, mark(word).id), word);
  }
  return !places_.empty();
}

// In place of a damaged or a lost mark: all that the word has is a guess.
Mark Edits::mark_of_all(int word, int origin) const {
  Mark all;
  all.origin = origin;
  all.id = kUnknown - word;
  all.form = digest(word, kForm);
  for (const Field field : kGuessable)
    all.guesses[field] = field == kHead ? 0 : digest(word, field);
  return all;
}

// A tool that splits a token may copy its tags to the new piece, and not its MISC.
void Edits::share_marks_among_pieces() {
  const auto share = [&](int from, int to) {
    if (is_marked(to) || !is_marked(from) || !is_respelled(from)) return;
    marks_[to] = marks_[from];
    is_marked_[to] = true;
  };
  for (int word = 1; word < words_; ++word) share(word - 1, word);
  for (int word = words_ - 1; word > 0; --word) share(word, word - 1);

  // A piece whose other half has gone is still known by the relation that the tool gave it.
  const auto marked = std::ranges::find(is_marked_, true) - is_marked_.begin();
  for (int word = 0; word < words_ && marked < words_; ++word) {
    if (is_marked(word) || cell(word, kRelation) != "dep") continue;
    marks_[word] = mark_of_all(word, marks_[marked].origin);
    is_marked_[word] = true;
  }
}

Edits::Change Edits::change_of_field(int word, Field field) const {
  if (digest(word, field) == mark(word).guesses[field]) return Change::kNone;
  const bool is_retokenised = is_piece(word) || is_joined(word);
  if (is_missing(cell(word, field))) {
    // Only of features can "none" be an answer.
    const bool is_answer = field == kFeatures && !is_missing(cell(word, kTag));
    return is_answer ? Change::kByPerson : Change::kByTool;
  }
  if (!is_retokenised) return Change::kByReader;
  // Tools cut and join lemmas along with their forms.
  return field == kLemma ? Change::kByTool : Change::kByPerson;
}

Edits::Change Edits::change_of_arc(int word) const {
  if (head_of(word) == kNoHead) return Change::kByTool;
  const std::string_view relation = cell(word, kRelation);
  const bool has_guessed_relation =
      !mark(word).has(kRelation) || digest(word, kRelation) == mark(word).guesses[kRelation];
  if (has_guessed_head(word)) {
    if (has_guessed_relation) return Change::kNone;
    const bool is_piece_by_tool = is_piece(word) && is_filler(relation);
    if (is_missing(relation) || head_of(word) == 0 || is_piece_by_tool) return Change::kByTool;
  } else if (tool_may_have_moved(word)) {
    // A joined word may have taken over the whole arc of its other half.
    const bool is_by_tool = has_guessed_relation || is_filler(relation) || is_joined(word);
    return is_by_tool ? Change::kByTool : Change::kByPerson;
  }
  const bool is_local = is_punctuation(*page_, first_ + word) || is_piece(word) || is_seam(word);
  return is_local ? Change::kByPerson : Change::kByReader;
}

// Whether the word hangs from the very word that was guessed, wherever that stands now.
bool Edits::has_guessed_head(int word) const {
  if (!mark(word).has(kHead)) return true;
  const int head = head_of(word);
  const int guessed = mark(word).guesses[kHead];
  if (head == 0) return guessed == 0;
  return is_marked(head - 1) && mark(head - 1).origin == mark(word).origin &&
         mark(head - 1).id == guessed;
}

bool Edits::tool_may_have_moved(int word) const {
  const int head = head_of(word) - 1;
  const Mark& own = mark(word);
  if (head < 0 || is_joined(word) || own.id <= kUnknown) return true;
  const bool is_under_own_sentence = is_marked(head) && mark(head).origin == own.origin;
  if (is_under_own_sentence && mark(head).id == own.id) return true;  // Under its other piece.
  if (own.guesses[kHead] == 0) {
    // Joining sentences hangs one root under the other, even if they are the same sentence.
    return !is_under_own_sentence || is_seam(word) || places_.count({own.origin, own.id}) > 1;
  }
  // Tools find new heads for the children of a word that is gone, or that is punctuation.
  const auto old_head = places_.find({own.origin, own.guesses[kHead]});
  return old_head == places_.end() || is_punctuation(*page_, first_ + old_head->second);
}

// Whether the word's arc looks like the place where two sentences were joined.
bool Edits::is_seam(int word) const {
  const int head = head_of(word) - 1;
  if (head < 0 || !is_marked(head)) return false;
  const auto is_top = [&](int one) {
    return head_of(one) == 0 || cell(one, kRelation) == "parataxis";
  };
  return mark(head).origin != mark(word).origin || (head < word && is_top(word) && is_top(head));
}

int Edits::head_of(int word) const {
  const int head = whole_number(cell(word, kHead)).value_or(kNoHead);
  return head <= words_ ? head : kNoHead;
}

bool Edits::is_piece(int word) const {
  const auto is_twin = [&](int other) {
    return other >= 0 && other < words_ && is_marked(other) &&
           mark(other).origin == mark(word).origin && mark(other).id == mark(word).id;
  };
  return is_twin(word - 1) || is_twin(word + 1);
}

// Its form has changed, and a neighbour has gone or has given up a part of its own.
bool Edits::is_joined(int word) const {
  if (!is_respelled(word)) return false;
  return std::ranges::any_of(std::array{mark(word).id - 1, mark(word).id + 1}, [&](int id) {
    const auto neighbour = places_.find({mark(word).origin, id});
    if (neighbour == places_.end()) return id > 0;
    return !is_piece(word) && is_respelled(neighbour->second);
  });
}

}  // namespace phylodep
