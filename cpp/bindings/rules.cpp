#include <pybind11/stl.h>

#include <memory>

#include "bindings/arrays.hpp"
#include "rules/grammar.hpp"

namespace phylodep {
namespace {

std::shared_ptr<Grammar> make_grammar(const std::vector<std::string>& relations, int labels) {
  require(labels > 0 && labels <= std::min<py::ssize_t>(kMostLabels, std::ssize(relations)),
          "labels is out of range");
  return std::make_shared<Grammar>(relations, labels);
}

std::string_view external_tag(const Grammar& grammar, int kind, int label) {
  require(kind >= 0 && kind < kWordKinds, "kind is out of range");
  require(label >= 0 && label < grammar.labels(), "label is out of range");
  return grammar.external_tag(kind, label);
}

}  // namespace

void bind_rules(py::module_& module) {
  module.attr("NEGATION") = kNegation;
  module.attr("NO_COPULA") = kNoCopula;
  module.def("tag_number", tag_number);
  py::classh<Grammar>(module, "Grammar")
      .def(py::init(&make_grammar), py::arg("relations"), py::arg("labels"))
      .def("external_tag", external_tag);
}

}  // namespace phylodep
