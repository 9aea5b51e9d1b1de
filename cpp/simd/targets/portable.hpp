// Any processor, in whatever the compiler makes of four lanes. Each header in this folder defines
// the same few things for one family of instructions, and this one says what they are.
#pragma once

#include "simd/vector_types.hpp"

namespace phylodep::PHYLODEP_TARGET {

constexpr int kLanes = 4;
using Floats = VectorOf<float, kLanes>::Type;
using Integers = VectorOf<std::int32_t, kLanes>::Type;

// Whether a product in 8 bits beats one in floats.
constexpr bool kHasFastBytes = false;

// A tile's sums, one row of weights and one input must fit the registers: here 8 + 4 + 1 of 16.
constexpr int kTileRows = 2;
constexpr int kTilePanels = 1;
constexpr int kByteTileRows = kTileRows;

// Spelled out because compilers fuse in some loops and not in others, which would let a row's
// rounding depend on the size of its tile.
inline Floats multiply_add(Floats a, Floats b, Floats c) { return (a * b) + c; }

// Sums of products of bytes, as the instructions make them. If they are narrow, they hold only one
// group of quads, and are then widened into a sum for each lane.
using ByteSums = Integers;
constexpr bool kHasNarrowSums = false;
inline Integers widened(ByteSums sums) { return sums; }

// In each lane, adds the products of four bytes of `inputs` and four signed bytes of `weights`.
inline ByteSums multiply_add(Integers inputs, Integers weights, ByteSums sums) {
  using Bits = VectorOf<std::uint32_t, kLanes>::Type;
  for (int shift = 0; shift < 32; shift += 8) {
    sums += (Integers(Bits(inputs) << shift) >> 24) * (Integers(Bits(weights) << shift) >> 24);
  }
  return sums;
}

// Stores a byte for each lane of two vectors, all of which lie between 0 and 127.
inline void store_bytes(void* to, Integers first, Integers second) {
  using Bytes = VectorOf<std::uint8_t, kLanes>::Type;
  const Bytes both[]{__builtin_convertvector(first, Bytes), __builtin_convertvector(second, Bytes)};
  __builtin_memcpy(to, both, sizeof both);
}

}  // namespace phylodep::PHYLODEP_TARGET
