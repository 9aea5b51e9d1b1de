// Chooses the kernels at run time.
#pragma once

#include <string>
#include <vector>

#include "simd/kernels.hpp"

namespace phylodep {

// The kernels in use: the fastest that this processor runs, unless others were selected.
const Kernels& kernels();

// The instruction sets that this processor runs, fastest first.
std::vector<std::string> instruction_sets();

// For tests and benchmarks. Throws std::invalid_argument for a set that is not available.
void select_instruction_set(const std::string& name);

}  // namespace phylodep
