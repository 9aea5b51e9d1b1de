#include <pybind11/native_enum.h>
#include <pybind11/stl.h>

#include <memory>
#include <utility>

#include "bindings/arrays.hpp"
#include "sample/tree_sampler.hpp"

namespace phylodep {
namespace {

std::unique_ptr<TreeSampler> make_sampler(std::vector<int> parents, std::vector<int> sizes,
                                          Scheme scheme, std::uint64_t seed) {
  require(!parents.empty() && sizes.size() == parents.size(),
          "every node needs a parent and a size");
  require(std::ranges::min(sizes) >= 0, "sizes must not be negative");
  for (int node = 1; node < std::ssize(parents); ++node) {
    require(parents[node] >= 0 && parents[node] < node, "a node must come after its parent");
    require(sizes[parents[node]] == 0, "only leaves may have sentences");
  }
  return std::make_unique<TreeSampler>(std::move(parents), std::move(sizes), scheme, seed);
}

py::tuple draw(TreeSampler& sampler, int node, int count) {
  require(node >= 0 && node < sampler.nodes(), "there is no such node");
  require(count >= 0, "the number of draws must not be negative");
  std::vector<Draw> draws(count);
  without_gil([&] { sampler.draw(node, draws); });
  Array<int> languages(count);
  Array<int> sentences(count);
  std::ranges::transform(draws, languages.mutable_data(), &Draw::language);
  std::ranges::transform(draws, sentences.mutable_data(), &Draw::sentence);
  return py::make_tuple(languages, sentences);
}

}  // namespace

void bind_sample(py::module_& module) {
  py::native_enum<Scheme>(module, "Scheme", "enum.Enum")
      .value("branch", Scheme::kBranch)
      .value("recursive", Scheme::kRecursive)
      .value("language", Scheme::kLanguage)
      .value("square_root", Scheme::kSquareRoot)
      .finalize();
  py::class_<TreeSampler>(module, "TreeSampler")
      .def(py::init(&make_sampler), py::arg("parents"), py::arg("sizes"), py::arg("scheme"),
           py::arg("seed"))
      .def("draw", draw, py::arg("node"), py::arg("count"));
}

}  // namespace phylodep
