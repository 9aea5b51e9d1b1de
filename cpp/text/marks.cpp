#include "text/marks.hpp"

#include <algorithm>
#include <cstdint>

#include "text/hash.hpp"

namespace phylodep {
namespace {

// Three of these make a digest, so one edit in 238,328 goes unseen.
constexpr std::string_view kDigits =
    "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
constexpr int kBase = 62;
constexpr int kDigests = kBase * kBase * kBase;
constexpr std::size_t kDigestLength = 3;

std::uint32_t hash_of(std::string_view text, bool ignores_case) {
  Hash hash;
  for (const char byte : text) {
    hash.add(static_cast<unsigned char>(ignores_case ? lower_case(byte) : byte));
  }
  return hash.state;
}

int digest_of(std::string_view value, Field field) {
  std::uint32_t sum = 0;
  if (field == kFeatures) {
    for_each_piece(value, '|', [&](std::string_view one) { sum += hash_of(trimmed(one), true); });
  } else {
    sum = hash_of(value, field == kTag || field == kRelation);
  }
  return static_cast<int>(sum % kDigests);
}

// Only the values that are not ASCII are sent to be composed, and all in one call.
std::vector<int> digests_of_spellings(const std::vector<std::string>& values, Field field,
                                      const Compose& compose) {
  std::vector<int> digests(values.size());
  std::vector<std::size_t> sent;
  std::string lines;
  for (std::size_t value = 0; value < values.size(); ++value) {
    if (std::ranges::all_of(values[value], [](unsigned char byte) { return byte < 0x80U; })) {
      digests[value] = digest_of(values[value], field);
    } else {
      sent.push_back(value);
      (lines += values[value]) += '\n';
    }
  }
  auto next = sent.begin();
  for_each_piece(sent.empty() ? lines : compose(lines), '\n', [&](std::string_view line) {
    if (next != sent.end()) digests[*next++] = digest_of(line, field);
  });
  return digests;
}

void append_digest(int digest, std::string& text) {
  text += kDigits[digest / (kBase * kBase)];
  text += kDigits[digest / kBase % kBase];
  text += kDigits[digest % kBase];
}

std::optional<int> read_digest(std::string_view text) {
  if (text.size() != kDigestLength) return std::nullopt;
  int digest = 0;
  for (const char digit : text) {
    const std::size_t value = kDigits.find(digit);
    if (value == std::string_view::npos) return std::nullopt;
    digest = (digest * kBase) + static_cast<int>(value);
  }
  return digest;
}

}  // namespace

std::vector<int> digests_of(const Column& column, Field field, const Compose& compose) {
  std::vector<int> by_value;
  if (field == kForm || field == kLemma) {
    by_value = digests_of_spellings(column.values, field, compose);
  } else {
    for (const std::string& value : column.values) by_value.push_back(digest_of(value, field));
  }
  std::vector<int> digests(column.indices.size());
  std::ranges::transform(column.indices, digests.begin(), [&](int one) { return by_value[one]; });
  return digests;
}

int digest_of_sentence(std::span<const int> forms) {
  Hash hash;
  for (const int form : forms) hash.add(form);
  return static_cast<int>(hash.state % kDigests);
}

void append_mark(const Mark& mark, std::string& text) {
  append_digest(mark.origin, text);
  append_number(mark.id, text += '.');
  append_digest(mark.form, text += '.');
  for (const Field field : kGuessable) {
    text += '.';
    if (mark.has(field))
      (field == kHead ? append_number : append_digest)(mark.guesses[field], text);
  }
}

// Parts after the last are left for later releases.
std::optional<Mark> read_mark(std::string_view text) {
  const auto next_part = [&] {
    const std::string_view part = text.substr(0, text.find('.'));
    text.remove_prefix(std::min(part.size() + 1, text.size()));
    return part;
  };
  if (std::ranges::count(text, '.') < 2 + std::ssize(kGuessable)) return std::nullopt;
  const std::optional<int> origin = read_digest(next_part());
  const std::optional<int> id = whole_number(next_part());
  const std::optional<int> form = read_digest(next_part());
  if (!origin || !id || !form || *id > kDigests) return std::nullopt;
  Mark mark;
  mark.origin = *origin;
  mark.id = *id;
  mark.form = *form;
  for (const Field field : kGuessable) {
    const std::string_view part = next_part();
    const std::optional<int> guess = field == kHead ? whole_number(part) : read_digest(part);
    if (!guess && !part.empty()) return std::nullopt;
    mark.guesses[field] = guess.value_or(kNotGuessed);
  }
  return mark;
}

}  // namespace phylodep
