// Sentences as flat arrays: the engine's input.
#pragma once

#include <span>
#include <vector>

#include "simd/matrix.hpp"

namespace phylodep {

// Sequences laid end to end: number i is values[starts[i]] up to values[starts[i + 1]].
struct Ragged {
  std::span<const int> starts;
  std::span<const int> values;

  int size() const { return static_cast<int>(starts.size()) - 1; }
  int length(int i) const { return starts[i + 1] - starts[i]; }
  std::span<const int> operator[](int i) const { return values.subspan(starts[i], length(i)); }
};

// What one input says of every word. Each distinct value is listed once, and encoded once.
struct Evidence {
  std::span<const int> of_word;  // The number of its value, which for an index is a table's row.
  Ragged lists;                  // For a bag or a sequence: the rows that make up each value.
  ConstView vectors;             // For a dense input: each value.
};

struct Words {
  std::span<const int> starts;     // Of the sentences.
  std::vector<Evidence> evidence;  // For each of the encoder's inputs.

  int count() const { return starts.back(); }
  int length(int sentence) const { return starts[sentence + 1] - starts[sentence]; }
};

}  // namespace phylodep
