// From words to labelled trees. A Parser never changes, so any number of threads may share one.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "decode/decode.hpp"
#include "engine/encoder.hpp"
#include "engine/words.hpp"
#include "rules/tree.hpp"
#include "score/edge_scorer.hpp"

namespace phylodep {

// Chooses among a language's relations (`nmod`, `nmod:poss`) once an arc has its label (`nmod`).
struct Subtypes {
  Linear scorer;                          // From an arc's hidden layer, a column for each choice.
  std::vector<int> relations;             // Of each column.
  std::vector<std::vector<int>> columns;  // Of each label. With none, the label is the relation.
};

// One entry for each word. The parser fills in the last three.
struct Trees {
  std::span<const int> given_heads;   // Or kNoHead. Empty if none are given.
  std::span<const int> given_labels;  // Or kNoLabel. Likewise.
  std::span<const int> kinds;         // As a Grammar has them. Empty if it is not to be obeyed.
  std::span<int> heads;
  std::span<int> relations;
  std::span<float> confidences;  // The probability of the head and its label. Empty if unwanted.

  Trees slice(int first, int count) const {
    const auto part = [=](auto all) { return all.empty() ? all : all.subspan(first, count); };
    return {part(given_heads), part(given_labels), part(kinds),
            part(heads),       part(relations),    part(confidences)};
  }
};

class Parser {
 public:
  // The encoder has two projections: words as heads, then words as dependents. The grammar may be
  // null.
  Parser(std::shared_ptr<const Encoder> encoder, std::shared_ptr<const EdgeScorer> scorer,
         Subtypes subtypes, Decoder decoder, std::shared_ptr<const Grammar> grammar);

  const Encoder& encoder() const { return *encoder_; }
  bool has_grammar() const { return grammar_ != nullptr; }
  int labels() const { return scorer_->labels(); }

  void parse(const Words& words, int threads, Trees trees) const;

 private:
  struct Scratch;
  void parse_sentence(const SentenceVectors& sentence, Trees tree, Scratch& scratch) const;
  void label(const SentenceVectors& sentence, Trees tree, Scratch& scratch) const;
  CheckedTree& checked_tree(Trees tree, Scratch& scratch) const;
  bool try_projective(Trees tree, Scratch& scratch) const;
  bool make_valid(const SentenceVectors& sentence, Trees tree, Scratch& scratch) const;
  int relation_of(int label, const float* subtype_scores) const;

  std::shared_ptr<const Encoder> encoder_;
  std::shared_ptr<const EdgeScorer> scorer_;
  Subtypes subtypes_;
  Decoder decoder_;
  std::shared_ptr<const Grammar> grammar_;
};

}  // namespace phylodep
