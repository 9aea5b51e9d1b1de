// Checked conversions between numpy arrays and the core's views. The core trusts what passes here.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <algorithm>
#include <functional>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "decode/decode.hpp"
#include "score/edge_scorer.hpp"
#include "simd/matrix.hpp"

namespace phylodep {

namespace py = pybind11;

// Without forcecast numpy makes only safe conversions, so a float array is no Array<int>.
template <typename T>
using Array = py::array_t<T, py::array::c_style>;

constexpr py::ssize_t kAnySize = -1;

inline void require(bool holds, const std::string& message) {
  if (!holds) throw py::value_error(message);
}

template <typename T>
void require_shape(const Array<T>& array, const std::string& name,
                   const std::vector<py::ssize_t>& shape) {
  require(array.ndim() == std::ssize(shape),
          name + " must have " + std::to_string(shape.size()) + " dimensions");
  require(array.size() <= std::numeric_limits<int>::max() / kPanel, name + " is too large");
  require(reinterpret_cast<std::uintptr_t>(array.data()) % alignof(T) == 0,  // NOLINT(*-cast)
          name + " is not aligned");
  for (py::ssize_t axis = 0; axis < array.ndim(); ++axis) {
    require(shape[axis] == kAnySize || shape[axis] == array.shape(axis),
            name + " must have size " + std::to_string(shape[axis]) + " on axis " +
                std::to_string(axis) + ", not " + std::to_string(array.shape(axis)));
  }
}

template <typename T>
std::span<const T> vector_of(const Array<T>& array, const std::string& name,
                             py::ssize_t size = kAnySize) {
  require_shape(array, name, {size});
  return {array.data(), static_cast<std::size_t>(array.size())};
}

inline ConstView matrix_of(const Array<float>& array, const std::string& name,
                           py::ssize_t rows = kAnySize, py::ssize_t columns = kAnySize) {
  require_shape(array, name, {rows, columns});
  require(array.size() > 0, name + " must not be empty");
  return {array.data(), static_cast<int>(array.shape(0)), static_cast<int>(array.shape(1)),
          array.shape(1)};
}

inline void require_below(std::span<const int> values, const std::string& name, py::ssize_t limit,
                          int least = 0) {
  require(
      std::ranges::all_of(values, [=](int value) { return value >= least && value < limit; }),
      name + " must lie between " + std::to_string(least) + " and " + std::to_string(limit - 1));
}

inline std::span<const int> indices_of(const Array<int>& array, const std::string& name,
                                       py::ssize_t limit, py::ssize_t size = kAnySize) {
  const std::span<const int> indices = vector_of(array, name, size);
  require_below(indices, name, limit);
  return indices;
}

// Where each of some non-empty sequences starts among `items` items, followed by `items`.
inline std::span<const int> starts_of(const Array<int>& array, const std::string& name,
                                      py::ssize_t items) {
  const std::span<const int> starts = vector_of(array, name);
  require(!starts.empty() && starts.front() == 0 && starts.back() == items &&
              std::ranges::adjacent_find(starts, std::greater_equal()) == starts.end(),
          name + " must rise from 0 to " + std::to_string(items));
  return starts;
}

// The heads of one sentence's words.
inline void require_heads(std::span<const int> heads, int least = 0) {
  require_below(heads, "heads", std::ssize(heads) + 1, least);
  for (int word = 1; word <= std::ssize(heads); ++word) {
    if (heads[word - 1] == word) throw py::value_error("a word cannot be its own head");
  }
}

// The arcs of some sentences, of which any head or label may be missing.
struct PartialArcs {
  PartialArcs(const Array<int>& head_array, const Array<int>& label_array,
              std::span<const int> starts, int label_count)
      : heads(vector_of(head_array, "heads", starts.back())),
        labels(vector_of(label_array, "labels", starts.back())) {
    require_below(labels, "labels", label_count, kNoLabel);
    for (std::size_t i = 0; i + 1 < starts.size(); ++i) {
      require_heads(heads.subspan(starts[i], starts[i + 1] - starts[i]), kNoHead);
    }
  }

  std::span<const int> heads;
  std::span<const int> labels;
};

template <typename T>
std::span<T> contents(Array<T>& array) {
  return {array.mutable_data(), static_cast<std::size_t>(array.size())};
}

template <typename T>
Array<T> filled(const std::vector<py::ssize_t>& shape, T value) {
  Array<T> array(shape);
  std::ranges::fill(contents(array), value);
  return array;
}

template <typename T>
Array<T> to_array(const std::vector<T>& values) {
  return Array<T>(std::ssize(values), values.data());
}

template <typename Enum>
Array<std::uint8_t> numbers_of(const std::vector<Enum>& values) {
  Array<std::uint8_t> array(std::ssize(values));
  std::ranges::transform(values, array.mutable_data(),
                         [](Enum value) { return static_cast<std::uint8_t>(value); });
  return array;
}

inline Array<float> to_array(const Matrix& matrix) {
  Array<float> array({matrix.rows(), matrix.columns()});
  for (int row = 0; row < matrix.rows(); ++row) {
    std::copy_n(matrix[row], matrix.columns(), array.mutable_data(row));
  }
  return array;
}

template <typename Work>
auto without_gil(Work work) {
  const py::gil_scoped_release released;
  return work();
}

void bind_choose(py::module_& module);
void bind_decode(py::module_& module);
void bind_score(py::module_& module);
void bind_rules(py::module_& module);
void bind_sample(py::module_& module);
void bind_engine(py::module_& module);
void bind_split(py::module_& module);
void bind_text(py::module_& module);

}  // namespace phylodep
