// AVX2, with or without AVX-VNNI. portable.hpp explains each name.
#pragma once

#include <immintrin.h>

#include "simd/vector_types.hpp"

namespace phylodep::PHYLODEP_TARGET {

constexpr int kLanes = 8;
using Floats = VectorOf<float, kLanes>::Type;
using Integers = VectorOf<std::int32_t, kLanes>::Type;

constexpr bool kHasFastBytes = true;

// 12 sums, 2 vectors of weights, an input and a product fill the 16 registers.
constexpr int kTileRows = 6;
constexpr int kTilePanels = 1;
constexpr int kByteTileRows = kTileRows;

inline Floats multiply_add(Floats a, Floats b, Floats c) { return _mm256_fmadd_ps(a, b, c); }

#ifdef __AVXVNNI__
using ByteSums = Integers;
constexpr bool kHasNarrowSums = false;
inline Integers widened(ByteSums sums) { return sums; }

inline ByteSums multiply_add(Integers inputs, Integers weights, ByteSums sums) {
  return Integers(_mm256_dpbusd_avx_epi32(__m256i(sums), __m256i(inputs), __m256i(weights)));
}
#else
using ByteSums = VectorOf<std::int16_t, 2 * kLanes>::Type;
constexpr bool kHasNarrowSums = true;
inline Integers widened(ByteSums sums) {
  return Integers(_mm256_madd_epi16(__m256i(sums), _mm256_set1_epi16(1)));
}

inline ByteSums multiply_add(Integers inputs, Integers weights, ByteSums sums) {
  return sums + ByteSums(_mm256_maddubs_epi16(__m256i(inputs), __m256i(weights)));
}
#endif

inline void store_bytes(void* to, Integers first, Integers second) {
  // Packing works within each half of a vector, so the quarters come out as 0, 2, 1, 3.
  const __m256i shorts = _mm256_packs_epi32(__m256i(first), __m256i(second));
  const __m128i bytes =
      _mm_packus_epi16(_mm256_castsi256_si128(shorts), _mm256_extracti128_si256(shorts, 1));
  store(to, _mm_shuffle_epi32(bytes, 0b11'01'10'00));
}

}  // namespace phylodep::PHYLODEP_TARGET
