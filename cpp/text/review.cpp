#include "text/review.hpp"

#include <algorithm>
#include <optional>

#include "text/edits.hpp"
#include "text/fingerprint.hpp"

namespace phylodep {
namespace {

// The fields that the comment `# phylodep_checked` vouches for.
FieldSet vouched_for(std::string_view comments) {
  FieldSet fields;
  std::string words(find_comment(comments, kCheckedKey).value_or(""));
  std::ranges::replace(words, ',', ' ');
  for_each_piece(words, ' ', [&](std::string_view word) {
    if (equals_ignoring_case(word, "yes")) fields.set();
    if (equals_ignoring_case(word, "arcs")) fields |= kArcFields;
    if (equals_ignoring_case(word, "tags")) fields |= kTagFields;
    if (equals_ignoring_case(word, "lemmas")) fields |= kLemmaFields;
  });
  return fields;
}

Verdict verdict_of(Findings findings, FieldSet left) {
  if (left.none()) return Verdict::kChecked;
  if (findings.is_read) {
    return (left & kArcFields).none() ? Verdict::kArcsChecked : Verdict::kPartlyChecked;
  }
  if (findings.is_unclear) return Verdict::kUnclear;
  return findings.is_changed ? Verdict::kTouched : Verdict::kUnedited;
}

}  // namespace

bool has_marks(const Page& page) {
  const auto has = [&](std::string_view key) { return page.text.find(key) != std::string::npos; };
  return has(kMarkKey) || has(kFingerprintKey);
}

Review review(const Page& page, const Compose& compose, std::span<const std::string> labels) {
  Review result{std::vector<FieldSet>(page.rows.size()),
                std::vector(page.blocks.size(), Verdict::kNeverParsed)};
  std::optional<Edits> edits;
  if (page.text.find(kMarkKey) != std::string::npos) edits.emplace(page, compose);

  for (int sentence = 0; sentence < page.sentences(); ++sentence) {
    const int first = page.starts[sentence];
    const auto guesses =
        std::span(result.guesses).subspan(first, page.starts[sentence + 1] - first);
    const std::string_view comments = page[page.blocks[sentence].comments()];
    std::optional<Findings> findings = edits ? edits->judge(sentence, guesses) : std::nullopt;
    if (const auto fingerprint = find_comment(comments, kFingerprintKey);
        fingerprint && !findings) {
      findings = judge_by_fingerprint(page, sentence, *fingerprint, labels, guesses);
    }
    if (!findings) continue;

    const FieldSet vouched = vouched_for(comments);
    findings->is_read |= vouched.any();
    FieldSet left;
    for (FieldSet& of_word : guesses) left |= of_word &= ~vouched;
    result.verdicts[sentence] = verdict_of(*findings, left);
  }
  return result;
}

}  // namespace phylodep
