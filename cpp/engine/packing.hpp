// Batches of sequences for a recurrent network, with no padding.
#pragma once

#include <vector>

#include "engine/words.hpp"

namespace phylodep {

// Rows are in order of time: the first item of every sequence, then the second, and so on. The
// sequences stand longest first, so those still running at any step are the first few.
struct Packing {
  std::vector<int> sequences;    // Their numbers in the Ragged.
  std::vector<int> step_starts;  // The first row of each step, and at the end the number of rows.

  int size() const { return static_cast<int>(sequences.size()); }
  int steps() const { return static_cast<int>(step_starts.size()) - 1; }
  int rows() const { return step_starts.back(); }
  int running(int step) const { return step_starts[step + 1] - step_starts[step]; }
  int row(int member, int step) const { return step_starts[step] + member; }
};

// Groups sequences of like length into batches of about `rows` items, longest first.
// No sequence may be empty.
std::vector<Packing> pack(const Ragged& ragged, int rows);

}  // namespace phylodep
