// Eisner (1996), over the words alone (numbered from 0 here), with the root attached last. For
// start < end, and with splits k between them:
//
//   inside             = max right[start, k] + left[k + 1, end]
//   arc[start, end]    = inside + score of start heading end, and arc[end, start] likewise
//   left[start, end]   = max left[start, k] + arc[end, k]       `end` heads the whole span
//   right[start, end]  = max arc[start, k] + right[k, end]      `start` heads the whole span
//
// `left` and `right` are kept symmetric, so every maximum runs along two contiguous rows.
#include <vector>

#include "decode/decode.hpp"
#include "simd/dispatch.hpp"

namespace phylodep {
namespace {

// Splits are found again for the few spans of the best tree, which costs less than storing them
// all.
template <typename Score>
int best_split(int first, int last, Score score) {
  int best = first;
  for (int split = first + 1; split <= last; ++split) {
    if (score(split) > score(best)) best = split;
  }
  return best;
}

// The words from `head` to `edge`, on either side of it, all of which descend from `head`.
struct Span {
  int head;
  int edge;
};

}  // namespace

void eisner(ConstView scores, std::span<int> heads) {
  const int words = scores.rows - 1;
  if (words == 0) return;

  Matrix storage(3 * words, words + kPanel);
  const auto arc = storage.view().slice(0, words);
  const auto left = storage.view().slice(words, words);
  const auto right = storage.view().slice(2 * words, words);
  for (int dependent = 0; dependent < words; ++dependent) {
    for (int head = 0; head < words; ++head) arc[head][dependent] = scores[dependent + 1][head + 1];
  }
  kernels().fill_charts({words, arc.stride, arc.data, left.data, right.data});

  const int last = words - 1;
  const int top =
      best_split(0, last, [&](int k) { return scores[k + 1][0] + left[0][k] + right[last][k]; });
  heads[top] = 0;

  std::vector<Span> pending{{top, 0}, {top, last}};
  while (!pending.empty()) {
    const int head = pending.back().head;
    const int edge = pending.back().edge;
    pending.pop_back();
    if (head == edge) continue;

    const int dependent =
        edge < head
            ? best_split(
                  edge, head - 1, [&](int k) { return left[edge][k] + arc[head][k]; })
            : best_split(head + 1, edge, [&](int k) { return arc[head][k] + right[edge][k]; });
    heads[dependent] = head + 1;

    const int start = std::min(head, dependent);
    const int end = std::max(head, dependent);
    const int split =
        best_split(start, end - 1, [&](int k) { return right[start][k] + left[end][k + 1]; });
    pending.insert(pending.end(), {{dependent, edge}, {start, split}, {end, split + 1}});
  }
}

}  // namespace phylodep
