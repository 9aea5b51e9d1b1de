#include "engine/parser.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace phylodep {
namespace {

// Under a softmax over all the scores but the one at `skipped`.
float probability(std::span<const float> scores, int chosen, int skipped) {
  float total = 0;
  for (int i = 0; i < std::ssize(scores); ++i) {
    if (i != skipped) total += std::exp(scores[i] - scores[chosen]);
  }
  return 1 / total;
}

}  // namespace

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
    const Trees tree = trees.slice(words.starts[sentence], words.length(sentence));
    parse_sentence({vectors[0], vectors[1]}, tree, scratch);
  };
  encoder_->for_each_sentence<Scratch>(words, threads, parse_one);
}

void Parser::parse_sentence(const SentenceVectors& sentence, Trees tree, Scratch& scratch) const {
  scorer_->score_arcs(sentence, scratch.pairs, scratch.arcs);
  const bool is_free =
      std::ranges::count(tree.given_heads, kNoHead) == std::ssize(tree.given_heads);
  if (is_free) {
    decode(decoder_, scratch.arcs.view(), tree.heads);
  } else {
    decode_around(tree.given_heads, scratch.arcs.view(), tree.heads);
  }

  // Scoring the n chosen arcs again costs less than remembering the best label of all n^2.
  scorer_->score_tree(sentence, tree.heads, scratch.pairs);
  scratch.subtype_scores.resize(sentence.words(), subtypes_.scorer.outputs());
  subtypes_.scorer.apply(scratch.pairs.hidden.view(), scratch.subtype_scores.view());

  for (int word = 0; word < sentence.words(); ++word) {
    const int head = tree.heads[word];
    const std::span<const float> scores(scratch.pairs.scores[word], scorer_->labels());
    const auto best = std::ranges::max_element(scores.subspan(kRootLabel + 1));
    int label = head == 0 ? kRootLabel : static_cast<int>(&*best - scores.data());
    if (!is_free && tree.given_labels[word] != kNoLabel) label = tree.given_labels[word];
    tree.relations[word] = head == 0 ? label : relation_of(label, scratch.subtype_scores[word]);
    if (!tree.confidences.empty()) {
      const std::span<const float> arcs(scratch.arcs[word + 1], sentence.words() + 1);
      tree.confidences[word] = probability(arcs, head, word + 1) * probability(scores, label, -1);
    }
  }
}

int Parser::relation_of(int label, const float* subtype_scores) const {
  const std::vector<int>& choices = subtypes_.columns[label];
  const auto best =
      std::ranges::max_element(choices, {}, [=](int column) { return subtype_scores[column]; });
  return choices.empty() ? label : subtypes_.relations[*best];
}

}  // namespace phylodep
