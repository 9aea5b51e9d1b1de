// The fields of one line of CoNLL-U.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace phylodep {

enum Field : std::uint8_t {
  kId,
  kForm,
  kLemma,
  kTag,
  kXpos,
  kFeatures,
  kHead,
  kRelation,
  kDeps,
  kMisc,
  kFields
};
using Fields = std::array<std::string_view, kFields>;

// Returns how many fields the line has, and fills them in if that is the right number.
inline std::size_t split_fields(std::string_view line, Fields& fields) {
  // Tabs come too irregularly to branch on, so every position is stored and only a tab's is kept.
  std::array<std::size_t, kFields + 1> ends{};
  std::size_t tabs = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    ends[std::min<std::size_t>(tabs, kFields)] = i;
    tabs += static_cast<std::size_t>(line[i] == '\t');
  }
  if (tabs + 1 != kFields) return tabs + 1;
  ends[tabs] = line.size();
  for (std::size_t field = 0, begin = 0; field < kFields; begin = ends[field++] + 1) {
    fields[field] = line.substr(begin, ends[field] - begin);
  }
  return kFields;
}

inline std::string_view trimmed(std::string_view text) {
  while (!text.empty() && (text.front() == ' ' || text.front() == '\t')) text.remove_prefix(1);
  while (!text.empty() && (text.back() == ' ' || text.back() == '\t')) text.remove_suffix(1);
  return text;
}

// Calls visit(piece) for the text before each separator, and for any after the last.
template <typename Visit>
void for_each_piece(std::string_view text, char separator, Visit visit) {
  while (!text.empty()) {
    const std::size_t end = std::min(text.find(separator), text.size());
    visit(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
}

// Of the line `# key = value`.
inline std::optional<std::string_view> comment_value(std::string_view line, std::string_view key) {
  for (const std::string_view part : {std::string_view("#"), key, std::string_view("=")}) {
    if (!line.starts_with(part)) return std::nullopt;
    line = trimmed(line.substr(part.size()));
  }
  return line;
}

// Of the last such line.
inline std::optional<std::string_view> find_comment(std::string_view lines, std::string_view key) {
  std::optional<std::string_view> found;
  for_each_piece(lines, '\n', [&](std::string_view line) {
    if (const auto value = comment_value(line, key)) found = value;
  });
  return found;
}

// Of the first item `key=value`.
inline std::optional<std::string_view> misc_value(std::string_view misc, std::string_view key) {
  if (misc.size() <= key.size()) return std::nullopt;
  if (misc.front() == '"' && misc.back() == '"') misc = misc.substr(1, misc.size() - 2);
  std::optional<std::string_view> found;
  for_each_piece(misc, '|', [&](std::string_view item) {
    item = trimmed(item);
    if (!found && item.starts_with(key) && item.substr(key.size()).starts_with('=')) {
      found = item.substr(key.size() + 1);
    }
  });
  return found;
}

// These three know only ASCII, which tags, features and relations are written in.
inline char lower_case(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

inline char upper_case(char letter) {
  return letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
}

inline bool equals_ignoring_case(std::string_view first, std::string_view second) {
  return std::ranges::equal(first, second, {}, lower_case, lower_case);
}

inline bool is_missing(std::string_view field) { return field.empty() || field == "_"; }

inline std::optional<int> whole_number(std::string_view text) {
  int number = 0;
  const char* end = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, number);
  if (error != std::errc() || stop != end || number < 0) return std::nullopt;
  return number;
}

inline void append_number(int number, std::string& text) { text += std::to_string(number); }

// The numbers of a multiword token's `3-4`, or of an empty node's `3.1`.
inline std::optional<std::pair<int, int>> number_pair(std::string_view id, char mark) {
  const std::size_t at = id.find(mark);
  if (at == std::string_view::npos) return std::nullopt;
  const std::optional<int> first = whole_number(id.substr(0, at));
  const std::optional<int> second = whole_number(id.substr(at + 1));
  return first && second ? std::optional(std::pair(*first, *second)) : std::nullopt;
}

// Undoes a spreadsheet's quoting of a cell that holds a comma or a quotation mark.
inline std::string unquoted(std::string_view cell) {
  if (cell.size() < 3 || cell.front() != '"' || cell.back() != '"') return std::string(cell);
  const std::string_view inner = cell.substr(1, cell.size() - 2);
  if (inner.find_first_of(",\"") == std::string_view::npos) return std::string(cell);
  std::string plain;
  for (std::size_t i = 0; i < inner.size(); ++i) {
    plain += inner[i];
    if (inner.substr(i, 2) == "\"\"") ++i;
  }
  return plain;
}

// The start of a field, in quotes, for a message. It is cut between characters.
inline std::string shown(std::string_view field) {
  constexpr std::size_t kLongest = 30;
  const auto byte = [&](std::size_t place) { return static_cast<unsigned char>(field[place]); };
  std::size_t end = std::min(field.size(), kLongest);
  while (end > 0 && end < field.size() && (byte(end) & 0xC0U) == 0x80U) --end;
  std::string text = "'";
  // A control character could steer the terminal.
  for (std::size_t place = 0; place < end; ++place) text += byte(place) < ' ' ? '?' : field[place];
  return text + (end < field.size() ? "...'" : "'");
}

}  // namespace phylodep
