#include "text/document.hpp"

namespace phylodep {

std::string Document::with_trees(std::span<const int> new_heads, std::span<const int> new_relations,
                                 std::span<const std::string> names) const {
  constexpr std::size_t kUsualArc = 12;
  std::string out;
  out.reserve(text.size() + (kUsualArc * arcs.size()));
  std::size_t copied = 0;
  for (std::size_t word = 0; word < arcs.size(); ++word) {
    out.append(text, copied, arcs[word].begin - copied);
    out += std::to_string(new_heads[word]);
    out += '\t';
    out += names[new_relations[word]];
    copied = arcs[word].end;
  }
  out.append(text, copied);
  return out;
}

}  // namespace phylodep
