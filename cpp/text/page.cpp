#include "text/page.hpp"

namespace phylodep {

std::string Page::value_of(std::string_view cell, Field field) const {
  if (cell.empty()) return "_";
  // A word may be written in quotes, so there they are undone only on evidence of a spreadsheet.
  const bool may_have_own_quotes = field == kForm || field == kLemma;
  const bool is_plainly_quoted = cell == R"(",")" || cell == R"("""")";
  if (may_have_own_quotes && !is_from_spreadsheet && !is_plainly_quoted) return std::string(cell);
  return unquoted(cell);
}

Column Page::column(Field field) const {
  if (field == kForm) return forms;
  if (field == kRelation) return relations;
  return make_column(
      rows.size(), [&](int word) { return cell(word, field); },
      [&](std::string_view written) { return value_of(written, field); });
}

Column Page::misc_column(std::string_view key) const {
  return make_column(
      rows.size(), [&](int word) { return misc_value(cell(word, kMisc), key).value_or(""); },
      [](std::string_view value) { return value.empty() ? "_" : value; });
}

}  // namespace phylodep
