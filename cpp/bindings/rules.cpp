#include <pybind11/stl.h>

#include <memory>

#include "bindings/arrays.hpp"
#include "rules/tree.hpp"

namespace phylodep {
namespace {

std::shared_ptr<Grammar> make_grammar(const std::vector<std::string>& relations, int labels,
                                      float most_loss) {
  require(labels > 0 && labels <= std::min<py::ssize_t>(kMostLabels, std::ssize(relations)),
          "labels is out of range");
  return std::make_shared<Grammar>(relations, labels, most_loss);
}

std::string_view external_tag(const Grammar& grammar, int kind, int label) {
  require(kind >= 0 && kind < kWordKinds, "kind is out of range");
  require(label >= 0 && label < grammar.labels(), "label is out of range");
  return grammar.external_tag(kind, label);
}

int count_faults(const Grammar& grammar, const Array<int>& start_array,
                 const Array<int>& kind_array, const Array<int>& heads, const Array<int>& labels) {
  const std::span<const int> kinds = indices_of(kind_array, "kinds", kWordKinds);
  const std::span<const int> starts = starts_of(start_array, "starts", std::ssize(kinds));
  const PartialArcs arcs(heads, labels, starts, grammar.labels());
  require(std::ranges::count(arcs.heads, kNoHead) + std::ranges::count(arcs.labels, kNoLabel) == 0,
          "every arc must be given");
  CheckedTree tree;
  std::size_t count = 0;
  for (std::size_t sentence = 0; sentence + 1 < starts.size(); ++sentence) {
    tree.reset(grammar);
    for (int word = starts[sentence]; word < starts[sentence + 1]; ++word) {
      tree.words.push_back({kinds[word], arcs.heads[word], arcs.labels[word]});
    }
    count += tree.faults().size();
  }
  return static_cast<int>(count);
}

}  // namespace

void bind_rules(py::module_& module) {
  module.attr("NEGATION") = kNegation;
  module.attr("NO_COPULA") = kNoCopula;
  module.def("tag_number", tag_number);
  py::classh<Grammar>(module, "Grammar")
      .def(py::init(&make_grammar), py::arg("relations"), py::arg("labels"),
           py::arg("most_loss") = std::numeric_limits<float>::infinity())
      .def("count_faults", count_faults)
      .def("external_tag", external_tag);
}

}  // namespace phylodep
