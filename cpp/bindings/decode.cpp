#include "decode/decode.hpp"

#include <pybind11/native_enum.h>

#include "bindings/arrays.hpp"

namespace phylodep {
namespace {

template <auto Decode>
Array<int> checked(const Array<float>& array) {
  const ConstView scores = matrix_of(array, "scores");
  require(scores.rows == scores.columns, "scores must be square");
  // Far enough from overflow that no sum over a tree reaches it.
  constexpr float kLargest = 1e30F;
  int wrong = 0;
  for (const float score : std::span(scores.data, array.size())) {
    wrong += static_cast<int>(!(score <= kLargest));
  }
  require(wrong == 0, "scores must not be NaN or above 1e30");

  Array<int> heads(scores.rows - 1);
  without_gil([&, out = contents(heads)] { Decode(scores, out); });
  return heads;
}

}  // namespace

void bind_decode(py::module_& module) {
  py::native_enum<Decoder>(module, "Decoder", "enum.Enum")
      .value("eisner", Decoder::kEisner)
      .value("spanning_tree", Decoder::kSpanningTree)
      .finalize();
  module.def("eisner", checked<eisner>, py::arg("scores"));
  module.def("spanning_tree", checked<spanning_tree>, py::arg("scores"));
}

}  // namespace phylodep
