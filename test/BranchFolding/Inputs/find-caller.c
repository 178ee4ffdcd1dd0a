// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Unwinds from fatal(), and says whether that led back to main().

#include <stdio.h>
#include <stdlib.h>
#include <unwind.h>
void validate(long, long);
int main(int, char **);
static int depth, found;
static _Unwind_Reason_Code step(struct _Unwind_Context *c, void *unused) {
  if (++depth < 3)
    return _URC_NO_REASON;
  found = _Unwind_GetRegionStart(c) == (_Unwind_Ptr)main;
  puts(found ? "caller found" : "caller lost");
  exit(!found);
}
_Noreturn void fatal(const char *f, ...) {
  _Unwind_Backtrace(step, 0);
  puts("caller lost");
  exit(1);
}
int main(int argc, char **argv) {
  argc > 1 ? validate(1, -1) : validate(-1, 1);
}
