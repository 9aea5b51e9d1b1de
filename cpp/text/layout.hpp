// Makes a page for words that were not read from CoNLL-U, so that the one writer can fill it in.
#pragma once

#include <span>

#include "text/column.hpp"
#include "text/page.hpp"

namespace phylodep {

struct Tokens {
  std::span<const int> starts;  // Of the sentences.
  std::span<const Gap> gaps;
  Column forms;
  Column multiwords;
  Column misc;  // Of the token that a word begins, beyond what its gap says.
};

Page lay_out(Tokens tokens);

}  // namespace phylodep
