#include "engine/parser.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "rules/repair.hpp"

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

// No later change of one arc could undo that choice.
void keep_marks_from_root(std::span<const int> kinds, Matrix& arcs) {
  constexpr float kDecisive = 1e3F;
  if (std::ranges::all_of(kinds, Grammar::is_punctuation)) return;
  for (int word = 1; word <= std::ssize(kinds); ++word) {
    if (Grammar::is_punctuation(kinds[word - 1])) arcs[word][0] -= kDecisive;
  }
}

}  // namespace

struct Parser::Scratch {
  Pairs pairs;
  Matrix arcs;
  Matrix subtype_scores;
  std::vector<int> labels;
  CheckedTree checked;
  Pairs alternatives;
};

Parser::Parser(std::shared_ptr<const Encoder> encoder, std::shared_ptr<const EdgeScorer> scorer,
               Subtypes subtypes, Decoder decoder, std::shared_ptr<const Grammar> grammar)
    : encoder_(std::move(encoder)),
      scorer_(std::move(scorer)),
      subtypes_(std::move(subtypes)),
      decoder_(decoder),
      grammar_(std::move(grammar)) {}

void Parser::parse(const Words& words, int threads, Trees trees) const {
  const auto parse_one = [&](int sentence, std::span<const ConstView> vectors, Scratch& scratch) {
    const Trees tree = trees.slice(words.starts[sentence], words.length(sentence));
    parse_sentence({vectors[0], vectors[1]}, tree, scratch);
  };
  encoder_->for_each_sentence<Scratch>(words, threads, parse_one);
}

void Parser::parse_sentence(const SentenceVectors& sentence, Trees tree, Scratch& scratch) const {
  scorer_->score_arcs(sentence, scratch.pairs, scratch.arcs);
  keep_marks_from_root(tree.kinds, scratch.arcs);
  if (std::ranges::count(tree.given_heads, kNoHead) == std::ssize(tree.given_heads)) {
    tree.given_heads = tree.given_labels = {};
    decode(decoder_, scratch.arcs.view(), tree.heads);
  } else {
    decode_around(tree.given_heads, scratch.arcs.view(), tree.heads);
  }

  scratch.labels.assign(tree.given_labels.begin(), tree.given_labels.end());
  scratch.labels.resize(sentence.words(), kNoLabel);
  label(sentence, tree, scratch);
  if (!tree.kinds.empty()) {
    if (try_projective(tree, scratch)) label(sentence, tree, scratch);
    if (make_valid(sentence, tree, scratch)) label(sentence, tree, scratch);
  }

  for (int word = 0; word < std::ssize(tree.confidences); ++word) {
    const std::span<const float> arcs(scratch.arcs[word + 1], sentence.words() + 1);
    const std::span<const float> labels(scratch.pairs.scores[word], scorer_->labels());
    tree.confidences[word] = probability(arcs, tree.heads[word], word + 1) *
                             probability(labels, scratch.labels[word], -1);
  }
}

// Chooses each of `scratch.labels` that is kNoLabel, and then all the relations.
void Parser::label(const SentenceVectors& sentence, Trees tree, Scratch& scratch) const {
  scorer_->score_labels(sentence, 1, tree.heads, scratch.pairs);
  scratch.subtype_scores.resize(sentence.words(), subtypes_.scorer.outputs());
  subtypes_.scorer.apply(scratch.pairs.hidden.view(), scratch.subtype_scores.view());

  for (int word = 0; word < sentence.words(); ++word) {
    const bool is_root = tree.heads[word] == 0;
    int& label = scratch.labels[word];
    if (label == kNoLabel) {
      const std::span<const float> scores(scratch.pairs.scores[word], scorer_->labels());
      const auto best = std::ranges::max_element(scores.subspan(kRootLabel + 1));
      label = is_root ? kRootLabel : static_cast<int>(&*best - scores.data());
    }
    tree.relations[word] = is_root ? label : relation_of(label, scratch.subtype_scores[word]);
  }
}

CheckedTree& Parser::checked_tree(Trees tree, Scratch& scratch) const {
  scratch.checked.reset(*grammar_);
  for (std::size_t word = 0; word < tree.heads.size(); ++word) {
    scratch.checked.words.push_back({tree.kinds[word], tree.heads[word], scratch.labels[word],
                                     grammar_->is_outer[tree.relations[word]]});
  }
  return scratch.checked;
}

// Where a mark crosses an arc, the other arc is often the wrong one. So the best tree with no
// crossing at all is taken if it scores nearly as well. Returns whether it was.
bool Parser::try_projective(Trees tree, Scratch& scratch) const {
  constexpr float kMostLoss = 6;  // In log-probability, chosen on dev sets.
  constexpr int kLongest = 100;   // Its time grows with the cube of the length.
  const int words = static_cast<int>(tree.heads.size());
  if (words > kLongest || !tree.given_heads.empty()) return false;
  if (!checked_tree(tree, scratch).has_crossing_mark()) return false;

  std::vector<int> heads(words);
  eisner(scratch.arcs.view(), heads);
  float loss = 0;
  for (int word = 0; word < words; ++word) {
    loss += scratch.arcs[word + 1][tree.heads[word]] - scratch.arcs[word + 1][heads[word]];
  }
  if (loss > kMostLoss) return false;
  std::ranges::copy(heads, tree.heads.begin());
  std::ranges::fill(scratch.labels, kNoLabel);
  return true;
}

// Returns whether it changed any head or label.
bool Parser::make_valid(const SentenceVectors& sentence, Trees tree, Scratch& scratch) const {
  CheckedTree& checked = checked_tree(tree, scratch);
  const auto scores_of = [&](int word) -> ConstView {
    scorer_->score_heads(sentence, word, scratch.alternatives);
    return scratch.alternatives.scores.view();
  };
  const GivenArcs given{tree.given_heads, tree.given_labels};
  if (!repair(checked, scores_of, given, grammar_->most_loss)) return false;
  for (int word = 0; word < sentence.words(); ++word) {
    tree.heads[word] = checked.words[word + 1].head;
    scratch.labels[word] = checked.words[word + 1].label;
  }
  return true;
}

int Parser::relation_of(int label, const float* subtype_scores) const {
  const std::vector<int>& choices = subtypes_.columns[label];
  const auto best =
      std::ranges::max_element(choices, {}, [=](int column) { return subtype_scores[column]; });
  return choices.empty() ? label : subtypes_.relations[*best];
}

}  // namespace phylodep
