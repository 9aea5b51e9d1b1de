#include "split/features.hpp"

#include <algorithm>

namespace phylodep {
namespace {

constexpr std::uint64_t kInverseBase = 0xF1DE83E19937733DU;
static_assert(kHashBase * kInverseBase == 1);

std::vector<int> padded_with_gaps(std::span<const int> values, std::span<const int> gaps,
                                  int edge) {
  std::vector<int> padded(values.size() + kReach + kReach, 2 * edge);
  for (std::size_t i = 0; i < values.size(); ++i) {
    padded[kReach + i] = (2 * values[i]) + (gaps[i] == 0 ? 0 : 1);
  }
  return padded;
}

bool is_letter(int kind) { return kind <= kUncased || kind == kCombining; }

// Zero is for a stretch that no known word even begins with.
std::uint8_t familiarity(int count, bool is_name) {
  if (count == 0) return 1;
  return (count == 1 ? 2 : count < 5 ? 3 : 4) + (is_name ? 3 : 0);
}

bool is_gold_word(std::span<const int> gold, int start, int end) {
  return !gold.empty() && (start == 0 || gold[start - 1] != kInside) && gold[end - 1] != kInside;
}

void raise_to(std::uint8_t& longest, int length) {
  constexpr int kLongestToldApart = 6;
  longest = std::max<int>(longest, std::min(length, kLongestToldApart));
}

}  // namespace

void Features::drop(float share, std::uint64_t draw) {
  const auto limit = static_cast<std::uint64_t>(share * 65536);
  const auto dropped = std::ranges::remove_if(std::span(hashes_.data(), size_), [=](auto hash) {
    return mixed(hash, draw * kHashBase) >> 48U < limit;
  });
  size_ -= dropped.size();
}

StretchHasher::StretchHasher(std::span<const int> items)
    : sums_(items.size() + 1), inverses_(items.size() + 1, 1) {
  std::uint64_t power = 1;
  for (std::size_t i = 0; i < items.size(); ++i, power *= kHashBase) {
    sums_[i + 1] = sums_[i] + (power * (static_cast<std::uint64_t>(items[i]) + 1));
    inverses_[i + 1] = inverses_[i] * kInverseBase;
  }
}

Context::Context(Characters text, const Lexicon* lexicon, std::span<const int> gold)
    : kinds_(padded_with_gaps(text.kinds, text.gaps, kWhiteSpace)),
      hash_text_(padded_with_gaps(text.codes, text.gaps, 0)),
      hash_kinds_(kinds_),
      sees_farther_(lexicon != nullptr) {
  find_runs();
  if (sees_farther_) find_stops();
  if (lexicon != nullptr && !lexicon->empty()) find_words(*lexicon, text.codes, gold);
}

void Context::find_runs() {
  const int size = static_cast<int>(kinds_.size());
  const auto goes_on = [&](int place) {
    const int kind = kinds_[place] / 2;
    const int next = kinds_[place + 1] / 2;
    return kinds_[place] % 2 == 0 &&
           ((is_letter(kind) && is_letter(next)) || (kind == kDigit && next == kDigit));
  };
  run_starts_.assign(size, 0);
  run_ends_.assign(size, size);
  for (int i = 1; i < size; ++i) {
    run_starts_[i] = goes_on(i - 1) ? std::max(run_starts_[i - 1], i + 1 - kLongestRun) : i;
  }
  for (int i = size - 2; i >= 0; --i) {
    run_ends_[i] = run_starts_[i + 1] > i ? i + 1 : std::min(run_ends_[i + 1], i + kLongestRun);
  }
}

void Context::find_stops() {
  constexpr int kStep = 24;
  constexpr int kFarthest = 200;
  const auto measure = [&](auto kinds, auto distances) {
    int distance = 0;
    for (std::size_t i = 0; i < kinds_.size(); ++i, ++kinds, ++distances) {
      *distances = static_cast<std::uint8_t>((std::min(distance, kFarthest) + kStep - 3) / kStep);
      distance = *kinds / 2 == kStop || *kinds / 2 == kWhiteSpace ? 0 : distance + 1;
    }
  };
  since_stop_.resize(kinds_.size());
  until_stop_.resize(kinds_.size());
  measure(kinds_.begin(), since_stop_.begin());
  measure(kinds_.rbegin(), until_stop_.rbegin());
}

void Context::find_words(const Lexicon& lexicon, std::span<const int> codes,
                         std::span<const int> gold) {
  known_.resize(kinds_.size());
  for (int first = 0; first < std::ssize(codes); ++first) {
    const int start = kReach + first;
    lexicon.for_each_at(codes.subspan(first), [&](int length, const Lexicon::Entry& entry) {
      const int end = start + length;
      const int count =
          std::max(0, entry.count - (is_gold_word(gold, first, first + length) ? 1 : 0));
      // A word that was seen only here must look like one that was never seen.
      if (count == 0 && entry.count > 0) return;
      const std::uint8_t how_well = familiarity(count, entry.is_name);
      if (run_starts_[end - 1] == start) known_[end].run_before = how_well;
      if (run_ends_[start] == end) known_[start].run_after = how_well;
      if (count == 0) return;
      if (run_starts_[start] == start && run_ends_[start] == end - 1) known_[end].run_and_mark = 1;
      raise_to(known_[start].starting, length);
      raise_to(known_[end].ending, length);
      for (int inner = start + 1; inner < end; ++inner) raise_to(known_[inner].crossing, length);
    });
  }
}

Context::Run Context::run(int start, int end) const {
  const int shape = (kinds_[start] * 65536) + (kinds_[end - 1] * 256) + std::min(end - start, 4);
  return {start, end, hash_text_(start, end), static_cast<std::uint64_t>(shape)};
}

Features Context::at(int place) const {
  const int here = kReach + place + 1;
  const auto text = [&](int start, int end) { return hash_text_(here + start, here + end); };
  const auto kinds = [&](int start, int end) { return hash_kinds_(here + start, here + end); };
  const Run left = run_before(here);
  const Run right = run_after(here);
  const Run farther_left = run_before(left.start);
  const Run farther_right = run_after(right.end);
  const std::uint64_t before = kinds(-1, 0);
  const std::uint64_t after = kinds(0, 1);

  Features features(kinds_[here - 1] % 2 == 1);
  features.add(before);
  features.add(after);
  for (int start = -2; start < 2; ++start) features.add(text(start, start + 1));
  for (int start = -3; start < 2; ++start) features.add(text(start, start + 2));
  for (int start = -3; start < 1; ++start) features.add(text(start, start + 3));
  features.add(kinds(-1, 1));
  features.add(kinds(-2, 1));
  features.add(kinds(-1, 2));
  features.add(kinds(-2, 2));
  features.add(kinds(-3, 3));
  features.add(text(-1, 0), after);
  features.add(before, text(0, 1));
  features.add(left.text, after);
  features.add(before, right.text);
  features.add(left.text, right.text);
  features.add(farther_left.text, left.text);
  features.add(right.text, farther_right.text);
  features.add(left.shape, right.shape);
  features.add(farther_left.shape, left.text, right.shape);
  features.add(left.shape, right.text, farther_right.shape);
  features.add(farther_left.shape, left.shape, right.shape, farther_right.shape);
  if (!sees_farther_) return features;

  features.add(text(-4, 0));
  features.add(text(-2, 2));
  features.add(text(-2, -1), text(0, 1));
  features.add(text(-3, -2));
  const bool is_mark = kinds_[here - 1] / 2 >= kStop;
  features.add(is_mark ? left.text : before, since_stop_[here - 1]);
  features.add(is_mark ? left.text : before, until_stop_[here]);
  if (!known_.empty()) add_known_words(here, features);
  return features;
}

void Context::add_known_words(int here, Features& features) const {
  const Known& known = known_[here];
  const Run left = run_before(here);
  const Run right = run_after(here);
  const int kinds = (kinds_[here - 1] * 256) + kinds_[here];
  features.add(kinds, known.ending);
  features.add(kinds, known.starting);
  features.add(kinds, known.crossing);
  features.add(kinds, known.ending, known.starting, known.crossing);
  features.add(kinds, known_[here - 1].starting, known_[here - 1].crossing, known.crossing);
  const int whole_run = known_[left.start].run_after;
  features.add(kinds, known.run_before, known.run_after, whole_run);
  features.add(known.run_before, right.text, known_[here + 1].run_and_mark);
  features.add(left.text, known.run_after, kinds);
  // The word before a mark, which may be an abbreviation.
  features.add(left.text, kinds, known_[left.start].run_before, known.run_and_mark,
               run_before(left.start).shape);
}

}  // namespace phylodep
