#include "engine/packing.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace phylodep {

std::vector<Packing> pack(std::span<const int> starts, int rows) {
  const auto length = [=](int sequence) { return starts[sequence + 1] - starts[sequence]; };
  std::vector<int> order(starts.size() - 1);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), length);

  std::vector<Packing> batches;
  for (auto next = order.begin(); next != order.end();) {
    Packing& batch = batches.emplace_back();
    for (int taken = 0; taken < rows && next != order.end(); ++next) {
      batch.sequences.push_back(*next);
      taken += length(*next);
    }
    batch.step_starts = {0};
    for (int running = batch.size(); running > 0; --running) {
      while (batch.steps() < length(batch.sequences[running - 1])) {
        batch.step_starts.push_back(batch.rows() + running);
      }
    }
  }
  return batches;
}

}  // namespace phylodep
