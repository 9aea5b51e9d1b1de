// Cross-entropy over all of a word's pairs of head and label.
#pragma once

#include "score/hinge.hpp"
#include "simd/matrix.hpp"

namespace phylodep {

// A head this improbable gets no gradient, which spares most pairs their backward pass.
constexpr float kNegligible = 1e-6F;

// Returns the word's loss, and writes its derivatives into `gradient`, which must hold zeros.
// Both matrices are indexed [head, label]; `scores` is used up.
double softmax_loss(Matrix& scores, GoldArc gold, Matrix& gradient);

// A mask for the kernels that hides the padding of a row and the labels before `first`.
Matrix label_mask(int first, int labels);

}  // namespace phylodep
