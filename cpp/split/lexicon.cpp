#include "split/lexicon.hpp"

#include <algorithm>
#include <bit>

namespace phylodep {

Lexicon::Lexicon(std::span<const int> codes, std::span<const int> starts,
                 std::span<const int> counts, std::span<const bool> are_names)
    : entries_(std::bit_ceil(codes.size() + (codes.size() / 2) + (codes.empty() ? 1 : 2))) {
  for (std::size_t word = 0; word < counts.size(); ++word) {
    if (starts[word + 1] - starts[word] > kLongestEntry) continue;
    std::uint64_t hash = kHashBase;
    for (int place = starts[word]; place < starts[word + 1]; ++place) {
      hash = mixed(hash, codes[place]);
      entries_[slot_of(hash)].key = key_of(hash);
    }
    Entry& entry = entries_[slot_of(hash)];
    entry.count = static_cast<std::uint8_t>(std::clamp(counts[word], 0, UINT8_MAX));
    entry.is_name = are_names[word];
  }
}

}  // namespace phylodep
