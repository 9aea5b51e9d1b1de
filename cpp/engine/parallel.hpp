// A parallel loop on plain threads. OpenMP runtimes from different wheels conflict.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <future>
#include <vector>

namespace phylodep {

// Calls work(item, scratch) for every item. Each thread has a Scratch of its own.
template <typename Scratch, typename Item, typename Work>
void for_each_parallel(const std::vector<Item>& items, int threads, Work work) {
  std::atomic<std::size_t> next = 0;
  const auto drain = [&] {
    Scratch scratch;
    for (std::size_t i = next++; i < items.size(); i = next++) work(items[i], scratch);
  };
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < std::min<std::size_t>(threads, items.size())) {
    helpers.push_back(std::async(std::launch::async, drain));
  }
  drain();
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace phylodep
