#include "engine/input.hpp"

#include <algorithm>
#include <functional>

#include "engine/summaries.hpp"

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
