#include "text/layout.hpp"

#include <utility>

namespace phylodep {
namespace {

Row append_line(std::string_view id, std::string_view form, std::string_view misc,
                std::string& text) {
  Row row{};
  for (std::size_t field = 0; field < kFields; ++field) {
    row.begins[field] = text.size();
    text += field == kId ? id : field == kForm ? form : field == kMisc ? misc : "_";
    text += field == kMisc ? '\n' : '\t';
  }
  row.begins[kFields] = text.size();
  return row;
}

std::string misc_of(Gap gap, const std::string& more) {
  if (gap != Gap::kNoSpace) return more;
  return is_missing(more) ? "SpaceAfter=No" : "SpaceAfter=No|" + more;
}

}  // namespace

Page lay_out(Tokens tokens) {
  Page page;
  page.starts.assign(tokens.starts.begin(), tokens.starts.end());
  for (std::size_t sentence = 0; sentence + 1 < page.starts.size(); ++sentence) {
    const int start = page.starts[sentence];
    const int end = page.starts[sentence + 1];
    const auto id = [=](int word) { return std::to_string(word - start + 1); };
    const std::size_t begin = page.text.size();
    for (int first = start, last = start; first < end; first = ++last) {
      while (last + 1 < end && tokens.gaps[last] == Gap::kSameToken) ++last;
      const std::string misc = misc_of(tokens.gaps[last], tokens.misc[first]);
      const bool is_multiword = last > first;
      if (is_multiword) {
        append_line(id(first) + "-" + id(last), tokens.multiwords[first], misc, page.text);
      }
      for (int word = first; word <= last; ++word) {
        page.rows.push_back(
            append_line(id(word), tokens.forms[word], is_multiword ? "_" : misc, page.text));
      }
    }
    page.text += '\n';
    page.blocks.push_back({{begin, page.text.size()}, begin});
  }
  page.forms = std::move(tokens.forms);
  return page;
}

}  // namespace phylodep
