// Compiled once per instruction set, into the namespace that PHYLODEP_TARGET names. It calls
// nothing from the standard library, whose inline functions the linker would share among copies.
#include "simd/kernels.hpp"

#include "simd/product.hpp"
#include "simd/vector.hpp"

#define PHYLODEP_QUOTE(name) #name
#define PHYLODEP_NAME_OF(macro) PHYLODEP_QUOTE(macro)

namespace phylodep::PHYLODEP_TARGET {
namespace {

// The last vector of a row, with the row's first number in place of what the padding holds.
inline Floats last_vector(const float* row, int columns) {
  const int last = (columns - 1) / kLanes * kLanes;
  return lane_numbers() < columns - last ? load(row + last) : broadcast(row[0]);
}

// The range is never so narrow that rounding errors could push a number out of it.
inline RowScale scale_of(float low, float high) {
  const float least = maximum(1e-3F * maximum(low, -low), 1e-20F);
  return {low, maximum(high - low, least) * (1.F / kLargestByte)};
}

void measure(const Rows& in, RowScale* scales) {
  const auto [data, rows, columns, stride] = in;
  for (int number = 0; number < rows; ++number) {
    const float* row = data + (number * stride);
    Floats lows = last_vector(row, columns);
    Floats highs = lows;
    for (int i = 0; i + kLanes < columns; i += kLanes) {
      lows = minimum(lows, load(row + i));
      highs = maximum(highs, load(row + i));
    }
    scales[number] = scale_of(smallest_lane(lows), largest_lane(highs));
  }
}

void round_to_bytes(const Rows& in, const RowScale* scales, Quad* out) {
  constexpr int kGroup = 4 * kGroupQuads;
  const auto [data, rows, columns, stride] = in;
  for (int number = 0; number < rows; ++number) {
    const float* row = data + (number * stride);
    const Floats scale = broadcast(1 / scales[number].step);
    const Floats shift = multiply_add(scale, broadcast(-scales[number].low), broadcast(0.5F));
    const auto rounded = [&](Floats values) {
      return __builtin_convertvector(multiply_add(values, scale, shift), Integers);
    };
    Quad* group = out + (number * kGroupQuads);
    int first = 0;
    for (; first + kGroup <= columns; first += kGroup, group += rows * kGroupQuads) {
      for (int i = 0; i < kGroup; i += 2 * kLanes) {
        const float* from = row + first + i;
        store_bytes(group + (i / 4), rounded(load(from)), rounded(load(from + kLanes)));
      }
    }
    const auto rest = [&](int i) {
      return rounded(i + kLanes < columns ? load(row + i) : last_vector(row, columns));
    };
    for (int i = 0; first + i < columns; i += 2 * kLanes) {
      store_bytes(group + (i / 4), rest(first + i), rest(first + i + kLanes));
    }
  }
}

// sigmoid(gate) * tanh(value), with one division.
[[gnu::always_inline]] inline Floats gated_tanh(Floats gate, Floats value) {
  const Floats decay = exponential(-2.F * value);
  return (1.F - decay) / ((1.F + decay) * (1.F + exponential(-gate)));
}

void lstm_step(const LstmStep& step) {
  const auto [rows, width, is_coupled, all_gates, cells, hidden] = step;
  const int blocks = is_coupled ? 3 : 4;
  const int output = (blocks - 2) * width;
  const int candidate = output + width;
  for (int row = 0; row < rows; ++row) {
    const float* gates = all_gates + (row * blocks * width);
    float* cell = cells + (row * width);
    for (int i = 0; i < width; i += kLanes) {
      // The input gate is 1 / (1 + shut), and the candidate (1 - decay) / (1 + decay).
      const Floats shut = exponential(-load(gates + i));
      const Floats decay = exponential(-2.F * load(gates + candidate + i));
      const Floats whole = (1.F + decay) * (1.F + shut);
      if (is_coupled) {
        const Floats kept = load(cell + i) * shut;
        store(cell + i, multiply_add(kept, 1.F + decay, 1.F - decay) / whole);
      } else {
        const Floats kept = load(cell + i) / (1.F + exponential(-load(gates + width + i)));
        store(cell + i, kept + ((1.F - decay) / whole));
      }
    }
  }
  // A loop of its own, as one long chain of dependent operations would stall the processor.
  for (int row = 0; row < rows; ++row) {
    const float* gates = all_gates + (row * blocks * width) + output;
    for (int i = 0, unit = row * width; i < width; i += kLanes, unit += kLanes) {
      store(hidden + unit, gated_tanh(load(gates + i), load(cells + unit)));
    }
  }
}

void rectify_sums(const Rows& first, const Rows& second, const float* third, float* out,
                  RowScale* scales) {
  const auto [data, rows, columns, stride] = first;
  const int width = (columns + kPanel - 1) / kPanel * kPanel;
  const float* other = second.data;
  for (int row = 0; row < rows; ++row, out += width, other += second.stride) {
    const float* one = data + (row * stride);
    Floats highs{};
    for (int i = 0; i < width; i += kLanes) {
      Floats sum = maximum(load(one + i) + load(other + i) + load(third + i), Floats{});
      if (i + kLanes > columns) sum = lane_numbers() < columns - i ? sum : Floats{};
      highs = maximum(highs, sum);
      store(out + i, sum);
    }
    scales[row] = scale_of(0, largest_lane(highs));
  }
}

// Several rows at once share their loads of `third` and `weights`.
template <int Count = 4>
void weigh_rectified(const Rows& first, const Rows& second, const float* third,
                     const float* weights, float* out) {
  Rows one = first;
  Rows other = second;
  for (; one.rows >= Count; one.rows -= Count, out += Count) {
    Floats totals[Count]{};
    for (int i = 0; i < one.columns; i += kLanes) {
#pragma GCC unroll 4
      for (int row = 0; row < Count; ++row) {
        const Floats sum = load(one.data + (row * one.stride) + i) +
                           load(other.data + (row * other.stride) + i) + load(third + i);
        totals[row] = multiply_add(maximum(sum, Floats{}), load(weights + i), totals[row]);
      }
    }
#pragma GCC unroll 4
    for (int row = 0; row < Count; ++row) out[row] = sum_of_lanes(totals[row]);
    one.data += Count * one.stride;
    other.data += Count * other.stride;
  }
  if constexpr (Count > 1) weigh_rectified<Count / 2>(one, other, third, weights, out);
}

void masked_maxima(const float* values, int rows, int width, const float* mask, float* out) {
  for (int row = 0; row < rows; ++row, values += width) {
    Floats best = broadcast(kLowest);
    for (int i = 0; i < width; i += kLanes) best = maximum(load(values + i) + load(mask + i), best);
    out[row] = largest_lane(best);
  }
}

float exponentiate(float* values, int width, const float* mask, float shift) {
  Floats sums{};
  for (int i = 0; i < width; i += kLanes) {
    const Floats powers = exponential(load(values + i) + load(mask + i) - shift);
    store(values + i, powers);
    sums += powers;
  }
  return sum_of_lanes(sums);
}

// The largest first[i] + second[i] for i < count. Reads up to a vector beyond.
float best_sum(const float* first, const float* second, int count) {
  Floats best = broadcast(kLowest);
  int i = 0;
  for (; i + kLanes < count; i += kLanes) best = maximum(load(first + i) + load(second + i), best);
  const Floats last = maximum(load(first + i) + load(second + i), best);
  return largest_lane(lane_numbers() < count - i ? last : best);
}

void fill_charts(const Charts& charts) {
  const auto row = [&](float* chart, int word) { return chart + (word * charts.stride); };
  // Within one width the spans are independent. Finishing all their arcs first keeps a vector load
  // from waiting on the scalar store just before it.
  for (int width = 1; width < charts.words; ++width) {
    for (int start = 0, end = width; end < charts.words; ++start, ++end) {
      const float inside =
          best_sum(row(charts.right, start) + start, row(charts.left, end) + start + 1, width);
      row(charts.arc, start)[end] += inside;
      row(charts.arc, end)[start] += inside;
    }
    for (int start = 0, end = width; end < charts.words; ++start, ++end) {
      row(charts.left, start)[end] = row(charts.left, end)[start] =
          best_sum(row(charts.left, start) + start, row(charts.arc, end) + start, width);
      row(charts.right, start)[end] = row(charts.right, end)[start] =
          best_sum(row(charts.arc, start) + start + 1, row(charts.right, end) + start + 1, width);
    }
  }
}

}  // namespace

extern const Kernels kKernels{
    .name = PHYLODEP_NAME_OF(PHYLODEP_TARGET),
    .has_fast_bytes = kHasFastBytes,
    .multiply = multiply,
    .multiply_bytes = multiply_bytes,
    .measure = measure,
    .round_to_bytes = round_to_bytes,
    .lstm_step = lstm_step,
    .rectify_sums = rectify_sums,
    .weigh_rectified = weigh_rectified,
    .masked_maxima = masked_maxima,
    .exponentiate = exponentiate,
    .fill_charts = fill_charts,
};

}  // namespace phylodep::PHYLODEP_TARGET
