// Arithmetic on the widest vector of the instruction set being compiled. For kernels.cpp alone.
#pragma once

#include PHYLODEP_TARGET_HEADER

namespace phylodep::PHYLODEP_TARGET {

using Bits = VectorOf<std::uint32_t, kLanes>::Type;

constexpr float kLowest = -__builtin_inff();

inline Floats load(const float* from) { return load_as<Floats>(from); }

inline Floats broadcast(float value) { return value - Floats{}; }

template <typename Vector>
inline Vector maximum(Vector a, Vector b) {
  return a > b ? a : b;
}

template <typename Vector>
inline Vector minimum(Vector a, Vector b) {
  return a < b ? a : b;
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
  const Bits scaled = Bits(series) + (Bits(whole) << 23);
  return Floats(scaled);
}

}  // namespace phylodep::PHYLODEP_TARGET
