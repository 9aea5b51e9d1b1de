// Writes predictions into a document's text, and leaves every other byte as it was.
#include <utility>

#include "text/document.hpp"

namespace phylodep {
namespace {

// A copy of a text with some of its ranges replaced, from first to last.
class Splice {
 public:
  Splice(std::string_view text, std::size_t words) : text_(text) {
    constexpr std::size_t kUsualGrowth = 12;
    out_.reserve(text.size() + (kUsualGrowth * words));
  }

  // Returns the copy, for the replacement to be appended to.
  std::string& replace(Extent extent) {
    out_.append(text_, copied_, extent.begin - copied_);
    copied_ = extent.end;
    return out_;
  }

  std::string finish() { return std::move(out_.append(text_, copied_)); }

 private:
  std::string_view text_;
  std::string out_;
  std::size_t copied_ = 0;
};

std::string tagged_comment(std::span<const int> words, int first, int length) {
  std::string comment = "# phylodep_tagged =";
  if (std::ssize(words) == length) return comment + " all\n";
  for (const int word : words) (comment += ' ') += std::to_string(word - first + 1);
  return comment + '\n';
}

}  // namespace

std::string Document::with_trees(std::span<const int> new_heads,
                                 const Column& new_relations) const {
  Splice splice(text, slots.size());
  for (std::size_t word = 0; word < slots.size(); ++word) {
    std::string& out = splice.replace(slots[word].arc);
    out += std::to_string(new_heads[word]);
    out += '\t';
    out += new_relations[word];
  }
  return splice.finish();
}

std::string Document::with_tags(const Column& new_tags, const Column& new_bundles,
                                bool retag) const {
  Splice splice(text, slots.size());
  std::vector<int> words;
  for (std::size_t sentence = 0; sentence < comments.size(); ++sentence) {
    const int first = starts[sentence];
    words.clear();
    for (int word = first; word < starts[sentence + 1]; ++word) {
      if (retag || tags[word] == "_") words.push_back(word);
    }
    if (words.empty()) continue;

    const std::string comment = tagged_comment(words, first, starts[sentence + 1] - first);
    const auto [begin, end] = comments[sentence];
    if (std::string_view(text).substr(begin, end - begin).find(comment) == std::string_view::npos) {
      splice.replace({end, end}) += comment;
    }
    for (const int word : words) {
      splice.replace(slots[word].tag) += new_tags[word];
      if (retag || bundles[word] == "_") splice.replace(slots[word].features) += new_bundles[word];
    }
  }
  return splice.finish();
}

}  // namespace phylodep
