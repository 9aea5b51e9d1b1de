// The words of a language's training data, and where they occur in a text.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "split/characters.hpp"

namespace phylodep {

constexpr int kLongestEntry = 24;

class Lexicon {
 public:
  // Also stands for the beginning of a longer word, with a count of zero.
  struct Entry {
    std::uint32_t key = 0;
    std::uint8_t count = 0;  // Up to 255.
    bool is_name = false;    // It seldom stands in lower case.
  };

  // `codes` holds the words end to end, in lower case.
  Lexicon(std::span<const int> codes, std::span<const int> starts, std::span<const int> counts,
          std::span<const bool> are_names);

  bool empty() const { return entries_.size() == 1; }

  // Calls visit(length, entry) for each word or beginning of one that `codes` starts with.
  template <typename Visit>
  void for_each_at(std::span<const int> codes, Visit visit) const {
    std::uint64_t hash = kHashBase;
    for (int length = 1; length <= std::ssize(codes); ++length) {
      hash = mixed(hash, codes[length - 1]);
      const Entry& entry = entries_[slot_of(hash)];
      if (entry.key == 0) return;
      visit(length, entry);
    }
  }

 private:
  static std::uint32_t key_of(std::uint64_t hash) { return static_cast<std::uint32_t>(hash) | 1U; }

  // Its own, or the free one that it would take.
  std::size_t slot_of(std::uint64_t hash) const {
    const std::size_t mask = entries_.size() - 1;
    std::size_t slot = (hash >> 32U) & mask;
    while (entries_[slot].key != 0 && entries_[slot].key != key_of(hash)) slot = (slot + 1) & mask;
    return slot;
  }

  std::vector<Entry> entries_;
};

}  // namespace phylodep
