// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The addend stays live, which Refold's PowerPC hooks turn to account.

void fan(double *restrict Out, const double *In, double Addend) {
  for (int I = 0; I != 6; ++I)
    Out[3 * I] = __builtin_fma(In[5 * I], In[5 * I + 2], Addend);
}
