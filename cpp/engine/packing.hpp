// Batches of sequences for a recurrent network, with no padding.
#pragma once

#include <span>
#include <vector>

namespace phylodep {

// Rows are in order of time: the first item of every sequence, then the second, and so on. The
// sequences stand longest first, so those still running at any step are the first few.
struct Packing {
  std::vector<int> sequences;    // Their numbers.
  std::vector<int> step_starts;  // The first row of each step, and at the end the number of rows.

  int size() const { return static_cast<int>(sequences.size()); }
  int steps() const { return static_cast<int>(step_starts.size()) - 1; }
  int rows() const { return step_starts.back(); }
  int running(int step) const { return step_starts[step + 1] - step_starts[step]; }
  int row(int member, int step) const { return step_starts[step] + member; }
};

// Groups sequences of like length into batches of about `rows` items, longest first.
// `starts` has where each begins and then where the last ends. None may be empty.
std::vector<Packing> pack(std::span<const int> starts, int rows);

// Calls visit(row, item) for the items of the batch's sequences, one sequence after another.
template <typename Visit>
void for_each_item(std::span<const int> starts, const Packing& batch, Visit visit) {
  for (int member = 0; member < batch.size(); ++member) {
    const int sequence = batch.sequences[member];
    for (int item = starts[sequence]; item < starts[sequence + 1]; ++item) {
      visit(batch.row(member, item - starts[sequence]), item);
    }
  }
}

}  // namespace phylodep
