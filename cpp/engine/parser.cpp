#include "engine/parser.hpp"

#include <algorithm>
#include <utility>

namespace phylodep {

struct Parser::Scratch {
  Pairs pairs;
  Matrix arcs;
  Matrix subtype_scores;
};

Parser::Parser(std::shared_ptr<const Encoder> encoder, std::shared_ptr<const EdgeScorer> scorer,
               Subtypes subtypes, Decoder decoder)
    : encoder_(std::move(encoder)),
      scorer_(std::move(scorer)),
      subtypes_(std::move(subtypes)),
      decoder_(decoder) {}

void Parser::parse(const Words& words, int threads, Trees trees) const {
  const auto parse_one = [&](int sentence, std::span<const ConstView> vectors, Scratch& scratch) {
    const int first = words.forms.starts[sentence];
    const int length = words.forms.length(sentence);
    parse_sentence({vectors[0], vectors[1]},
                   {trees.heads.subspan(first, length), trees.relations.subspan(first, length)},
                   scratch);
  };
  encoder_->for_each_sentence<Scratch>(words, threads, parse_one);
}

void Parser::parse_sentence(const SentenceVectors& sentence, Trees tree, Scratch& scratch) const {
  scorer_->score_arcs(sentence, scratch.pairs, scratch.arcs);
  decode(decoder_, scratch.arcs.view(), tree.heads);

  // Scoring the n chosen arcs again costs less than remembering the best label of all n^2.
  scorer_->score_tree(sentence, tree.heads, scratch.pairs);
  scratch.subtype_scores.resize(sentence.words(), subtypes_.scorer.outputs());
  subtypes_.scorer.apply(scratch.pairs.hidden.view(), scratch.subtype_scores.view());

  for (int word = 0; word < sentence.words(); ++word) {
    if (tree.heads[word] == 0) {
      tree.relations[word] = kRootLabel;
      continue;
    }
    const float* scores = scratch.pairs.scores[word];
    const auto label =
        std::max_element(scores + kRootLabel + 1, scores + scorer_->labels()) - scores;
    const std::vector<int>& choices = subtypes_.columns[label];
    const float* subtype_scores = scratch.subtype_scores[word];
    const auto best =
        std::ranges::max_element(choices, {}, [=](int column) { return subtype_scores[column]; });
    tree.relations[word] = choices.empty() ? static_cast<int>(label) : subtypes_.relations[*best];
  }
}

}  // namespace phylodep
