// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A command interpreter for a heater, fed by a script in place of a UART.

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Heater {
  long Target, Limit, Temperature;
  unsigned Errors;
};

__attribute__((noinline)) static void reply(const char *Text, long Value) {
  printf("%s %ld\n", Text, Value);
}

static void step(struct Heater *H, long Seconds) {
  for (; Seconds > 0; --Seconds) {
    long Gap = H->Target - H->Temperature;
    if (Gap > 8)
      H->Temperature += 4;
    else if (Gap > 0)
      H->Temperature += 1;
    else if (Gap < 0)
      H->Temperature -= 1;
  }
}

__attribute__((noinline)) int execute(struct Heater *H, const char *Line) {
  const char *Space = strchr(Line, ' ');
  if (!Space) {
    reply("error: no value, errors", ++H->Errors);
    return -1;
  }
  char *End;
  errno = 0;
  long Value = strtol(Space, &End, 10);
  if (*End || errno) {
    reply("error: bad number, errors", ++H->Errors);
    return -1;
  }
  switch (*Line) {
  case 'L':
    H->Limit = Value;
    reply("limit", H->Limit);
    return 0;
  case 'T':
    if (Value > H->Limit) {
      reply("error: too hot, errors", ++H->Errors);
      return -1;
    }
    H->Target = Value;
    reply("target", H->Target);
    return 0;
  case 'W':
    step(H, Value);
    reply("temperature", H->Temperature);
    return 0;
  default:
    reply("error: unknown command, errors", ++H->Errors);
    return -1;
  }
}

int main(void) {
  static const char *const Script[] = {"L 80", "T 95",          "T 60",
                                       "W 12", "W 99999999999", "W 10"};
  struct Heater H = {.Temperature = 20};
  for (size_t I = 0; I != sizeof Script / sizeof *Script; ++I)
    execute(&H, Script[I]);
  return H.Temperature != H.Target;
}
