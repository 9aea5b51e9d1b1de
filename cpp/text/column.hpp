// One field of every word, with each distinct value listed once.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace phylodep {

struct Column {
  std::vector<std::string> values;
  std::vector<int> indices;

  const std::string& operator[](std::size_t word) const { return values[indices[word]]; }
};

// Calls meaning(cell) once for each distinct cell.
template <typename CellOf, typename Meaning>
Column make_column(std::size_t words, CellOf cell_of, Meaning meaning) {
  Column column;
  column.indices.reserve(words);
  std::unordered_map<std::string_view, int> numbers;
  std::string_view previous;
  for (std::size_t word = 0; word < words; ++word) {
    const std::string_view cell = cell_of(static_cast<int>(word));
    if (word > 0 && cell == previous) {  // Many columns are blank throughout.
      column.indices.push_back(column.indices.back());
      continue;
    }
    const auto [entry, is_new] = numbers.try_emplace(cell, static_cast<int>(numbers.size()));
    if (is_new) column.values.emplace_back(meaning(cell));
    column.indices.push_back(entry->second);
    previous = cell;
  }
  return column;
}

}  // namespace phylodep
