// The two last states of a BiLSTM over each of many short sequences, such as the letters of words.
#pragma once

#include "engine/lstm.hpp"
#include "engine/words.hpp"

namespace phylodep {

// The sequences are of rows of `table`. Those that begin alike share the work on what they share.
void summarise(const Matrix& table, const BiLstm& reader, const Ragged& sequences, int threads,
               Matrix& summaries);

}  // namespace phylodep
