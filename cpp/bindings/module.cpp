#include <pybind11/native_enum.h>
#include <pybind11/stl.h>

#include "bindings/arrays.hpp"
#include "simd/dispatch.hpp"
#include "simd/linear.hpp"

namespace phylodep {
namespace {

// DyNet hands its numbers over as a list, which this reads several times faster than numpy does.
Array<float> floats(const py::list& numbers) {
  Array<float> array(static_cast<py::ssize_t>(numbers.size()));
  float* out = array.mutable_data();
  for (const py::handle number : numbers) {
    if (!PyFloat_CheckExact(number.ptr())) throw py::type_error("the list must hold floats");
    *out++ = static_cast<float>(PyFloat_AS_DOUBLE(number.ptr()));
  }
  return array;
}

}  // namespace
}  // namespace phylodep

PYBIND11_MODULE(_core, module) {
  using namespace phylodep;
  module.def("instruction_sets", instruction_sets);
  module.def("select_instruction_set", select_instruction_set, py::arg("name"));
  py::native_enum<Precision>(module, "Precision", "enum.Enum")
      .value("float32", Precision::kFloat32)
      .value("int8", Precision::kInt8)
      .finalize();
  module.def("fastest_precision", fastest_precision);
  module.def("floats", floats, py::arg("numbers"));
  bind_choose(module);
  bind_decode(module);
  bind_score(module);
  bind_rules(module);
  bind_sample(module);
  bind_engine(module);
  bind_split(module);
  bind_text(module);
}
