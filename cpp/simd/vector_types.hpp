// Vectors of any size, in the dialect that GCC and Clang share. For kernels.cpp alone.
#pragma once

#include <cstdint>

namespace phylodep::PHYLODEP_TARGET {

template <typename T, int Lanes>
struct VectorOf {
  typedef T Type __attribute__((vector_size(Lanes * sizeof(T))));  // NOLINT(*-using): GCC needs it
};

template <typename Vector>
inline Vector load_as(const void* from) {
  Vector vector;
  __builtin_memcpy(&vector, from, sizeof vector);
  return vector;
}

template <typename Vector>
inline void store(void* to, Vector vector) {
  __builtin_memcpy(to, &vector, sizeof vector);
}

}  // namespace phylodep::PHYLODEP_TARGET
