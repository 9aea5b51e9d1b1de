#include <pybind11/stl.h>

#include <limits>

#include "bindings/arrays.hpp"
#include "text/document.hpp"

namespace phylodep {
namespace {

Document read(const py::bytes& bytes, std::int64_t first_line, bool tags, bool trees) {
  const std::string_view text = bytes;
  require(text.size() < std::numeric_limits<int>::max(), "the text is too large to read at once");
  require(first_line > 0 && first_line < std::numeric_limits<std::int64_t>::max() / 2,
          "first_line is out of range");
  return without_gil([&] { return read_document(text, first_line, {tags, trees}); });
}

py::bytes with_trees(const Document& document, const Array<int>& head_array,
                     const Array<int>& relation_array, const std::vector<std::string>& names) {
  const auto words = std::ssize(document.arcs);
  const auto heads = indices_of(head_array, "heads", kMaxWords + 1, words);
  const auto relations = indices_of(relation_array, "relations", std::ssize(names), words);
  return without_gil([&] { return document.with_trees(heads, relations, names); });
}

template <auto Member>
auto array_of(const Document& document) {
  return to_array(document.*Member);
}

template <auto Member>
py::tuple column_of(const Document& document) {
  return py::make_tuple((document.*Member).values, to_array((document.*Member).indices));
}

py::list problems_of(const Document& document) {
  py::list problems;
  for (const auto& [line, cause] : document.problems) problems.append(py::make_tuple(line, cause));
  return problems;
}

}  // namespace

void bind_text(py::module_& module) {
  module.attr("MAX_WORDS") = kMaxWords;
  py::class_<Document>(module, "Document")
      .def(py::init(&read), py::arg("text"), py::arg("first_line"), py::kw_only(), py::arg("tags"),
           py::arg("trees"))
      .def_readonly("next_line", &Document::next_line)
      .def_property_readonly("problems", problems_of)
      .def_property_readonly("starts", array_of<&Document::starts>)
      .def_property_readonly("lines", array_of<&Document::lines>)
      .def_property_readonly("heads", array_of<&Document::heads>)
      .def_property_readonly("forms", column_of<&Document::forms>)
      .def_property_readonly("tags", column_of<&Document::tags>)
      .def_property_readonly("bundles", column_of<&Document::bundles>)
      .def_property_readonly("relations", column_of<&Document::relations>)
      .def("with_trees", with_trees, py::arg("heads"), py::arg("relations"), py::arg("names"));
}

}  // namespace phylodep
