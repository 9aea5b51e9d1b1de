#include <pybind11/stl.h>

#include <array>
#include <memory>
#include <optional>
#include <utility>
#include <variant>

#include "bindings/arrays.hpp"
#include "engine/parser.hpp"

namespace phylodep {
namespace {

constexpr int kWidestInput = 65536;

// Input weights, recurrent weights and bias, for the forward direction and then the backward one.
using BiLstmArrays = std::array<std::array<Array<float>, 3>, 2>;

// The sentences' starts, and the fields of each input's evidence.
using WordArrays = std::pair<Array<int>, std::vector<std::vector<py::object>>>;

BiLstm bilstm_of(const BiLstmArrays& arrays, int inputs, Precision precision) {
  const ConstView recurrent = matrix_of(arrays[0][1], "recurrent weights");
  const int width = recurrent.rows;
  const int gates = recurrent.columns == 3 * width ? recurrent.columns : 4 * width;
  const auto direction = [&](const std::array<Array<float>, 3>& parts) {
    return LstmWeights{.input = matrix_of(parts[0], "input weights", inputs, gates),
                       .recurrent = matrix_of(parts[1], "recurrent weights", width, gates),
                       .bias = vector_of(parts[2], "gate bias", gates)};
  };
  return {Lstm(direction(arrays[0]), precision), Lstm(direction(arrays[1]), precision)};
}

using Kind = InputLayer::Kind;

std::unique_ptr<InputLayer> table_layer(Kind kind, const Array<float>& array) {
  const ConstView table = matrix_of(array, "table");
  return std::make_unique<InputLayer>(InputLayer{kind, table.columns, Matrix(table), {}});
}

std::unique_ptr<InputLayer> sequence_layer(const Array<float>& table, const BiLstmArrays& reader,
                                           Precision precision) {
  auto layer = table_layer(Kind::kSequence, table);
  layer->width = layer->reader.emplace(bilstm_of(reader, layer->width, precision)).outputs();
  return layer;
}

std::unique_ptr<InputLayer> dense_layer(int width) {
  require(width > 0 && width <= kWidestInput, "width is out of range");
  return std::make_unique<InputLayer>(InputLayer{Kind::kDense, width, {}, {}});
}

// Takes the layers over, so Python cannot use them again.
std::shared_ptr<Encoder> make_encoder(const py::sequence& inputs,
                                      const std::vector<std::vector<BiLstmArrays>>& stacks,
                                      const std::vector<Array<float>>& projections,
                                      Precision precision) {
  require(!inputs.empty(), "there must be an input");
  require(!projections.empty() && (stacks.size() == 1 || stacks.size() == projections.size()),
          "there must be one stack in all, or one for each projection");
  auto encoder = std::make_shared<Encoder>();
  for (const py::handle input : inputs) {
    if (!py::isinstance<InputLayer>(input)) throw py::type_error("inputs must be InputLayers");
    encoder->inputs.push_back(std::move(*input.cast<std::unique_ptr<InputLayer>>()));
  }
  for (std::size_t p = 0; p < projections.size(); ++p) {
    if (p < stacks.size()) {
      encoder->stacks.emplace_back();
      for (const BiLstmArrays& layer : stacks[p]) {
        encoder->stacks.back().push_back(bilstm_of(layer, encoder->state_width(), precision));
      }
    }
    const ConstView weights = matrix_of(projections[p], "projection", encoder->state_width());
    encoder->projections.emplace_back(weights, precision);
  }
  return encoder;
}

// Checks evidence against an encoder's inputs, and keeps its arrays alive.
class CheckedWords {
 public:
  CheckedWords(const WordArrays& arrays, const Encoder& encoder) {
    const auto& [starts, evidence] = arrays;
    require(evidence.size() == encoder.inputs.size(), "there must be evidence for each input");
    const std::span<const int> bounds = vector_of(starts, "starts");
    words.starts = starts_of(starts, "starts", bounds.empty() ? 0 : bounds.back());
    for (std::size_t i = 0; i < evidence.size(); ++i) add(evidence[i], encoder.inputs[i]);
  }

  Words words;

 private:
  template <typename T>
  Array<T> held(const py::object& value) {
    const auto array = Array<T>::ensure(value);
    if (!array) throw py::type_error("evidence must be arrays of int32 or float32");
    held_.push_back(array);
    return array;
  }

  void add(const std::vector<py::object>& fields, const InputLayer& input) {
    const std::size_t expected = input.kind == Kind::kIndex   ? 1
                                 : input.kind == Kind::kDense ? 2
                                                              : 3;
    require(fields.size() == expected, "the evidence is of another kind than its input");
    Evidence& evidence = words.evidence.emplace_back();
    int values = input.table.rows();
    if (input.kind == Kind::kDense) {
      const Array<float> vectors = held<float>(fields[1]);
      require_shape(vectors, "vectors", {kAnySize, input.width});
      values = static_cast<int>(vectors.shape(0));
      evidence.vectors = {vectors.data(), values, input.width, input.width};
    } else if (input.kind != Kind::kIndex) {
      const std::span<const int> items = indices_of(held<int>(fields[2]), "items", values);
      evidence.lists = {starts_of(held<int>(fields[1]), "starts of lists", std::ssize(items)),
                        items};
      values = evidence.lists.size();
    }
    evidence.of_word = indices_of(held<int>(fields[0]), "values of words", values, words.count());
  }

  std::vector<py::object> held_;
};

// The vectors of each projection and, if asked, the states below the last one.
std::vector<Array<float>> encode(const Encoder& encoder, const WordArrays& arrays, int threads,
                                 bool with_states) {
  require(threads >= 1, "threads must be at least 1");
  const CheckedWords checked(arrays, encoder);
  const Words& words = checked.words;
  std::vector<Array<float>> results;
  std::vector<float*> targets;
  for (std::size_t i = 0; i < encoder.projections.size() + (with_states ? 1 : 0); ++i) {
    const bool is_projection = i < encoder.projections.size();
    const int width = is_projection ? encoder.projections[i].outputs() : encoder.state_width();
    targets.push_back(results.emplace_back(Array<float>({words.count(), width})).mutable_data());
  }
  const auto keep = [&](int sentence, std::span<const ConstView> outputs, std::monostate) {
    for (std::size_t i = 0; i < targets.size(); ++i) {
      float* target = targets[i] + (std::ptrdiff_t{words.starts[sentence]} * outputs[i].columns);
      for (int row = 0; row < outputs[i].rows; ++row) {
        target = std::copy_n(outputs[i][row], outputs[i].columns, target);
      }
    }
  };
  without_gil([&] { encoder.for_each_sentence<std::monostate>(words, threads, keep); });
  return results;
}

std::unique_ptr<Parser> make_parser(std::shared_ptr<const Encoder> encoder,
                                    std::shared_ptr<const EdgeScorer> scorer, Decoder decoder,
                                    const Array<float>& subtype_array,
                                    const Array<int>& relation_array, const Array<int>& label_array,
                                    std::shared_ptr<const Grammar> grammar) {
  require(encoder->projections.size() == 2 &&
              encoder->projections[0].outputs() == scorer->width() &&
              encoder->projections[1].outputs() == scorer->width(),
          "the encoder must give the scorer two vectors of its width");
  const ConstView weights = matrix_of(subtype_array, "subtypes", kAnySize, scorer->width() + 1);
  require(!grammar || (grammar->labels() == scorer->labels() &&
                       std::ssize(grammar->is_outer) >= std::max(weights.rows, scorer->labels())),
          "the grammar must have the scorer's labels and relations");
  const auto relations = indices_of(relation_array, "relations", weights.rows);
  const auto labels = indices_of(label_array, "labels", scorer->labels(), std::ssize(relations));

  // A relation's row holds its weights and then its bias.
  Matrix chosen(weights.columns, static_cast<int>(relations.size()));
  std::vector<std::vector<int>> columns(scorer->labels());
  for (int column = 0; column < chosen.columns(); ++column) {
    for (int row = 0; row < chosen.rows(); ++row)
      chosen[row][column] = weights[relations[column]][row];
    columns[labels[column]].push_back(column);
  }
  Subtypes subtypes{.scorer = Linear(chosen.view().slice(0, scorer->width()), Precision::kFloat32,
                                     std::span(chosen[scorer->width()], relations.size())),
                    .relations = {relations.begin(), relations.end()},
                    .columns = std::move(columns)};
  return std::make_unique<Parser>(std::move(encoder), std::move(scorer), std::move(subtypes),
                                  decoder, std::move(grammar));
}

py::tuple parse(const Parser& parser, const WordArrays& arrays, int threads,
                const std::optional<std::array<Array<int>, 2>>& given,
                const std::optional<Array<int>>& kinds, bool with_confidences) {
  require(threads >= 1, "threads must be at least 1");
  const CheckedWords checked(arrays, parser.encoder());
  const Words& words = checked.words;
  Array<int> heads(words.count());
  Array<int> relations(words.count());
  Array<float> confidences(with_confidences ? words.count() : 0);
  Trees trees{{}, {}, {}, contents(heads), contents(relations), contents(confidences)};
  if (given) {
    const PartialArcs arcs((*given)[0], (*given)[1], words.starts, parser.labels());
    trees.given_heads = arcs.heads;
    trees.given_labels = arcs.labels;
  }
  if (kinds) {
    require(parser.has_grammar(), "only a parser with a grammar takes kinds");
    trees.kinds = indices_of(*kinds, "kinds", kWordKinds, words.count());
  }
  without_gil([&] { parser.parse(words, threads, trees); });
  return py::make_tuple(heads, relations, confidences);
}

}  // namespace

void bind_engine(py::module_& module) {
  py::classh<InputLayer>(module, "InputLayer")
      .def_static("index",
                  [](const Array<float>& table) { return table_layer(Kind::kIndex, table); })
      .def_static("bag", [](const Array<float>& table) { return table_layer(Kind::kBag, table); })
      .def_static("sequence", sequence_layer)
      .def_static("dense", dense_layer);
  py::classh<Encoder>(module, "Encoder")
      .def(py::init(&make_encoder), py::arg("inputs"), py::arg("stacks"), py::arg("projections"),
           py::arg("precision") = Precision::kFloat32)
      .def("encode", encode, py::arg("words"), py::arg("threads") = 1, py::kw_only(),
           py::arg("states") = false);
  py::class_<Parser>(module, "Parser")
      .def(py::init(&make_parser), py::arg("encoder").none(false), py::arg("scorer").none(false),
           py::arg("decoder"), py::arg("subtypes"), py::arg("relations"), py::arg("labels"),
           py::arg("grammar") = py::none())
      .def("parse", parse, py::arg("words"), py::arg("threads"), py::kw_only(),
           py::arg("given") = py::none(), py::arg("kinds") = py::none(),
           py::arg("confidences") = false);
}

}  // namespace phylodep
