// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <stdbool.h>
#include <stdio.h>

void alike(bool which);

int next(void) {
  static int last;
  return last += 10;
}
void show(int value) { printf("%d ", value); }
void other(int value) { show(-value); }

int main(void) {
  alike(true);
  alike(false);
}
