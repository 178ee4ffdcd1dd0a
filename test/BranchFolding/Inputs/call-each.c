// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Calls each function that FUNCTIONS lists, and prints all that it does.
#include <stdio.h>

typedef int Function(int, int *, int, int, double, double);
#define FUNCTION(name) Function name;
#include FUNCTIONS
#undef FUNCTION

static void call(const char *name, Function *f) {
  for (int first = -2; first < 20; first++)
    for (int second = 0; second < 14; second += 7) {
      int memory[5] = {10, 20, 30, 40, 50};
      printf("%s %d:", name, f(first, memory, second, 3, 1.0, 2.0));
      for (int i = 0; i < 5; i++)
        printf(" %d", memory[i]);
      puts("");
    }
}

int main(void) {
#define FUNCTION(name) call(#name, name);
#include FUNCTIONS
}
