// Text as the tokeniser sees it: its visible characters, in lower case.
#pragma once

#include <cstdint>
#include <span>

namespace phylodep {

// What Unicode says of a character. Stored weights depend on these numbers.
enum CharacterKind : std::uint8_t {
  kLower,
  kUpper,
  kUncased,
  kUnspaced,  // A letter of a script that puts no spaces between words.
  kCombining,
  kDigit,
  kStop,
  kOpening,
  kClosing,
  kDash,
  kPunctuation,
  kSymbol,
  kWhiteSpace,
  kCharacterKinds
};

// What ends after a character: nothing, a word inside a multiword token, a token or a sentence.
enum Boundary : std::uint8_t { kInside, kWordEnd, kTokenEnd, kSentenceEnd, kBoundaries };

// One entry for each character.
struct Characters {
  std::span<const int> codes;
  std::span<const int> kinds;
  std::span<const int> gaps;  // Zero if no white space follows.

  int size() const { return static_cast<int>(codes.size()); }
};

// An odd number. Stored weights depend on it, and on all the arithmetic modulo 2^64 that uses it.
constexpr std::uint64_t kHashBase = 0x9E3779B97F4A7C15U;

constexpr std::uint64_t mixed(std::uint64_t hash, std::uint64_t part) {
  hash ^= part;
  return (hash ^ (hash >> 32U)) * kHashBase;
}

}  // namespace phylodep
