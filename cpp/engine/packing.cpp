#include "engine/packing.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace phylodep {

std::vector<Packing> pack(const Ragged& ragged, int rows) {
  std::vector<int> order(ragged.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), [&](int sequence) { return ragged.length(sequence); });

  std::vector<Packing> batches;
  for (auto next = order.begin(); next != order.end();) {
    Packing& batch = batches.emplace_back();
    for (int taken = 0; taken < rows && next != order.end(); ++next) {
      batch.sequences.push_back(*next);
      taken += ragged.length(*next);
    }
    batch.step_starts = {0};
    for (int running = batch.size(); running > 0; --running) {
      while (batch.steps() < ragged.length(batch.sequences[running - 1])) {
        batch.step_starts.push_back(batch.rows() + running);
      }
    }
  }
  return batches;
}

}  // namespace phylodep
