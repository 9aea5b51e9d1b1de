// Compiled once per instruction set, into the namespace that PHYLODEP_TARGET names. It calls
// nothing from the standard library, whose inline functions the linker would share among copies.
#include "simd/kernels.hpp"

#include "simd/product.hpp"
#include "simd/vector.hpp"

#define PHYLODEP_QUOTE(name) #name
#define PHYLODEP_NAME_OF(macro) PHYLODEP_QUOTE(macro)

namespace phylodep::PHYLODEP_TARGET {
namespace {

void quantise(const float* in, std::ptrdiff_t in_stride, int rows, int columns, Quad* out,
              std::ptrdiff_t out_stride, RowScale* scales) {
  const int last = (columns - 1) / kLanes * kLanes;
  // What the padding holds must not reach the range.
  const auto last_vector = [&](const float* row) {
    return lane_numbers() < columns - last ? load(row + last) : broadcast(row[0]);
  };
  // All the ranges first, so that one row's bytes need not wait for its reductions.
  for (int number = 0; number < rows; ++number) {
    const float* row = in + (number * in_stride);
    Floats lows = last_vector(row);
    Floats highs = lows;
    for (int i = 0; i < last; i += kLanes) {
      lows = minimum(lows, load(row + i));
      highs = maximum(highs, load(row + i));
    }
    const float low = smallest_lane(lows);
    scales[number] = {low, maximum(largest_lane(highs) - low, 1e-20F) * (1.F / 255)};
  }
  for (int number = 0; number < rows; ++number, in += in_stride, out += out_stride) {
    const Floats scale = broadcast(1 / scales[number].step);
    const float low = scales[number].low;
    const auto round = [&](Floats values, int i) {
      const Floats steps = multiply_add(values - low, scale, broadcast(0.5F));
      store_bytes(out + (i / 4), __builtin_convertvector(steps, Integers));
    };
    for (int i = 0; i < last; i += kLanes) round(load(in + i), i);
    round(last_vector(in), last);
  }
}

// sigmoid(gate) * tanh(value), with one division.
[[gnu::always_inline]] inline Floats gated_tanh(Floats gate, Floats value) {
  const Floats decay = exponential(-2.F * value);
  return (1.F - decay) / ((1.F + decay) * (1.F + exponential(-gate)));
}

void lstm_step(const float* gates, int width, float* cell, float* hidden) {
  const float* input = gates;
  const float* forget = input + width;
  const float* output = forget + width;
  const float* candidate = output + width;
  for (int i = 0; i < width; i += kLanes) {
    const Floats kept = load(cell + i) / (1.F + exponential(-load(forget + i)));
    store(cell + i, kept + gated_tanh(load(input + i), load(candidate + i)));
  }
  // A loop of its own, as one long chain of dependent operations would stall the processor.
  for (int i = 0; i < width; i += kLanes) {
    store(hidden + i, gated_tanh(load(output + i), load(cell + i)));
  }
}

void rectify_sum(const float* first, const float* second, const float* third, int width,
                 float* out) {
  for (int i = 0; i < width; i += kLanes) {
    store(out + i, maximum(load(first + i) + load(second + i) + load(third + i), Floats{}));
  }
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
    .has_fast_bytes = kLanes > 4,
    .multiply = multiply<Product<float>>,
    .multiply_bytes = multiply<ByteProduct>,
    .quantise = quantise,
    .lstm_step = lstm_step,
    .rectify_sum = rectify_sum,
    .masked_maxima = masked_maxima,
    .exponentiate = exponentiate,
    .fill_charts = fill_charts,
};

}  // namespace phylodep::PHYLODEP_TARGET
