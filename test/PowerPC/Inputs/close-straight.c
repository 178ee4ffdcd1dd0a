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

// The scheduler sees slack here, and keeps the order that it is given.
float four_sums(float *restrict Out, const float *restrict A,
                const float *restrict B, float X, float Y, float Z, float W) {
  Out[0] = X * (B[1] + B[3] * 1.12F) + A[3] * X;
  Out[1] = X - W * X + B[2] * B[3] + A[1];
  Out[2] = Y - B[1] * Z + B[0] - A[0] * A[3] + A[3] * (X * A[0] + B[2] * W) -
           B[3] * B[3] - B[0] * X;
  return W * A[1] + A[1] + X * B[3];
}
