#include "text/writer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>
#include <utility>

#include "text/fingerprint.hpp"

namespace phylodep {
namespace {

// With three decimals, whatever the locale.
std::string probability_text(double probability) {
  const long thousandths = std::lround(1000 * std::fmin(std::fmax(probability, 0), 1));
  return (thousandths == 1000 ? "1." : "0.") +
         std::to_string(1000 + (thousandths % 1000)).substr(1);
}

class Writer {
 public:
  Writer(const Page& page, const Annotation& annotation, const Compose& compose)
      : page_(&page), annotation_(&annotation) {
    constexpr std::size_t kUsualGrowth = 64;
    out_.text.reserve(page.text.size() + (kUsualGrowth * page.rows.size()));
    digests_[kForm] = digests_of(page.forms, kForm, compose);
    for (const Guesses& guesses : annotation.fields) {
      if (guesses.field == kMisc) continue;
      by_field_[guesses.field] = &guesses;
      digests_[guesses.field] = digests_of(guesses.values, guesses.field, compose);
    }
  }

  void write_sentence(int sentence) {
    const Block& block = page_->blocks[sentence];
    first_ = page_->starts[sentence];
    end_ = page_->starts[sentence + 1];
    has_guesses_ = any_word([&](int word) {
      return std::ranges::any_of(kGuessable, [&](Field field) { return is_guessed(word, field); });
    });
    origin_ = digest_of_sentence(std::span(digests_[kForm]).subspan(first_, end_ - first_));
    const bool replaces_graph = settle_graph();

    const std::size_t begin = cut(block.comments()).size();
    const auto& comments = annotation_->comments;
    write_comments(comments.empty() ? (*page_)[block.comments()] : comments[sentence]);
    for (int word = first_; word < end_; ++word) write_word(word, replaces_graph);
    out_.sentences.push_back({begin, cut({block.whole.end, block.whole.end}).size()});
  }

  Written finish() {
    out_.text.append(page_->text, copied_);
    return std::move(out_);
  }

 private:
  template <typename Holds>
  bool any_word(Holds holds) const {
    return std::ranges::any_of(std::views::iota(first_, end_), holds);
  }

  bool is_guessed(int word, Field field) const {
    return by_field_[field] != nullptr && by_field_[field]->is_guessed[word];
  }

  void append_value(int word, Field field, std::string& text) const {
    if (!is_guessed(word, field)) {
      text += page_->cell(word, field);
    } else if (field == kHead) {
      append_number(annotation_->heads[word], text);
    } else {
      text += by_field_[field]->values[word];
    }
  }

  // Returns whether the sentence's enhanced graph is stale.
  bool settle_graph() {
    const auto has_graph = [&](int word) { return !is_missing(page_->cell(word, kDeps)); };
    const auto has_head = [&](int word) { return whole_number(page_->cell(word, kHead)); };
    const auto is_new = [&](int word) {
      return std::ranges::any_of(std::array{kHead, kRelation}, [&](Field field) {
        std::string value;
        append_value(word, field, value);
        return value != page_->cell(word, field);
      });
    };
    if (!any_word(has_graph) || !any_word(is_new)) return false;
    const bool is_stale = any_word([&](int word) { return has_head(word) && is_new(word); });
    ++(is_stale ? out_.replaced_graphs : out_.kept_graphs);
    return is_stale;
  }

  void write_comments(std::string_view comments) {
    for_each_piece(comments, '\n', [&](std::string_view line) {
      const bool is_stale =
          comment_value(line, kFingerprintKey) || comment_value(line, kConfidenceKey) ||
          comment_value(line, kTaggedKey) || (has_guesses_ && comment_value(line, kCheckedKey));
      if (!is_stale) out_.text.append(line) += '\n';
    });
    if (const std::string tagged = tagged_words(); !tagged.empty()) add_comment(kTaggedKey, tagged);
    if (!annotation_->confidences.empty()) {
      const auto arcs = annotation_->confidences.subspan(first_, end_ - first_);
      const float sum = std::reduce(arcs.begin(), arcs.end());
      add_comment(kConfidenceKey, probability_text(sum / static_cast<float>(arcs.size())));
    }
  }

  std::string tagged_words() const {
    if (!any_word([&](int word) { return !is_guessed(word, kTag); })) return "all";
    std::string numbers;
    for (int word = first_; word < end_; ++word) {
      if (is_guessed(word, kTag))
        append_number(word - first_ + 1, numbers += numbers.empty() ? "" : " ");
    }
    return numbers;
  }

  void write_word(int word, bool replaces_graph) {
    const Row& row = page_->rows[word];
    for (const Field field : {kLemma, kTag, kXpos, kFeatures, kHead, kRelation}) {
      if (is_guessed(word, field)) append_value(word, field, cut(row[field]));
    }
    if (replaces_graph) {
      append_value(word, kHead, cut(row[kDeps]));
      append_value(word, kRelation, out_.text += ':');
    }
    write_misc(word);
  }

  void write_misc(int word) {
    const std::string_view misc = page_->cell(word, kMisc);
    const auto is_replaced = [&](std::string_view item) {
      return misc_value(item, kMarkKey) || misc_value(item, kArcConfidenceKey) ||
             std::ranges::any_of(annotation_->fields, [&](const Guesses& guesses) {
               return guesses.field == kMisc && guesses.is_guessed[word] &&
                      misc_value(item, guesses.misc_key);
             });
    };
    items_.clear();
    bool is_changed = false;
    if (!is_missing(misc)) {
      for_each_piece(unquoted(misc), '|', [&](std::string_view item) {
        const bool goes = is_replaced(item);
        is_changed |= goes;
        if (!goes) (items_ += '|') += item;
      });
    }
    const std::size_t kept = items_.size();
    add_items(word);
    if (!is_changed && items_.size() == kept) return;
    cut(page_->rows[word][kMisc]) += items_.empty() ? "_" : std::string_view(items_).substr(1);
  }

  void add_items(int word) {
    const auto item = [&](std::string_view key) -> std::string& {
      return ((items_ += '|') += key) += '=';
    };
    for (const Guesses& guesses : annotation_->fields) {
      if (guesses.field == kMisc && guesses.is_guessed[word] && !is_missing(guesses.values[word])) {
        item(guesses.misc_key) += guesses.values[word];
      }
    }
    if (!annotation_->confidences.empty()) {
      item(kArcConfidenceKey) += probability_text(annotation_->confidences[word]);
    }
    // Even a word with no guess gets a mark, so that it is known as the head of one.
    if (has_guesses_) append_mark(mark_of(word), item(kMarkKey));
  }

  Mark mark_of(int word) const {
    Mark mark;
    mark.origin = origin_;
    mark.id = word - first_ + 1;
    mark.form = digests_[kForm][word];
    for (const Field field : kGuessable) {
      if (!is_guessed(word, field)) continue;
      mark.guesses[field] =
          field == kHead ? std::max(0, annotation_->heads[word]) : digests_[field][word];
    }
    return mark;
  }

  void add_comment(std::string_view key, std::string_view value) {
    out_.text.append("# ").append(key).append(" = ").append(value) += '\n';
  }

  // Copies the text up to a range and skips that. Returns the copy, to append its replacement to.
  std::string& cut(Extent extent) {
    out_.text.append(page_->text, copied_, extent.begin - copied_);
    copied_ = extent.end;
    return out_.text;
  }

  const Page* page_;
  const Annotation* annotation_;
  std::array<const Guesses*, kFields> by_field_{};
  std::array<std::vector<int>, kFields> digests_;
  Written out_;
  std::size_t copied_ = 0;
  std::string items_;

  // Of the sentence at hand.
  int first_ = 0;
  int end_ = 0;
  int origin_ = 0;
  bool has_guesses_ = false;
};

}  // namespace

Written write_page(const Page& page, const Annotation& annotation, const Compose& compose) {
  Writer writer(page, annotation, compose);
  for (int sentence = 0; sentence < page.sentences(); ++sentence) writer.write_sentence(sentence);
  return writer.finish();
}

}  // namespace phylodep
