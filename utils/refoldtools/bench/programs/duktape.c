// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The duktape engine, running the script named by the second argument.
#include <duktape.c>

#include "workload.h"

int main(int Count, char **Arguments) {
  size_t Size;
  const char *Script = (const char *)readFile(Arguments[2], &Size);
  duk_context *Context = duk_create_heap_default();
  for (int Round = atoi(Arguments[1]); Round > 0; --Round)
    if (duk_peval_string(Context, Script) != 0)
      return fputs(duk_safe_to_string(Context, -1), stderr), 1;
  puts(duk_safe_to_string(Context, -1));
  return 0;
}
