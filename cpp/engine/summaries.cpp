#include "engine/summaries.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "engine/parallel.hpp"

namespace phylodep {
namespace {

// Enough that most have a neighbour to share with, and few enough that their gates stay in cache.
constexpr std::size_t kBatchSequences = 96;

struct Scratch {
  LstmState states;
  LstmState earlier;
  Matrix gates;
  std::vector<std::pair<int, int>> running;  // A sequence, and the row of its state.
  std::vector<std::pair<int, int>> steps;    // The row of an earlier state, and the next item.
};

// One direction of the reader.
class Pass {
 public:
  Pass(const Matrix& table, const Lstm& lstm, const Ragged& sequences, bool is_backward)
      : lstm_(&lstm), sequences_(sequences), is_backward_(is_backward), rows_(table.rows(), -1) {
    multiply_items(table);
    sort();
  }

  std::span<const int> order() const { return order_; }

  void run(std::span<const int> batch, Scratch& scratch, Matrix& summaries) const {
    auto& [states, earlier, gates, running, steps] = scratch;
    const int width = lstm_->width();
    running.clear();
    for (const int sequence : batch) running.emplace_back(sequence, 0);
    states.reset(1, width);
    for (int time = 0; !running.empty(); ++time) {
      steps.clear();
      for (auto& [sequence, row] : running) {
        const std::pair step(row, item(sequence, time));
        if (steps.empty() || steps.back() != step) steps.push_back(step);
        row = static_cast<int>(steps.size()) - 1;
      }
      std::swap(states, earlier);
      advance(scratch, time > 0);
      std::erase_if(running, [&](auto one) {
        if (sequences_.length(one.first) > time + 1) return false;
        float* summary = summaries[one.first] + (is_backward_ ? width : 0);
        std::copy_n(scratch.states.hidden[one.second], width, summary);
        return true;
      });
    }
  }

 private:
  int item(int sequence, int time) const {
    return sequences_[sequence][is_backward_ ? sequences_.length(sequence) - 1 - time : time];
  }

  // Each distinct item's part in the gates is computed once.
  void multiply_items(const Matrix& table) {
    std::vector<int> used;
    for (const int value : sequences_.values) {
      if (rows_[value] >= 0) continue;
      rows_[value] = static_cast<int>(used.size());
      used.push_back(value);
    }
    Matrix items(static_cast<int>(used.size()), table.columns());
    for (const int value : used) std::copy_n(table[value], table.columns(), items[rows_[value]]);
    item_gates_.resize(items.rows(), lstm_->input.outputs());
    lstm_->input.apply(items.view(), item_gates_.view());
  }

  // By their first few items, which is where sequences are alike.
  void sort() {
    constexpr int kKeyItems = 8;
    std::vector<std::pair<std::uint64_t, int>> keys(sequences_.size());
    for (int sequence = 0; sequence < sequences_.size(); ++sequence) {
      std::uint64_t key = 0;
      for (int time = 0; time < kKeyItems; ++time) {
        const int row = time < sequences_.length(sequence) ? rows_[item(sequence, time)] : 0;
        key = (key << 8U) | static_cast<std::uint8_t>(row);
      }
      keys[sequence] = {key, sequence};
    }
    std::ranges::sort(keys, {}, &std::pair<std::uint64_t, int>::first);
    for (const auto& [key, sequence] : keys) order_.push_back(sequence);
  }

  void advance(Scratch& scratch, bool has_state) const {
    auto& [states, earlier, gates, running, steps] = scratch;
    const int rows = static_cast<int>(steps.size());
    const int width = lstm_->width();
    states.cells.resize(rows, width);
    states.hidden.resize(rows, width);
    gates.resize(rows, item_gates_.columns());
    for (int row = 0; row < rows; ++row) {
      const auto [before, value] = steps[row];
      std::copy_n(earlier.cells[before], states.cells.stride(), states.cells[row]);
      std::copy_n(earlier.hidden[before], width, states.hidden[row]);
      std::copy_n(item_gates_[rows_[value]], gates.columns(), gates[row]);
    }
    lstm_->step(gates.view(), has_state ? rows : 0, states);
  }

  const Lstm* lstm_;
  Ragged sequences_;
  bool is_backward_;
  std::vector<int> rows_;  // Of `item_gates_`, by item.
  Matrix item_gates_;
  std::vector<int> order_;
};

}  // namespace

void summarise(const Matrix& table, const BiLstm& reader, const Ragged& sequences, int threads,
               Matrix& summaries) {
  const Pass forward(table, reader.forward, sequences, false);
  const Pass backward(table, reader.backward, sequences, true);
  std::vector<std::pair<const Pass*, std::span<const int>>> batches;
  for (const Pass* pass : {&forward, &backward}) {
    for (std::span<const int> rest = pass->order(); !rest.empty();) {
      batches.emplace_back(pass, rest.first(std::min(kBatchSequences, rest.size())));
      rest = rest.subspan(batches.back().second.size());
    }
  }
  for_each_parallel<Scratch>(batches, threads, [&](const auto& batch, Scratch& scratch) {
    batch.first->run(batch.second, scratch, summaries);
  });
}

}  // namespace phylodep
