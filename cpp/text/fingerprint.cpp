#include "text/fingerprint.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ranges>
#include <vector>

#include "decode/decode.hpp"
#include "text/hash.hpp"
#include "text/writer.hpp"

namespace phylodep {
namespace {

constexpr std::size_t kHashLength = 9;                               // With its hyphen.
constexpr std::array kDigitBits{kTag, kFeatures, kHead, kRelation};  // From the lowest.

// Bounds the time of a search, and makes a chance match of 32 bits rare.
constexpr int kMostTries = 1'000'000;

using Symbols = std::vector<std::uint32_t>;

void append_field(std::string_view field, Symbols& symbols) {
  for (const unsigned char byte : field) {
    if (byte != '"') symbols.push_back(byte);  // A spreadsheet may have put the cell in quotes.
  }
  symbols.push_back('\t');
}

Hash extended(Hash hash, const Symbols& symbols) {
  for (const std::uint32_t symbol : symbols) hash.add(symbol);
  return hash;
}

Hash hash_at(std::string_view fingerprint, std::size_t place) {
  const std::string_view digits = fingerprint.substr(std::min(place, fingerprint.size()), 8);
  Hash hash;
  std::from_chars(std::to_address(digits.begin()), std::to_address(digits.end()), hash.state, 16);
  return hash;
}

// Finds whether a hash would come out if a few words had other arcs.
class Search {
 public:
  struct Word {
    Symbols present;
    std::vector<Symbols> alternatives;
  };

  Search(std::vector<Word> words, Hash target) : words_(std::move(words)), needed_{target} {
    for (const Word& word : std::views::reverse(words_)) {
      for (const std::uint32_t symbol : std::views::reverse(word.present)) target.remove(symbol);
      needed_.push_back(target);
    }
    std::ranges::reverse(needed_);
  }

  bool succeeds_within(int most_changes) {
    for (int changes = 0; changes <= most_changes; ++changes) {
      if (succeeds(0, Hash(), changes)) return true;
    }
    return false;
  }

 private:
  bool succeeds(std::size_t word, Hash hash, int changes) {  // NOLINT(misc-no-recursion)
    if (changes == 0) return hash == needed_[word];
    for (; word < words_.size() && tries_ < kMostTries; ++word, ++tries_) {
      for (const Symbols& alternative : words_[word].alternatives) {
        ++tries_;
        if (succeeds(word + 1, extended(hash, alternative), changes - 1)) return true;
      }
      hash = extended(hash, words_[word].present);
    }
    return false;
  }

  std::vector<Word> words_;
  std::vector<Hash> needed_;  // Before each word, for the rest to give the target as they are.
  int tries_ = 0;
};

class Sentence {
 public:
  Sentence(const Page& page, int sentence, std::span<const FieldSet> guesses)
      : page_(&page), sentence_(sentence), first_(page.starts[sentence]), guesses_(guesses) {}

  bool has_tags(Hash expected) const {
    Symbols as_written;
    Symbols tidied;
    for (int word = 0; word < words(); ++word) {
      for (const Field field : {kTag, kFeatures}) {
        if (!guesses_[word][field]) continue;
        append_field(cell(word, field), as_written);
        append_field(as_a_tagger_writes(cell(word, field), field), tidied);
      }
    }
    return extended({}, as_written) == expected || extended({}, tidied) == expected;
  }

  bool has_arcs(Hash expected) const {
    Hash hash;
    for (int word = 0; word < words(); ++word) {
      hash = extended(hash, arc(word, head(word), cell(word, kRelation)));
    }
    return hash == expected;
  }

  // Whether it is enough to move up to three marks of punctuation or words that were detached.
  bool is_restored_by_tools_changes(Hash expected, std::span<const std::string> labels) const {
    const auto alternatives = [&](int word) {
      const std::string_view relation = cell(word, kRelation);
      std::vector<std::string_view> relations;
      if (is_missing(relation) || head(word) == 0) relations.assign(labels.begin(), labels.end());
      if (head(word) <= 0 || is_punctuation(*page_, first_ + word)) relations.push_back(relation);
      std::vector<Symbols> arcs;
      for (const std::string_view one : relations) {
        for (int other = 0; other <= words(); ++other) arcs.push_back(arc(word, other, one));
      }
      return arcs;
    };
    // A sole root is where the parser or a person put it.
    const bool has_one_root =
        std::ranges::count(std::views::iota(0, words()), 0, [&](int w) { return head(w); }) == 1;
    return search(expected, 3, [&](int word) {
      return has_one_root && head(word) == 0 ? std::vector<Symbols>() : alternatives(word);
    });
  }

  // Whether it is enough to change two heads or relations, which shows that the words are the same.
  bool is_restored_by_corrections(Hash expected, std::span<const std::string> labels) const {
    return search(expected, 2, [&](int word) {
      std::vector<Symbols> arcs;
      for (int other = 0; other <= words(); ++other) {
        arcs.push_back(arc(word, other, cell(word, kRelation)));
      }
      for (const std::string& label : labels) arcs.push_back(arc(word, head(word), label));
      return arcs;
    });
  }

  // Whether the words' confidences still make the sentence's, which shows the same.
  bool has_its_confidences() const {
    const auto thousandths = [](std::optional<std::string_view> text) {
      const auto parts = text ? number_pair(*text, '.') : std::nullopt;
      return parts ? (1000.0 * parts->first) + parts->second : std::nan("");
    };
    double sum = 0;
    for (int word = 0; word < words(); ++word) {
      sum += thousandths(misc_value(cell(word, kMisc), kArcConfidenceKey));
    }
    const std::string_view comments = (*page_)[page_->blocks[sentence_].comments()];
    return std::abs((sum / words()) - thousandths(find_comment(comments, kConfidenceKey))) <= 1;
  }

 private:
  int words() const { return static_cast<int>(guesses_.size()); }
  std::string_view cell(int word, Field field) const { return page_->cell(first_ + word, field); }
  int head(int word) const { return whole_number(cell(word, kHead)).value_or(kNoHead); }

  Symbols arc(int word, int head, std::string_view relation) const {
    Symbols symbols{0};
    for (std::size_t bit = 0; bit < kDigitBits.size(); ++bit) {
      symbols[0] |= static_cast<std::uint32_t>(guesses_[word][kDigitBits[bit]]) << bit;
    }
    if (guesses_[word][kHead]) symbols.push_back(head);
    if (guesses_[word][kRelation]) append_field(relation, symbols);
    return symbols;
  }

  template <typename Alternatives>
  bool search(Hash expected, int most_changes, Alternatives alternatives_of) const {
    std::vector<Search::Word> all;
    std::size_t count = 0;
    for (int word = 0; word < words(); ++word) {
      all.push_back({arc(word, head(word), cell(word, kRelation)), alternatives_of(word)});
      count += all.back().alternatives.size();
      if (count > kMostTries) return false;
    }
    return Search(std::move(all), expected).succeeds_within(most_changes);
  }

  static std::string as_a_tagger_writes(std::string_view cell, Field field) {
    std::string value = is_missing(cell) ? "_" : unquoted(cell);
    if (field == kTag) {
      std::ranges::transform(value, value.begin(), upper_case);
      return value;
    }
    std::vector<std::string_view> features;
    for_each_piece(value, '|', [&](std::string_view one) { features.push_back(trimmed(one)); });
    std::ranges::sort(features, [](std::string_view first, std::string_view second) {
      return std::ranges::lexicographical_compare(first, second, {}, lower_case, lower_case);
    });
    std::string sorted;
    for (const std::string_view feature : features)
      (sorted += sorted.empty() ? "" : "|") += feature;
    return sorted;
  }

  const Page* page_;
  int sentence_;
  int first_;
  std::span<const FieldSet> guesses_;
};

FieldSet fields_of(char digit) {
  const std::size_t bits = std::string_view("0123456789abcdef").find(digit);
  FieldSet fields;
  for (std::size_t bit = 0; bit < kDigitBits.size(); ++bit) {
    fields[kDigitBits[bit]] = ((bits >> bit) & 1U) != 0;
  }
  return fields;
}

}  // namespace

Findings judge_by_fingerprint(const Page& page, int sentence, std::string_view fingerprint,
                              std::span<const std::string> labels, std::span<FieldSet> guesses) {
  const std::string_view digits = fingerprint.substr(std::min(fingerprint.size(), 2 * kHashLength));
  FieldSet any = digits.empty() ? kArcFields | kTagFields : FieldSet();
  for (const char digit : digits) any |= fields_of(digit);
  const bool is_by_word = digits.size() == guesses.size();
  for (std::size_t word = 0; word < guesses.size(); ++word) {
    guesses[word] = is_by_word ? fields_of(digits[word]) : any;
  }
  if (!is_by_word && digits.size() != 1) return {.is_changed = true};

  const Sentence words(page, sentence, guesses);
  const Hash arcs = hash_at(fingerprint, 0);
  const bool has_same_tags = words.has_tags(hash_at(fingerprint, kHashLength));
  const bool has_same_arcs = words.has_arcs(arcs);
  const bool are_arcs_unread = has_same_arcs || words.is_restored_by_tools_changes(arcs, labels);
  const bool has_same_words = are_arcs_unread || (has_same_tags && (any & kTagFields).any()) ||
                              digits.size() > 1 || words.has_its_confidences() ||
                              words.is_restored_by_corrections(arcs, labels);
  if (!has_same_words) return {.is_changed = true, .is_unclear = true};

  const FieldSet read =
      (are_arcs_unread ? FieldSet() : kArcFields) | (has_same_tags ? FieldSet() : kTagFields);
  for (FieldSet& of_word : guesses) of_word &= ~read;
  return {.is_read = read.any(), .is_changed = !has_same_arcs};
}

}  // namespace phylodep
