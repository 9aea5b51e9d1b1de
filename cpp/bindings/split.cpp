#include <pybind11/stl.h>

#include <array>
#include <bit>
#include <memory>

#include "bindings/arrays.hpp"
#include "split/model.hpp"

namespace phylodep {
namespace {

constexpr int kCodes = 0x110000;

// Codes, kinds and gaps.
using CharacterArrays = std::array<Array<int>, 3>;

Characters characters_of(const CharacterArrays& arrays) {
  const std::span<const int> codes = indices_of(arrays[0], "codes", kCodes);
  return {codes, indices_of(arrays[1], "kinds", kCharacterKinds, std::ssize(codes)),
          vector_of(arrays[2], "gaps", std::ssize(codes))};
}

std::span<const Scores> scores_of(const Array<float>& array, const std::string& name) {
  require_shape(array, name, {kAnySize, kBoundaries});
  const auto* rows = reinterpret_cast<const Scores*>(array.data());  // NOLINT(*-cast)
  return {rows, static_cast<std::size_t>(array.shape(0))};
}

std::span<Scores> rows_of(Array<float>& array) {
  auto* rows = reinterpret_cast<Scores*>(array.mutable_data());  // NOLINT(*-cast)
  return {rows, static_cast<std::size_t>(array.shape(0))};
}

Array<float> copy_of(std::span<const Scores> scores) {
  Array<float> copy({std::ssize(scores), py::ssize_t{kBoundaries}});
  std::ranges::copy(scores, rows_of(copy).begin());
  return copy;
}

std::span<const Scores> table_of(const Array<float>& array) {
  const std::span<const Scores> table = scores_of(array, "table");
  require(table.size() > 1 && std::has_single_bit(table.size()),
          "the table must have a power of two of rows");
  return table;
}

std::unique_ptr<Lexicon> make_lexicon(const Array<int>& code_array, const Array<int>& start_array,
                                      const Array<int>& counts, const Array<bool>& are_names) {
  const std::span<const int> codes = indices_of(code_array, "codes", kCodes);
  const std::span<const int> starts = starts_of(start_array, "starts", std::ssize(codes));
  const py::ssize_t words = std::ssize(starts) - 1;
  return std::make_unique<Lexicon>(codes, starts, vector_of(counts, "counts", words),
                                   vector_of(are_names, "are_names", words));
}

Array<float> boundary_scores(const Array<float>& table_array, const CharacterArrays& arrays,
                             const Lexicon* lexicon, const Array<int>& most_array) {
  const std::span<const Scores> table = table_of(table_array);
  const Characters text = characters_of(arrays);
  const std::span<const int> most = vector_of(most_array, "most", text.size());
  Array<float> scores({text.size(), int{kBoundaries}});
  const std::span<Scores> rows = rows_of(scores);
  without_gil([&] { score_places(table, Context(text, lexicon), most, rows); });
  return scores;
}

Array<int> best_within(const Array<float>& score_array, const Array<int>& least,
                       const Array<int>& most) {
  const std::span<const Scores> scores = scores_of(score_array, "scores");
  const py::ssize_t size = std::ssize(scores);
  Array<int> boundaries(size);
  best_boundaries(scores, indices_of(least, "least", kBoundaries, size),
                  indices_of(most, "most", kBoundaries, size), contents(boundaries));
  return boundaries;
}

Array<float> probabilities(const Array<float>& scores) {
  Array<float> result = copy_of(scores_of(scores, "scores"));
  to_probabilities(rows_of(result));
  return result;
}

// Each step takes one sentence, in the given order, at its own rate.
Array<float> trained(const Array<float>& table, const CharacterArrays& arrays,
                     const Lexicon* lexicon, const Array<int>& gold_array,
                     const Array<int>& order_array, const Array<float>& rate_array, float dropout) {
  require(dropout >= 0 && dropout < 1, "dropout is out of range");
  const Characters text = characters_of(arrays);
  const std::span<const int> gold = indices_of(gold_array, "gold", kBoundaries, text.size());
  std::vector<int> starts{0};
  for (int place = 0; place < text.size(); ++place) {
    if (gold[place] == kSentenceEnd) starts.push_back(place + 1);
  }
  const std::span<const int> order = indices_of(order_array, "order", std::ssize(starts) - 1);
  const std::span<const float> rates = vector_of(rate_array, "rates", std::ssize(order));
  std::vector<Step> steps(order.size());
  std::ranges::transform(order, rates, steps.begin(), [&](int sentence, float rate) {
    return Step{starts[sentence], starts[sentence + 1], rate};
  });
  Array<float> result = copy_of(table_of(table));
  const std::span<Scores> rows = rows_of(result);
  without_gil([&] {
    train_table(rows, Context(text, lexicon, gold), gold, steps, lexicon != nullptr, dropout);
  });
  return result;
}

}  // namespace

void bind_split(py::module_& module) {
  module.attr("REACH") = kReach;
  module.attr("LONGEST_ENTRY") = kLongestEntry;
  // Plain numbers, as numpy takes several times longer to compare an array with an enum.
  py::dict kinds;
  kinds["LOWER"] = int{kLower};
  kinds["UPPER"] = int{kUpper};
  kinds["UNCASED"] = int{kUncased};
  kinds["UNSPACED"] = int{kUnspaced};
  kinds["MARK"] = int{kCombining};
  kinds["DIGIT"] = int{kDigit};
  kinds["STOP"] = int{kStop};
  kinds["OPENING"] = int{kOpening};
  kinds["CLOSING"] = int{kClosing};
  kinds["DASH"] = int{kDash};
  kinds["PUNCTUATION"] = int{kPunctuation};
  kinds["SYMBOL"] = int{kSymbol};
  kinds["SPACE"] = int{kWhiteSpace};
  kinds["COUNT"] = int{kCharacterKinds};
  module.attr("CharacterKind") = py::module_::import("types").attr("SimpleNamespace")(**kinds);
  module.attr("INSIDE") = int{kInside};
  module.attr("WORD") = int{kWordEnd};
  module.attr("TOKEN") = int{kTokenEnd};
  module.attr("SENTENCE") = int{kSentenceEnd};
  py::class_<Lexicon>(module, "Lexicon").def(py::init(&make_lexicon));
  module.def("boundary_scores", boundary_scores);
  module.def("best_boundaries", best_within);
  module.def("boundary_probabilities", probabilities);
  module.def("trained_boundaries", trained);
}

}  // namespace phylodep
