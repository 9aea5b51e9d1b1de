// Sentences as flat integer arrays: the engine's input.
#pragma once

#include <span>

namespace phylodep {

// Sequences laid end to end: number i is values[starts[i]] up to values[starts[i + 1]].
struct Ragged {
  std::span<const int> starts;
  std::span<const int> values;

  int size() const { return static_cast<int>(starts.size()) - 1; }
  int length(int i) const { return starts[i + 1] - starts[i]; }
  std::span<const int> operator[](int i) const { return values.subspan(starts[i], length(i)); }
};

// Each distinct form and each distinct bundle of features is listed once, and encoded once.
struct Words {
  Ragged forms;                  // Of each sentence.
  std::span<const int> tags;     // Of each word.
  std::span<const int> bundles;  // Of each word.
  Ragged characters;             // Of each form.
  Ragged features;               // Of each bundle.
};

}  // namespace phylodep
