// 64-bit Arm, with or without the dot-product instructions. portable.hpp explains each name.
#pragma once

#include <arm_neon.h>

#include "simd/vector_types.hpp"

namespace phylodep::PHYLODEP_TARGET {

constexpr int kLanes = 4;
using Floats = VectorOf<float, kLanes>::Type;
using Integers = VectorOf<std::int32_t, kLanes>::Type;

constexpr bool kHasFastBytes = true;

// 20 sums, 4 vectors of weights and 5 inputs, of 32 registers.
constexpr int kTileRows = 5;
constexpr int kTilePanels = 1;

inline Floats multiply_add(Floats a, Floats b, Floats c) {
  return Floats(vfmaq_f32(float32x4_t(c), float32x4_t(a), float32x4_t(b)));
}

// Inputs have only seven bits, so they are the same as signed bytes.
#ifdef __ARM_FEATURE_DOTPROD
constexpr int kByteTileRows = kTileRows;
using ByteSums = Integers;
constexpr bool kHasNarrowSums = false;
inline Integers widened(ByteSums sums) { return sums; }

inline ByteSums multiply_add(Integers inputs, Integers weights, ByteSums sums) {
  return Integers(vdotq_s32(int32x4_t(sums), int8x16_t(inputs), int8x16_t(weights)));
}
#else
constexpr int kByteTileRows = 3;  // Each sum takes two registers.
struct ByteSums {
  int16x8_t low;
  int16x8_t high;
};
constexpr bool kHasNarrowSums = true;
inline Integers widened(ByteSums sums) {
  return Integers(vpaddq_s32(vpaddlq_s16(sums.low), vpaddlq_s16(sums.high)));
}

inline ByteSums multiply_add(Integers inputs, Integers weights, ByteSums sums) {
  return {vmlal_s8(sums.low, vget_low_s8(int8x16_t(inputs)), vget_low_s8(int8x16_t(weights))),
          vmlal_high_s8(sums.high, int8x16_t(inputs), int8x16_t(weights))};
}
#endif

inline void store_bytes(void* to, Integers first, Integers second) {
  store(to, vmovn_s16(vuzp1q_s16(int16x8_t(first), int16x8_t(second))));
}

}  // namespace phylodep::PHYLODEP_TARGET
