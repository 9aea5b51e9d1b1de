#include <pybind11/native_enum.h>
#include <pybind11/stl.h>

#include <limits>
#include <map>
#include <utility>

#include "bindings/arrays.hpp"
#include "text/layout.hpp"
#include "text/page.hpp"
#include "text/review.hpp"
#include "text/writer.hpp"

namespace phylodep {
namespace {

constexpr std::array<std::string_view, kFields> kFieldNames{
    "id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"};

// Any other name is a key of MISC.
Field field_named(std::string_view name) {
  const auto found = std::ranges::find(kFieldNames, name) - kFieldNames.begin();
  return static_cast<Field>(std::min<std::ptrdiff_t>(found, kMisc));
}

std::string compose(const std::string& text) {
  const py::gil_scoped_acquire held;
  return py::module_::import("phylodep.writing.plain").attr("composed")(text).cast<std::string>();
}

Page read(const py::bytes& bytes, std::int64_t first_line, Arcs arcs, bool needs_tags) {
  const std::string_view text = bytes;
  require(text.size() < std::numeric_limits<int>::max(), "the text is too large to read at once");
  require(first_line > 0 && first_line < std::numeric_limits<std::int64_t>::max() / 2,
          "first_line is out of range");
  return without_gil([&] { return read_page(text, first_line, arcs, needs_tags); });
}

// The fields of a Column in Python.
using ColumnParts = std::pair<py::list, Array<int>>;

py::tuple parts_of(const Column& column) {
  return py::make_tuple(column.values, to_array(column.indices));
}

// Only the values in use are copied, as a short text uses few of a model's.
Column column_from(const ColumnParts& parts, const std::string& name, py::ssize_t words) {
  const auto& [values, index_array] = parts;
  Column column;
  std::vector<int> numbers(values.size(), -1);
  for (const int index : indices_of(index_array, name, std::ssize(numbers), words)) {
    if (numbers[index] < 0) {
      if (!py::isinstance<py::str>(values[index])) throw py::type_error(name + " must be strings");
      numbers[index] = static_cast<int>(column.values.size());
      column.values.push_back(py::str(values[index]));
      if (column.values.back().find_first_of("\t\n") != std::string::npos) {
        throw py::value_error(name + " has a value that would break a line of CoNLL-U");
      }
    }
    column.indices.push_back(numbers[index]);
  }
  return column;
}

py::tuple column_named(const Page& page, const std::string& name) {
  if (name == "multiword") return parts_of(page.multiwords);
  const Field field = field_named(name);
  return parts_of(without_gil([&] {
    return field == kMisc && name != kFieldNames[kMisc] ? page.misc_column(name)
                                                        : page.column(field);
  }));
}

// The words whose fields are guesses, by the name of each field that has any; and the verdicts.
py::tuple reviewed(const Page& page, const std::vector<std::string>& labels) {
  const Review result = without_gil([&] { return review(page, compose, labels); });
  py::dict guessed;
  for (const Field field : kGuessable) {
    const auto is_guessed = [=](FieldSet fields) { return fields.test(field); };
    if (std::ranges::none_of(result.guesses, is_guessed)) continue;
    Array<bool> words(std::ssize(result.guesses));
    std::ranges::transform(result.guesses, words.mutable_data(), is_guessed);
    guessed[py::str(kFieldNames[field])] = words;
  }
  return py::make_tuple(guessed, numbers_of(result.verdicts));
}

Written written(const Page& page, const std::map<std::string, Array<bool>>& guessed,
                const std::map<std::string, ColumnParts>& columns, const Array<int>& heads,
                const Array<float>& confidences, const std::vector<std::string>& comments) {
  const py::ssize_t words = std::ssize(page.rows);
  require(comments.empty() || comments.size() == page.blocks.size(),
          "each sentence needs comments");
  Annotation annotation{
      .fields = {},
      .heads = vector_of(heads, "heads", words),
      .confidences = vector_of(confidences, "confidences", confidences.size() == 0 ? 0 : words),
      .comments = comments,
  };
  for (const auto& [name, mask] : guessed) {
    const Field field = field_named(name);
    require(field == kHead || columns.contains(name), "there is no column named " + name);
    annotation.fields.push_back(
        {field, name, field == kHead ? Column() : column_from(columns.at(name), name, words),
         vector_of(mask, name, words)});
  }
  return without_gil([&] { return write_page(page, annotation, compose); });
}

// As `written`, for words that have no page.
Written laid_out(const Array<int>& start_array, const Array<std::uint8_t>& gap_array,
                 const std::map<std::string, Array<bool>>& guessed,
                 const std::map<std::string, ColumnParts>& columns, const Array<int>& heads,
                 const Array<float>& confidences, const std::vector<std::string>& comments) {
  std::vector<Gap> gaps;
  for (const std::uint8_t gap : vector_of(gap_array, "gaps")) gaps.push_back(static_cast<Gap>(gap));
  const auto column = [&](const std::string& name) {
    require(columns.contains(name), "there is no column named " + name);
    return column_from(columns.at(name), name, std::ssize(gaps));
  };
  const Page page = lay_out({starts_of(start_array, "starts", std::ssize(gaps)), gaps,
                             column("form"), column("multiword"), column("token_misc")});
  return written(page, guessed, columns, heads, confidences, comments);
}

template <typename Extents, typename ExtentOf>
py::list texts_of(std::string_view text, const Extents& extents, ExtentOf extent_of) {
  py::list texts;
  for (const auto& item : extents) {
    const Extent extent = std::invoke(extent_of, item);
    texts.append(text.substr(extent.begin, extent.end - extent.begin));
  }
  return texts;
}

template <auto Member>
auto array_of(const Page& page) {
  return to_array(page.*Member);
}

template <auto Member>
py::list problems_of(const Page& page) {
  py::list problems;
  for (const auto& [line, cause] : page.*Member) problems.append(py::make_tuple(line, cause));
  return problems;
}

void bind_names(py::module_& module) {
  module.attr("MAX_WORDS") = kMaxWords;
  module.attr("NO_HEAD") = kNoHead;
  module.attr("NO_LABEL") = kNoLabel;
  module.attr("SCREEN_MARGIN") = kScreenMargin;
  module.attr("MARK_KEY") = kMarkKey;
  module.attr("CHECKED_KEY") = kCheckedKey;
  module.attr("ARC_CONFIDENCE_KEY") = kArcConfidenceKey;
  py::native_enum<Gap>(module, "Gap", "enum.IntEnum")
      .value("SPACE", Gap::kSpace)
      .value("NO_SPACE", Gap::kNoSpace)
      .value("SAME_TOKEN", Gap::kSameToken)
      .finalize();
  py::native_enum<Arcs>(module, "Arcs", "enum.Enum")
      .value("IGNORED", Arcs::kIgnored)
      .value("PARTIAL", Arcs::kPartial)
      .value("WHOLE", Arcs::kWhole)
      .finalize();
  py::native_enum<Verdict>(module, "Verdict", "enum.IntEnum")
      .value("NEVER_PARSED", Verdict::kNeverParsed)
      .value("CHECKED", Verdict::kChecked)
      .value("ARCS_CHECKED", Verdict::kArcsChecked)
      .value("PARTLY_CHECKED", Verdict::kPartlyChecked)
      .value("TOUCHED", Verdict::kTouched)
      .value("UNEDITED", Verdict::kUnedited)
      .value("UNCLEAR", Verdict::kUnclear)
      .finalize();
}

}  // namespace

void bind_text(py::module_& module) {
  bind_names(module);
  module.def("write_words", laid_out);
  py::class_<Written>(module, "Written")
      .def_property_readonly("text", [](const Written& self) { return py::bytes(self.text); })
      .def_property_readonly(
          "sentences",
          [](const Written& self) { return texts_of(self.text, self.sentences, std::identity()); })
      .def_readonly("replaced_graphs", &Written::replaced_graphs)
      .def_readonly("kept_graphs", &Written::kept_graphs);
  py::class_<Page>(module, "Page")
      .def(py::init(&read), py::arg("text"), py::arg("first_line") = 1,
           py::arg("arcs") = Arcs::kIgnored, py::arg("needs_tags") = false)
      .def_readonly("next_line", &Page::next_line)
      .def_readonly("has_only_words", &Page::has_only_words)
      .def_property_readonly("has_marks", has_marks)
      .def_property_readonly("problems", problems_of<&Page::problems>)
      .def_property_readonly("notes", problems_of<&Page::notes>)
      .def_property_readonly("starts", array_of<&Page::starts>)
      .def_property_readonly("lines", array_of<&Page::lines>)
      .def_property_readonly("heads", array_of<&Page::heads>)
      .def_property_readonly("gaps", [](const Page& self) { return numbers_of(self.gaps); })
      .def_property_readonly(
          "comments",
          [](const Page& self) { return texts_of(self.text, self.blocks, &Block::comments); })
      .def_property_readonly(
          "sentences",
          [](const Page& self) { return texts_of(self.text, self.blocks, &Block::whole); })
      .def_readonly("text", &Page::text)
      .def("column", column_named, py::arg("name"))
      .def("review", reviewed, py::arg("labels"))
      .def("write", written, py::arg("guessed"), py::arg("columns"), py::arg("heads"),
           py::arg("confidences"), py::arg("comments"));
}

}  // namespace phylodep
