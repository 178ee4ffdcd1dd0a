// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Straight-line code in which a regrouping gains only in an order that the
// schedulers do not choose.

#define P(R, I) A[8 * R + I] * V[I]
#define ROW(R)                                                                 \
  Out[R] = P(R, 0) + P(R, 1) + P(R, 2) + P(R, 3) + P(R, 4) + P(R, 5) +         \
           P(R, 6) + P(R, 7)

void matrix_vector(float *restrict Out, const float *restrict A,
                   const float *restrict V) {
  ROW(0), ROW(1), ROW(2), ROW(3), ROW(4), ROW(5), ROW(6), ROW(7);
}
