// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Floating-point kernels that compile to straight-line code.

double dot12(const double *A, const double *B) {
  double Sum = 0;
  for (int I = 0; I < 12; I++)
    Sum += A[I] * B[I];
  return Sum;
}

double horner_exp(double X) {
  double P = 1.0 / 5040;
  P = P * X + 1.0 / 720;
  P = P * X + 1.0 / 120;
  P = P * X + 1.0 / 24;
  P = P * X + 1.0 / 6;
  P = P * X + 1.0 / 2;
  P = P * X + 1;
  return P * X + 1;
}

double stencil9(const double *Up, const double *Mid, const double *Down,
                const double *W) {
  return W[0] * Up[-1] + W[1] * Up[0] + W[2] * Up[1] + W[3] * Mid[-1] +
         W[4] * Mid[0] + W[5] * Mid[1] + W[6] * Down[-1] + W[7] * Down[0] +
         W[8] * Down[1];
}

void matrix4x4(double (*restrict C)[4], const double (*A)[4],
               const double (*B)[4]) {
  for (int I = 0; I < 4; I++)
    for (int J = 0; J < 4; J++)
      C[I][J] = A[I][0] * B[0][J] + A[I][1] * B[1][J] + A[I][2] * B[2][J] +
                A[I][3] * B[3][J];
}
