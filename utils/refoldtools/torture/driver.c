// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Runs programs that are linked together, from the one that the argument
// numbers, and stops at the first that fails.
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

typedef int Main(int, char **);
extern Main *const Mains[];

static jmp_buf Caller;

// What the programs call instead of exit.
_Noreturn void endProgram(int Status) {
  if (Status != 0)
    exit(1);
  longjmp(Caller, 1);
}

int main(int Count, char **Arguments) {
  static int Index;
  for (Index = atoi(Arguments[1]); Mains[Index]; ++Index) {
    char *OwnArguments[] = {Arguments[0], 0};
    if (!setjmp(Caller))
      endProgram(Mains[Index](1, OwnArguments));
    printf("\nprogram %d passed\n", Index);
    fflush(stdout);
  }
  return 0;
}
