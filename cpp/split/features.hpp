// What the tokeniser sees around the place after each character. Stored weights depend on it.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "split/characters.hpp"
#include "split/lexicon.hpp"

namespace phylodep {

// A run counts only so far, which bounds how much of the text a decision depends on.
constexpr int kLongestRun = 24;
constexpr int kReach = 3 * kLongestRun;

// The hashes of one place's features.
class Features {
 public:
  explicit Features(bool is_spaced) : is_spaced_(is_spaced ? 1 : 0) {}

  template <typename... Parts>
  void add(Parts... parts) {
    std::uint64_t hash = mixed((size_ + 1) * kHashBase, is_spaced_);
    ((hash = mixed(hash, static_cast<std::uint64_t>(parts))), ...);
    hashes_[size_++] = hash;
  }

  // Leaves out a share of them, by a lot that `draw` settles.
  void drop(float share, std::uint64_t draw);

  std::span<const std::uint64_t> hashes() const { return {hashes_.data(), size_}; }

 private:
  std::array<std::uint64_t, 48> hashes_;  // NOLINT(*-member-init): only `size_` of them are read
  std::size_t size_ = 0;
  std::uint64_t is_spaced_;
};

// A polynomial hash, so that a stretch costs two look-ups, whatever its length.
class StretchHasher {
 public:
  StretchHasher() = default;
  explicit StretchHasher(std::span<const int> items);
  std::uint64_t operator()(int start, int end) const {
    return (sums_[end] - sums_[start]) * inverses_[start];
  }

 private:
  std::vector<std::uint64_t> sums_;
  std::vector<std::uint64_t> inverses_;
};

// A run is a stretch of spaced letters, a stretch of digits, or any other single character.
class Context {
 public:
  // With no lexicon, it gives only the features of the first tokenisers. In training, `gold` has
  // the true boundaries, and no word is counted as having been seen at its own place.
  Context(Characters text, const Lexicon* lexicon, std::span<const int> gold = {});

  Features at(int place) const;

  // Whether the character is a letter of a script with no spaces.
  bool is_unspaced(int place) const { return kinds_[kReach + place] / 2 == kUnspaced; }

 private:
  struct Run {
    int start;
    int end;
    std::uint64_t text;
    std::uint64_t shape;  // The kinds at its ends, and its length up to four.
  };

  // What the lexicon says at the place before a character. The lengths are of the longest word.
  struct Known {
    std::uint8_t ending = 0;
    std::uint8_t starting = 0;
    std::uint8_t crossing = 0;
    std::uint8_t run_before = 0;  // How well it knows the run up to here, as a word.
    std::uint8_t run_after = 0;
    std::uint8_t run_and_mark = 0;  // The run before the last character, together with that.
  };

  void find_runs();
  void find_stops();
  void find_words(const Lexicon& lexicon, std::span<const int> codes, std::span<const int> gold);
  Run run(int start, int end) const;
  Run run_before(int end) const { return run(run_starts_[end - 1], end); }
  Run run_after(int start) const { return run(start, run_ends_[start]); }
  void add_known_words(int here, Features& features) const;

  // All have a margin of kReach at both ends.
  std::vector<int> kinds_;  // Twice the kind, and one more if white space follows.
  std::vector<int> run_starts_;
  std::vector<int> run_ends_;
  std::vector<std::uint8_t> since_stop_;  // Roughly how many characters, for each character.
  std::vector<std::uint8_t> until_stop_;
  std::vector<Known> known_;
  StretchHasher hash_text_;
  StretchHasher hash_kinds_;
  bool sees_farther_;
};

}  // namespace phylodep
