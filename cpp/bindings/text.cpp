#include <pybind11/stl.h>

#include <limits>
#include <utility>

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

// The fields of phylodep.treebanks.corpus.Column.
using ColumnParts = std::pair<std::vector<std::string>, Array<int>>;

Column column_for(const Document& document, const ColumnParts& parts, const std::string& name) {
  const auto& [values, index_array] = parts;
  const auto indices =
      indices_of(index_array, name, std::ssize(values), std::ssize(document.slots));
  return {values, {indices.begin(), indices.end()}};
}

py::bytes with_trees(const Document& document, const Array<int>& head_array,
                     const ColumnParts& relation_parts) {
  const auto heads = indices_of(head_array, "heads", kMaxWords + 1, std::ssize(document.slots));
  const Column relations = column_for(document, relation_parts, "relations");
  return without_gil([&] { return document.with_trees(heads, relations); });
}

py::bytes with_tags(const Document& document, const ColumnParts& tag_parts,
                    const ColumnParts& bundle_parts, bool retag) {
  const Column tags = column_for(document, tag_parts, "tags");
  const Column bundles = column_for(document, bundle_parts, "bundles");
  return without_gil([&] { return document.with_tags(tags, bundles, retag); });
}

Array<std::uint8_t> gaps_of(const Document& document) {
  return to_array(std::vector<std::uint8_t>(document.gaps.begin(), document.gaps.end()));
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
      .def_property_readonly("text", [](const Document& self) { return py::bytes(self.text); })
      .def_readonly("next_line", &Document::next_line)
      .def_property_readonly("problems", problems_of)
      .def_property_readonly("starts", array_of<&Document::starts>)
      .def_property_readonly("lines", array_of<&Document::lines>)
      .def_property_readonly("heads", array_of<&Document::heads>)
      .def_property_readonly("forms", column_of<&Document::forms>)
      .def_property_readonly("tags", column_of<&Document::tags>)
      .def_property_readonly("bundles", column_of<&Document::bundles>)
      .def_property_readonly("relations", column_of<&Document::relations>)
      .def_property_readonly("multiwords", column_of<&Document::multiwords>)
      .def_property_readonly("gaps", gaps_of)
      .def("with_trees", with_trees, py::arg("heads"), py::arg("relations"))
      .def("with_tags", with_tags, py::arg("tags"), py::arg("bundles"), py::kw_only(),
           py::arg("retag"));
}

}  // namespace phylodep
