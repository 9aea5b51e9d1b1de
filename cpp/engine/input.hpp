// The layer that turns one kind of evidence about a word into a vector.
#pragma once

#include <cstdint>
#include <optional>

#include "engine/lstm.hpp"
#include "engine/words.hpp"
#include "simd/matrix.hpp"

namespace phylodep {

// Enough rows to fill the product's tiles at every step, and few enough that a batch's gates stay
// in the second-level cache.
constexpr int kBatchRows = 256;

struct InputLayer {
  enum class Kind : std::uint8_t {
    kIndex,     // A row of the table.
    kBag,       // The sum of some rows.
    kSequence,  // The two last states of a BiLSTM over some rows.
    kDense,     // A given vector.
  };

  Kind kind;
  int width;
  Matrix table;
  std::optional<BiLstm> reader;

  // A row for each distinct value. It is written into `storage`, unless it exists already.
  ConstView vectors_of(const Evidence& evidence, int threads, Matrix& storage) const;
};

}  // namespace phylodep
