// The widest vector of the instruction set being compiled. For kernels.cpp alone.
#pragma once

#include <cstdint>

#if defined(__AVX2__)
#include <immintrin.h>
#endif

namespace phylodep::PHYLODEP_TARGET {

#if defined(__AVX512F__)
constexpr int kLanes = 16;
#elif defined(__AVX2__)
constexpr int kLanes = 8;
#else
constexpr int kLanes = 4;
#endif

template <typename T, int Lanes>
struct VectorOf {
  typedef T Type __attribute__((vector_size(Lanes * sizeof(T))));  // NOLINT(*-using): GCC needs it
};
using Floats = VectorOf<float, kLanes>::Type;
using Integers = VectorOf<std::int32_t, kLanes>::Type;
using Bits = VectorOf<std::uint32_t, kLanes>::Type;

constexpr float kLowest = -__builtin_inff();

template <typename Vector = Floats>
inline Vector load(const void* from) {
  Vector vector;
  __builtin_memcpy(&vector, from, sizeof vector);
  return vector;
}

template <typename Vector>
inline void store(void* to, Vector vector) {
  __builtin_memcpy(to, &vector, sizeof vector);
}

inline Floats broadcast(float value) { return value - Floats{}; }

template <typename Vector>
inline Vector maximum(Vector a, Vector b) {
  return a > b ? a : b;
}

template <typename Vector>
inline Vector minimum(Vector a, Vector b) {
  return a < b ? a : b;
}

// Spelled out because compilers fuse in some loops and not in others, which would let a row's
// rounding depend on the size of its tile.
inline Floats multiply_add(Floats a, Floats b, Floats c) {
#if defined(__AVX512F__)
  return _mm512_fmadd_ps(a, b, c);
#elif defined(__AVX2__)
  return _mm256_fmadd_ps(a, b, c);
#else
  return (a * b) + c;
#endif
}

// In each lane, adds the products of four unsigned bytes of `a` and four signed bytes of `b`.
inline Integers multiply_add(Bits a, Bits b, Integers sums) {
#if defined(__AVX512VNNI__)
  return Integers(_mm512_dpbusd_epi32(__m512i(sums), __m512i(a), __m512i(b)));
#elif defined(__AVX512F__)
  const __m512i pairs = _mm512_maddubs_epi16(__m512i(a), __m512i(b));
  return sums + Integers(_mm512_madd_epi16(pairs, _mm512_set1_epi16(1)));
#elif defined(__AVX2__)
  const __m256i pairs = _mm256_maddubs_epi16(__m256i(a), __m256i(b));
  return sums + Integers(_mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
#else
  for (int shift = 0; shift < 32; shift += 8) {
    sums += Integers((a << shift) >> 24) * (Integers(b << shift) >> 24);
  }
  return sums;
#endif
}

// Stores a byte for each lane, all of which lie between 0 and 255.
inline void store_bytes(void* to, Integers values) {
#if defined(__AVX2__) && !defined(__AVX512F__)
  const __m128i halves = _mm_packs_epi32(_mm256_castsi256_si128(__m256i(values)),
                                         _mm256_extracti128_si256(__m256i(values), 1));
  _mm_storeu_si64(to, _mm_packus_epi16(halves, halves));
#else
  store(to, __builtin_convertvector(values, VectorOf<std::uint8_t, kLanes>::Type));
#endif
}

// Combines the lanes by folding the vector in half.
template <int Lanes = kLanes, typename Combine>
inline float reduce(typename VectorOf<float, Lanes>::Type vector, Combine combine) {
  if constexpr (Lanes == 2) {
    return combine(vector[0], vector[1]);
  } else {
    typename VectorOf<float, Lanes / 2>::Type halves[2];
    __builtin_memcpy(halves, &vector, sizeof vector);
    return reduce<Lanes / 2>(combine(halves[0], halves[1]), combine);
  }
}

inline float largest_lane(Floats vector) {
  return reduce(vector, [](auto a, auto b) { return maximum(a, b); });
}

inline float smallest_lane(Floats vector) {
  return reduce(vector, [](auto a, auto b) { return minimum(a, b); });
}

inline float sum_of_lanes(Floats vector) {
  return reduce(vector, [](auto a, auto b) { return a + b; });
}

inline Integers lane_numbers() {
  Integers numbers{};
  for (int lane = 0; lane < kLanes; ++lane) numbers[lane] = lane;
  return numbers;
}

// exp(x) as 2^whole * exp(rest), with a Taylor series for the rest: the relative error is under
// 1e-5. Arguments are clamped to +-40, so that a product of two results is still finite.
inline Floats exponential(Floats x) {
  constexpr float kLog2 = 0.69314718F;
  constexpr float kRounder = 0x1.8p23F;  // Adding it leaves the nearest integer in the low bits.
  x = minimum(maximum(x, broadcast(-40)), broadcast(40));
  const Floats whole = multiply_add(x, broadcast(1 / kLog2), broadcast(kRounder));
  const Floats rest = multiply_add(whole - kRounder, broadcast(-kLog2), x);
  Floats series = multiply_add(rest, broadcast(1.F / 120), broadcast(1.F / 24));
  series = multiply_add(rest, series, broadcast(1.F / 6));
  series = multiply_add(rest, series, broadcast(1.F / 2));
  series = multiply_add(rest, series, broadcast(1));
  series = multiply_add(rest, series, broadcast(1));
  const Bits scaled = load<Bits>(&series) + (load<Bits>(&whole) << 23);
  return load(&scaled);
}

}  // namespace phylodep::PHYLODEP_TARGET
