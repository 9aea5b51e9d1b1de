// Row-major matrices: a view of someone else's numbers, and storage padded for the kernels.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>

#include "simd/kernels.hpp"

namespace phylodep {

constexpr int padded(int count) { return (count + kPanel - 1) / kPanel * kPanel; }

template <typename T>
struct View {
  T* data = nullptr;
  int rows = 0;
  int columns = 0;
  std::ptrdiff_t stride = 0;

  T* operator[](int row) const { return data + (row * stride); }
  View slice(int first_row, int count) const {
    return {(*this)[first_row], count, columns, stride};
  }

  operator View<const T>() const  // NOLINT(*-explicit-*): as T* converts to const T*
    requires(!std::is_const_v<T>)
  {
    return {data, rows, columns, stride};
  }
};

using ConstView = View<const float>;

inline Rows rows_of(ConstView view) { return {view.data, view.rows, view.columns, view.stride}; }

// Every row starts on a cache line and spans whole panels, so kernels need no loop for a remainder.
// The padding always holds initialised numbers, but not always zeros.
template <typename T>
class Padded {
 public:
  Padded() = default;
  Padded(int rows, int columns) { resize(rows, columns); }
  explicit Padded(View<const T> source) : Padded(source.rows, source.columns) {
    for (int row = 0; row < rows(); ++row) std::copy_n(source[row], columns(), view_[row]);
  }

  // Leaves the contents unspecified. Storage only grows, so a reused matrix stops allocating.
  void resize(int rows, int columns) {
    const std::size_t size = static_cast<std::size_t>(rows) * padded(columns);
    if (size > capacity_) {
      storage_.reset(static_cast<T*>(::operator new(size * sizeof(T), kCacheLine)));
      std::fill_n(storage_.get(), size, T{});
      capacity_ = size;
    }
    view_ = {storage_.get(), rows, columns, padded(columns)};
  }

  void fill(T value) { std::fill_n(view_.data, view_.rows * view_.stride, value); }

  int rows() const { return view_.rows; }
  int columns() const { return view_.columns; }
  int stride() const { return static_cast<int>(view_.stride); }
  T* operator[](int row) { return view_[row]; }
  const T* operator[](int row) const { return view_[row]; }
  View<T> view() { return view_; }
  View<const T> view() const { return view_; }

 private:
  static constexpr std::align_val_t kCacheLine{64};
  struct Release {
    void operator()(T* storage) const { ::operator delete(storage, kCacheLine); }
  };

  std::unique_ptr<T, Release> storage_;
  std::size_t capacity_ = 0;
  View<T> view_;
};

using Matrix = Padded<float>;

}  // namespace phylodep
