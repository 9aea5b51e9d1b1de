// FNV-1a, which the marks and fingerprints in users' files depend on.
#pragma once

#include <cstdint>

namespace phylodep {

struct Hash {
  static constexpr std::uint32_t kPrime = 16777619U;
  static constexpr std::uint32_t kInverse = 0x359c449bU;
  static_assert(kPrime * kInverse == 1);

  std::uint32_t state = 2166136261U;

  void add(std::uint32_t number) { state = (state ^ number) * kPrime; }
  // Undoes the last `add`.
  void remove(std::uint32_t number) { state = (state * kInverse) ^ number; }
  bool operator==(const Hash&) const = default;
};

}  // namespace phylodep
