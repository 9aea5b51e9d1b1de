// AVX-512, with or without VNNI. portable.hpp explains each name.
#pragma once

#include <immintrin.h>

#include "simd/vector_types.hpp"

namespace phylodep::PHYLODEP_TARGET {

constexpr int kLanes = 16;
using Floats = VectorOf<float, kLanes>::Type;
using Integers = VectorOf<std::int32_t, kLanes>::Type;

constexpr bool kHasFastBytes = true;

// 24 sums, 4 vectors of weights and an input, of 32 registers.
constexpr int kTileRows = 6;
constexpr int kTilePanels = 4;
constexpr int kByteTileRows = kTileRows;

inline Floats multiply_add(Floats a, Floats b, Floats c) { return _mm512_fmadd_ps(a, b, c); }

#ifdef __AVX512VNNI__
using ByteSums = Integers;
constexpr bool kHasNarrowSums = false;
inline Integers widened(ByteSums sums) { return sums; }

inline ByteSums multiply_add(Integers inputs, Integers weights, ByteSums sums) {
  return Integers(_mm512_dpbusd_epi32(__m512i(sums), __m512i(inputs), __m512i(weights)));
}
#else
using ByteSums = VectorOf<std::int16_t, 2 * kLanes>::Type;
constexpr bool kHasNarrowSums = true;
inline Integers widened(ByteSums sums) {
  return Integers(_mm512_madd_epi16(__m512i(sums), _mm512_set1_epi16(1)));
}

inline ByteSums multiply_add(Integers inputs, Integers weights, ByteSums sums) {
  return sums + ByteSums(_mm512_maddubs_epi16(__m512i(inputs), __m512i(weights)));
}
#endif

inline void store_bytes(void* to, Integers first, Integers second) {
  using Bytes = VectorOf<std::uint8_t, kLanes>::Type;
  store(to, __builtin_convertvector(first, Bytes));
  store(static_cast<char*>(to) + kLanes, __builtin_convertvector(second, Bytes));
}

}  // namespace phylodep::PHYLODEP_TARGET
