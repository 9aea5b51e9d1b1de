#include <pybind11/native_enum.h>
#include <pybind11/stl.h>

#include <cmath>
#include <limits>
#include <memory>
#include <optional>

#include "bindings/arrays.hpp"
#include "score/edge_loss.hpp"
#include "score/edge_scorer.hpp"
#include "score/hinge.hpp"

namespace phylodep {
namespace {

// One sentence's scores, indexed [dependent, head, label], with its gold tree.
template <typename T>
struct ScoredSentence {
  ScoredSentence(const Array<T>& array, const Array<int>& head_array, const Array<int>& label_array)
      : scores(array.data()), heads(vector_of(head_array, "heads")) {
    require_shape(array, "scores", {words() + 1, words() + 1, kAnySize});
    label_count = static_cast<int>(array.shape(2));
    labels = indices_of(label_array, "labels", label_count, words());
    require_heads(heads);
    require(std::all_of(scores, scores + array.size(),
                        [](T score) { return score < std::numeric_limits<T>::infinity(); }),
            "scores must not be NaN or infinitely high");
    for (int word = 1; word <= words(); ++word) {
      require(std::isfinite(of_word(scores, word)[gold(word).head][gold(word).label]),
              "the gold arcs' scores must be finite");
    }
  }

  int words() const { return static_cast<int>(heads.size()); }
  GoldArc gold(int word) const { return {word, heads[word - 1], labels[word - 1]}; }

  // A word's part of an array shaped like the scores.
  template <typename Number>
  View<Number> of_word(Number* all, int word) const {
    const std::ptrdiff_t positions = words() + 1;
    return {all + (word * positions * label_count), words() + 1, label_count, label_count};
  }

  const T* scores;
  std::span<const int> heads;
  std::span<const int> labels;
  int label_count = 0;
};

template <typename T>
py::tuple margins(const Array<T>& scores, const Array<int>& heads, const Array<int>& labels) {
  const ScoredSentence<T> sentence(scores, heads, labels);
  constexpr T kNoRival = std::numeric_limits<T>::infinity();
  Array<T> over_heads = filled({sentence.words(), sentence.words() + 1}, kNoRival);
  Array<T> over_labels = filled({sentence.words(), sentence.label_count}, kNoRival);
  auto by_head = over_heads.template mutable_unchecked<2>();
  auto by_label = over_labels.template mutable_unchecked<2>();
  without_gil([&] {
    for (int word = 1; word <= sentence.words(); ++word) {
      const GoldArc gold = sentence.gold(word);
      for_each_margin(
          sentence.of_word(sentence.scores, word), gold, [&](int head, int label, T by) {
            (head == gold.head ? by_label(word - 1, label) : by_head(word - 1, head)) = by;
          });
    }
  });
  return py::make_tuple(over_heads, over_labels);
}

template <typename T>
py::tuple hinge_loss(const Array<T>& scores, const Array<int>& heads, const Array<int>& labels) {
  const ScoredSentence<T> sentence(scores, heads, labels);
  Array<T> gradient = filled<T>({scores.shape(), scores.shape() + scores.ndim()}, 0);
  double loss = 0;
  without_gil([&, out = gradient.mutable_data()] {
    for (int word = 1; word <= sentence.words(); ++word) {
      loss += squared_hinge(sentence.of_word(sentence.scores, word), sentence.gold(word),
                            sentence.of_word(out, word));
    }
  });
  return py::make_tuple(loss, gradient);
}

std::shared_ptr<EdgeScorer> make_scorer(const Array<float>& root, const Array<float>& offset_array,
                                        const Array<float>& label_array, const Array<float>& bias,
                                        const std::optional<Array<float>>& screen_array,
                                        Precision precision) {
  const ConstView offsets = matrix_of(offset_array, "offsets");
  require(offsets.rows % 2 == 1, "offsets must have an odd number of rows");
  const ConstView labels = matrix_of(label_array, "label_weights", offsets.columns);
  require(labels.columns >= 2, "there must be a label for the root and one for other words");
  const ScorerWeights weights{
      .root = vector_of(root, "root", offsets.columns),
      .offsets = offsets,
      .labels = labels,
      .label_bias = vector_of(bias, "label_bias", labels.columns),
      .screen = screen_array ? vector_of(*screen_array, "screen", offsets.columns)
                             : std::span<const float>(),
  };
  return std::make_shared<EdgeScorer>(weights, precision);
}

SentenceVectors rows_of(const Matrix& heads, const Matrix& dependents, int first, int count) {
  return {heads.view().slice(first, count), dependents.view().slice(first, count)};
}

Array<float> arc_scores(const EdgeScorer& scorer, const Array<float>& head_array,
                        const Array<float>& dependent_array) {
  const Matrix heads(matrix_of(head_array, "as_heads", kAnySize, scorer.width()));
  const Matrix dependents(
      matrix_of(dependent_array, "as_dependents", heads.rows(), scorer.width()));
  Pairs pairs;
  Matrix arcs;
  without_gil([&] { scorer.score_arcs(rows_of(heads, dependents, 0, heads.rows()), pairs, arcs); });
  return to_array(arcs);
}

py::tuple edge_loss(const EdgeScorer& scorer, Loss kind, const Array<int>& start_array,
                    const Array<float>& head_vectors, const Array<float>& dependent_vectors,
                    const Array<int>& head_array, const Array<int>& label_array) {
  const Matrix as_heads(matrix_of(head_vectors, "as_heads", kAnySize, scorer.width()));
  const int words = as_heads.rows();
  const Matrix as_dependents(matrix_of(dependent_vectors, "as_dependents", words, scorer.width()));
  const auto starts = starts_of(start_array, "starts", words);
  const PartialArcs gold(head_array, label_array, starts, scorer.labels());

  EdgeLoss loss(scorer, kind, words);
  without_gil([&] {
    for (std::size_t i = 0; i + 1 < starts.size(); ++i) {
      const int count = starts[i + 1] - starts[i];
      loss.add_sentence(rows_of(as_heads, as_dependents, starts[i], count),
                        gold.heads.subspan(starts[i], count),
                        gold.labels.subspan(starts[i], count));
    }
  });
  const EdgeGradients& of = loss.gradients();
  py::list gradients;
  for (const Matrix* one :
       {&of.heads, &of.dependents, &of.root, &of.offsets, &of.label_weights, &of.label_bias}) {
    gradients.append(to_array(*one));
  }
  if (scorer.has_screen()) gradients.append(to_array(of.screen));
  return py::make_tuple(loss.value(), gradients);
}

template <typename T>
void bind_hinge(py::module_& module) {
  module.def("margins", margins<T>, py::arg("scores"), py::arg("heads"), py::arg("labels"));
  module.def("hinge_loss", hinge_loss<T>, py::arg("scores"), py::arg("heads"), py::arg("labels"));
}

}  // namespace

void bind_score(py::module_& module) {
  bind_hinge<float>(module);
  bind_hinge<double>(module);
  py::native_enum<Loss>(module, "Loss", "enum.Enum")
      .value("squared_hinge", Loss::kSquaredHinge)
      .value("softmax", Loss::kSoftmax)
      .finalize();
  py::classh<EdgeScorer>(module, "EdgeScorer")
      .def(py::init(&make_scorer), py::arg("root"), py::arg("offsets"), py::arg("label_weights"),
           py::arg("label_bias"), py::arg("screen") = py::none(), py::kw_only(),
           py::arg("precision") = Precision::kFloat32)
      .def("arc_scores", arc_scores, py::arg("as_heads"), py::arg("as_dependents"))
      .def("loss", edge_loss, py::arg("kind"), py::arg("starts"), py::arg("as_heads"),
           py::arg("as_dependents"), py::arg("heads"), py::arg("labels"));
}

}  // namespace phylodep
