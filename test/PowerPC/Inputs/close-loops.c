// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Loops in which a regrouping looks faster until the schedulers have run.

// The order of the instructions decides.
void filter5(double *restrict Out, const double *restrict In,
             const double *restrict C, long N) {
  for (long I = 0; I < N; I++)
    Out[I] = C[0] * In[I] + C[1] * In[I + 1] + C[2] * In[I + 2] +
             C[3] * In[I + 3] + C[4] * In[I + 4];
}

// Once unrolled, a load stays below a store.
void filter7(double *restrict Out, const double *restrict In,
             const double *restrict C, long N) {
  for (long I = 0; I < N; I++)
    Out[I] = C[0] * In[I] + C[1] * In[I + 1] + C[2] * In[I + 2] +
             C[3] * In[I + 3] + C[4] * In[I + 4] + C[5] * In[I + 5] +
             C[6] * In[I + 6];
}

// Joining the chains saves instructions, but lengthens the recurrence.
double gather(const double *A, const double *B, const int *Index, long N) {
  double Sum = 0;
  for (long I = 0; I < N; I++)
    Sum += A[4 * I] * B[Index[4 * I]] + A[4 * I + 1] * B[Index[4 * I + 1]] +
           A[4 * I + 2] * B[Index[4 * I + 2]] +
           A[4 * I + 3] * B[Index[4 * I + 3]];
  return Sum;
}
