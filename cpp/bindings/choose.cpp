#include <pybind11/stl.h>

#include <memory>

#include "bindings/arrays.hpp"
#include "choose/bundles.hpp"
#include "choose/lemmas.hpp"

namespace phylodep {
namespace {

// The features' scores are the last columns, so that they need no copy.
py::tuple bundles_of(const Array<float>& score_array, const Array<int>& attribute_array,
                     const Array<bool>& fit_array, const Array<int>& tag_array) {
  const std::span<const int> attributes = vector_of(attribute_array, "attributes");
  const int features = static_cast<int>(attributes.size());
  require_shape(score_array, "scores", {kAnySize, kAnySize});
  require_shape(fit_array, "fits", {kAnySize, features});
  const int words = static_cast<int>(score_array.shape(0));
  const py::ssize_t columns = score_array.shape(1);
  require(columns >= features, "scores must have a column for each feature");
  const ConstView scores{score_array.data() + columns - features, words, features, columns};
  const View<const bool> fits{fit_array.data(), 0, features, features};
  const std::span<const int> tags = indices_of(tag_array, "tags", fit_array.shape(0), words);
  const Bundles bundles = without_gil([&] { return best_bundles(scores, attributes, fits, tags); });
  return py::make_tuple(bundles.features, to_array(bundles.of_word));
}

std::unique_ptr<LemmaChoices> make_choices(const std::vector<WordEdit>& beginnings,
                                           const std::vector<WordEdit>& ends, int cases,
                                           const std::vector<std::string>& known_lemmas) {
  for (const auto* side : {&beginnings, &ends}) {
    require(!side->empty() && side->front() == WordEdit(), "the first edit must change nothing");
  }
  require(cases > 0 && cases < UINT8_MAX, "cases is out of range");
  return std::make_unique<LemmaChoices>(beginnings, ends, cases, known_lemmas);
}

py::tuple fitting(const LemmaChoices& choices, const std::vector<std::string>& forms) {
  std::vector<int> starts{0};
  std::vector<int> items;
  for (const std::string& form : forms) {
    for (const ChoiceGroup group : {kBeginning, kEnd, kCase}) {
      choices.add_fitting(group, form, items);
      starts.push_back(static_cast<int>(items.size()));
    }
  }
  return py::make_tuple(to_array(starts), to_array(items));
}

auto best_choices(const LemmaChoices& choices, const std::vector<std::string>& forms,
                  const Array<float>& word_array, const Array<float>& vector_array) {
  const ConstView words = matrix_of(word_array, "words", std::ssize(forms));
  const ConstView vectors = matrix_of(vector_array, "vectors", choices.size(), words.columns);
  std::vector<std::array<int, kChoiceGroups>> best(forms.size());
  without_gil([&] {
    for (int i = 0; i < words.rows; ++i) best[i] = choices.best(forms[i], words[i], vectors);
  });
  return best;
}

}  // namespace

void bind_choose(py::module_& module) {
  module.def("best_bundles", bundles_of);
  py::classh<LemmaChoices>(module, "LemmaChoices")
      .def(py::init(&make_choices))
      .def("fitting", fitting)
      .def("best", best_choices);
}

}  // namespace phylodep
