#include "engine/input.hpp"

#include <algorithm>
#include <functional>

#include "engine/parallel.hpp"

namespace phylodep {
namespace {

void add_up(const Matrix& table, const Ragged& bags, Matrix& sums) {
  sums.fill(0);
  for (int bag = 0; bag < bags.size(); ++bag) {
    for (const int row : bags[bag]) {
      std::transform(sums[bag], sums[bag] + table.columns(), table[row], sums[bag], std::plus());
    }
  }
}

void summarise(const Matrix& table, const BiLstm& reader, const Ragged& sequences, int threads,
               Matrix& summaries) {
  struct Scratch {
    LstmScratch lstm;
    Matrix inputs;
    Matrix states;
  };
  const auto read = [&](const Packing& batch, Scratch& scratch) {
    scratch.inputs.resize(batch.rows(), table.columns());
    for_each_item(sequences.starts, batch, [&](int row, int item) {
      std::copy_n(table[sequences.values[item]], table.columns(), scratch.inputs[row]);
    });
    reader.run(batch, scratch.inputs.view(), scratch.states, scratch.lstm);
    const int width = reader.width();
    for (int member = 0; member < batch.size(); ++member) {
      const int sequence = batch.sequences[member];
      const float* at_end = scratch.states[batch.row(member, sequences.length(sequence) - 1)];
      const float* at_start = scratch.states[batch.row(member, 0)];
      std::copy_n(at_end, width, summaries[sequence]);
      std::copy_n(at_start + width, width, summaries[sequence] + width);
    }
  };
  for_each_parallel<Scratch>(pack(sequences.starts, kBatchRows), threads, read);
}

}  // namespace

ConstView InputLayer::vectors_of(const Evidence& evidence, int threads, Matrix& storage) const {
  if (kind == Kind::kIndex) return table.view();
  if (kind == Kind::kDense) return evidence.vectors;
  storage.resize(evidence.lists.size(), width);
  if (reader) {
    summarise(table, *reader, evidence.lists, threads, storage);
  } else {
    add_up(table, evidence.lists, storage);
  }
  return storage.view();
}

}  // namespace phylodep
