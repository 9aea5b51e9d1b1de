#include "rules/repair.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>
#include <vector>

#include "decode/decode.hpp"
#include "score/edge_scorer.hpp"

namespace phylodep {
namespace {

// Each try checks the whole sentence, so this bounds the time that a long one takes.
constexpr int kMostTries = 64;
// Moving one mark may spoil another, which the next pass moves.
constexpr int kPassesOverMarks = 4;

struct Change {
  float loss = 0;
  int word = 0;
  int head = 0;
  int label = 0;
};

class Repair {
 public:
  Repair(CheckedTree& tree, const ScoresOf& scores_of, GivenArcs given, float most_loss)
      : tree_(&tree), scores_of_(&scores_of), given_(given), most_loss_(most_loss) {}

  bool mend_faults() {
    bool has_changed = false;
    for (std::size_t stuck = 0; stuck < tree_->faults().size();) {
      const auto [word, other] = tree_->faults()[stuck];
      Change best = cheapest_change(word, {.loss = most_loss_});
      if (other != word) best = cheapest_change(other, best);
      if (best.word == 0) {
        ++stuck;
      } else {
        apply(best);
        has_changed = true;
      }
    }
    return has_changed;
  }

  bool move_marks() {
    bool has_changed = false;
    for (int mark = 1; mark <= tree_->size(); ++mark) {
      if (!tree_->is_crossing_mark(mark)) continue;
      find_changes(mark, tree_->grammar().punct, std::numeric_limits<float>::infinity());
      std::ranges::sort(changes_, {}, &Change::loss);
      const auto best = std::ranges::find_if(
          changes_, [&](const Change& one) { return tree_->is_projective(mark, one.head); });
      if (best == changes_.end()) continue;
      apply(*best);
      has_changed = true;
    }
    return has_changed;
  }

 private:
  void apply(const Change& change) {
    CheckedTree::Word& word = tree_->words[change.word];
    word = {.kind = word.kind, .head = change.head, .label = change.label};
  }

  // The word's best change that leaves fewer faults, if it beats `rival` in loss for each of them.
  Change cheapest_change(int word, Change rival) {
    const CheckedTree::Word before = tree_->words[word];
    const auto faults = std::ssize(tree_->faults());
    const auto own_faults = std::ranges::count_if(
        tree_->faults(), [=](auto fault) { return fault.word == word || fault.other == word; });
    find_changes(word, ~Labels(), rival.loss * static_cast<float>(own_faults));
    for (int tries = 0; tries < kMostTries && !changes_.empty(); ++tries) {
      Change change =
          std::exchange(*std::ranges::min_element(changes_, {}, &Change::loss), changes_.back());
      changes_.pop_back();
      apply(change);
      const auto mended = faults - std::ssize(tree_->faults());
      tree_->words[word] = before;
      if (mended <= 0) continue;
      change.loss /= static_cast<float>(mended);
      return change.loss < rival.loss ? change : rival;
    }
    return rival;
  }

  // Those that keep it a tree, respect what is given, and suit the word and its new head.
  void find_changes(int position, Labels wanted, float most_loss) {
    changes_.clear();
    const CheckedTree::Word& word = tree_->words[position];
    const int given_label = given_.labels.empty() ? kNoLabel : given_.labels[position - 1];
    const bool is_head_given = !given_.heads.empty() && given_.heads[position - 1] != kNoHead;
    if (word.head == 0 || given_label != kNoLabel) return;

    const Grammar& rules = tree_->grammar();
    const ConstView scores = (*scores_of_)(position);
    const bool heads_fixed = std::ranges::any_of(tree_->words, [&](const auto& one) {
      return one.head == position && rules.fixed[one.label];
    });
    for (int head = 1; head <= tree_->size(); ++head) {
      if ((is_head_given && head != word.head) || tree_->dominates(position, head)) continue;
      const CheckedTree::Word& above = tree_->words[head];
      const Labels fitting = wanted & rules.fitting(word.kind, head < position, heads_fixed) &
                             rules.fitting_under(word.kind, above.label, above.kind);
      for (auto rest = fitting.to_ullong(); rest != 0; rest &= rest - 1) {
        const int label = std::countr_zero(rest);
        const float loss = scores[word.head][word.label] - scores[head][label];
        if (loss <= most_loss) changes_.push_back({loss, position, head, label});
      }
    }
  }

  CheckedTree* tree_;
  const ScoresOf* scores_of_;
  GivenArcs given_;
  float most_loss_;
  std::vector<Change> changes_;
};

}  // namespace

bool repair(CheckedTree& tree, const ScoresOf& scores_of, GivenArcs given, float most_loss) {
  Repair work(tree, scores_of, given, most_loss);
  bool has_changed = work.mend_faults();
  for (int pass = 0; pass < kPassesOverMarks && work.move_marks(); ++pass) has_changed = true;
  return has_changed;
}

}  // namespace phylodep
