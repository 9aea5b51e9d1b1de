// Writes guesses into a page's text, and leaves every other byte as it was.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "text/column.hpp"
#include "text/marks.hpp"
#include "text/page.hpp"

namespace phylodep {

constexpr std::string_view kTaggedKey = "phylodep_tagged";
constexpr std::string_view kConfidenceKey = "phylodep_confidence";
constexpr std::string_view kArcConfidenceKey = "ArcConfidence";

// What a model makes of one field, or of one key of MISC.
struct Guesses {
  Field field;
  std::string misc_key;
  Column values;                     // Unused for HEAD.
  std::span<const bool> is_guessed;  // Only these words are written.
};

struct Annotation {
  std::vector<Guesses> fields;
  std::span<const int> heads;
  std::span<const float> confidences;     // Empty if unwanted.
  std::span<const std::string> comments;  // For each sentence. If empty, they are the page's.
};

struct Written {
  std::string text;
  std::vector<Extent> sentences;
  // Sentences with an enhanced graph in DEPS, whose tree is new.
  int replaced_graphs = 0;  // It belonged to another tree, so the new tree has taken its place.
  int kept_graphs = 0;      // There was no tree, so it may still be right.
};

// The guesses get marks and comments, in place of any that earlier guesses had.
Written write_page(const Page& page, const Annotation& annotation, const Compose& compose);

}  // namespace phylodep
