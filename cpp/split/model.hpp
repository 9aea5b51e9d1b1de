// The tokeniser's linear model: a row of Scores for each hashed feature.
#pragma once

#include <span>

#include "split/chain.hpp"
#include "split/features.hpp"

namespace phylodep {

// `table` has a power of two of rows. A place whose `most` is kInside needs no scores, and gets
// zeros.
void score_places(std::span<const Scores> table, const Context& context, std::span<const int> most,
                  std::span<Scores> scores);

// One step of training: a sentence, from its first character to its end.
struct Step {
  int start;
  int end;
  float rate;
};

// AdaGrad on the log-likelihood of `gold`. Without `is_chain`, kAlone is left as it is.
void train_table(std::span<Scores> table, const Context& context, std::span<const int> gold,
                 std::span<const Step> steps, bool is_chain, float dropout);

}  // namespace phylodep
