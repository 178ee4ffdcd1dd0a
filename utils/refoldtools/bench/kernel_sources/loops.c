// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Floating-point kernels whose time goes into one loop.

double dot(const double *A, const double *B, long N) {
  double Sum = 0;
  for (long I = 0; I < N; I++)
    Sum += A[I] * B[I];
  return Sum;
}

void horner(double *restrict Out, const double *In, const double *C, long N) {
  for (long I = 0; I < N; I++) {
    double X = In[I], P = C[7];
    for (int K = 6; K >= 0; K--)
      P = P * X + C[K];
    Out[I] = P;
  }
}

void stencil(double *restrict Out, const double *Up, const double *Mid,
             const double *Down, const double *W, long N) {
  for (long I = 1; I < N - 1; I++)
    Out[I] = W[0] * Mid[I] + W[1] * Mid[I - 1] + W[2] * Mid[I + 1] +
             W[3] * Up[I] + W[4] * Down[I];
}

void fft_butterfly(double *restrict Re0, double *restrict Im0,
                   double *restrict Re1, double *restrict Im1, const double *Wr,
                   const double *Wi, long N) {
  for (long I = 0; I < N; I++) {
    double Tr = Wr[I] * Re1[I] - Wi[I] * Im1[I];
    double Ti = Wr[I] * Im1[I] + Wi[I] * Re1[I];
    Re1[I] = Re0[I] - Tr;
    Im1[I] = Im0[I] - Ti;
    Re0[I] += Tr;
    Im0[I] += Ti;
  }
}

void biquad(float *restrict Out, const float *In, const float *C, long N) {
  float X1 = 0, X2 = 0, Y1 = 0, Y2 = 0;
  for (long I = 0; I < N; I++) {
    float X = In[I];
    float Y = C[0] * X + C[1] * X1 + C[2] * X2 - C[3] * Y1 - C[4] * Y2;
    X2 = X1;
    X1 = X;
    Y2 = Y1;
    Y1 = Y;
    Out[I] = Y;
  }
}
