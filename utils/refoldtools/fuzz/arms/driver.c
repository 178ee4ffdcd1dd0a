// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Runs each arm of each generated function on inputs that keep only that arm's
// promises. Prints a line for each function: its name, and a hash of its calls,
// its results and the memory that it leaves.
#include "interface.h"
#include <setjmp.h>
#include <stdio.h>
#include <string.h>
#ifdef OBSERVE_EXCEPTIONS
#include <fenv.h>
#endif

enum { TRIES = 4, BUFFER_BYTES = 160 };

static struct Memory memory;
static _Alignas(64) u8 source[BUFFER_BYTES], target[BUFFER_BYTES];
static u32 trace, state;
static jmp_buf caller;

static u32 record(u32 value) {
  trace = (trace ^ value) * 0x9e3779b1 + 1;
  return trace ^= trace >> 15;
}

static void record_bytes(const volatile void *start, size_t size) {
  typedef u32 __attribute__((may_alias)) word;
  for (size_t at = 0; at != size / sizeof(word); ++at)
    record(((const volatile word *)start)[at]);
}

// By their bits, so that the driver raises no floating-point exception.
static void record_double(double value) {
  u64 bits;
  memcpy(&bits, &value, sizeof bits);
  if (bits << 1 > 0x7ffull << 53)
    bits = -1;
  record(bits);
  record(bits >> 32);
}

static void record_float(const float *value) {
  u32 bits;
  memcpy(&bits, value, sizeof bits);
  record(bits << 1 > 0xffu << 24 ? -1 : bits);
}

// Calls read and write the memory, so no access may move across one.
u32 observe(u32 value) {
  record_bytes(memory.i, sizeof memory.i);
  return memory.i[value % SLOTS] = record(value);
}

void report(void) { observe(1); }

u32 observe_many(u32 a, u32 b, u64 c, u32 d, u32 e, u32 f, u32 g, u32 h,
                 u32 i) {
  u32 values[] = {a, b, c, c >> 32, d, e, f, g, h};
  record_bytes(values, sizeof values);
  return observe(i);
}

double observe_double(double value) {
  record_double(value);
  return observe(2) & 1 ? 1.5 : 3;
}

void leave(u32 value) {
  observe(value);
  longjmp(caller, 1);
}

static u32 next(void) {
  state = state * 1664525 + 1013904223;
  return state ^ state >> 16;
}

static float number(u32 needs) {
  float whole = next() % 15 + 1;
  return needs & EXACT ? whole : whole * 1.37f;
}

static void fill(struct Inputs *inputs, struct Arm arm) {
  static const double extremes[] = {
      __builtin_nan(""), __builtin_inf(), -2.5, 1e308, 1e-300, 7};
  u32 alignment = ALIGN32;
  while (alignment > 1 && !(arm.needs & alignment))
    alignment /= 2;
  for (int lane = 0; lane != LANES; ++lane) {
    inputs->va[lane] = number(arm.needs);
    inputs->vb[lane] = number(arm.needs);
    inputs->ia[lane] = next();
    inputs->ib[lane] = next();
  }
  inputs->x = arm.needs & EXACT ? number(EXACT) : number(EXACT) * 1.1;
  inputs->y = number(arm.needs);
  inputs->z = extremes[next() % (sizeof extremes / sizeof *extremes)];
  inputs->f = number(arm.needs);
  inputs->g = number(arm.needs);
  inputs->arm = arm.selector;
  inputs->a = next() & (arm.needs & SMALL ? 255 : -1);
  inputs->b = next() & (arm.needs & SMALL ? 255 : -1);
  inputs->divisor = arm.needs & DIVISOR ? next() % 9 + 1 : 0;
  inputs->c = (u64)inputs->a << 32 | next();
  inputs->in = source + alignment;
  inputs->out = target + alignment;
  inputs->word = &memory.i[next() % SLOTS];
  inputs->maybe = arm.needs & VALID ? &memory.i[1] : NULL;
  inputs->alias = arm.needs & DISJOINT ? memory.h : (u16 *)inputs->word;
}

// A function with a loop takes further arms in its later rounds.
static void run(const struct Function *function, struct Arm first, int arms) {
  memset(&memory, 0, sizeof memory);
  memset(target, 0x17, sizeof target);
  for (int slot = 0; slot != SLOTS; ++slot)
    memory.h[slot] = memory.i[slot] = next();
  memory.rounds = next() % ROUNDS + 1;
  for (u32 round = 0; round != memory.rounds; ++round) {
    struct Arm arm = round ? function->arms[next() % arms] : first;
    fill(&memory.inputs[round], arm.needs & NEVER ? first : arm);
  }
#ifdef OBSERVE_EXCEPTIONS
  feclearexcept(FE_ALL_EXCEPT);
#endif
  if (!setjmp(caller))
    function->call(function->code, &memory);
#ifdef OBSERVE_EXCEPTIONS
  if (function->keeps_exceptions)
    record(fetestexcept(FE_ALL_EXCEPT));
#endif
  record_bytes(memory.i, sizeof memory.i);
  record_bytes(memory.seen, sizeof memory.seen);
  record_bytes(memory.h, sizeof memory.h);
  record_bytes(memory.l, sizeof memory.l);
  record_bytes(memory.iv, sizeof memory.iv);
  record_bytes(target, sizeof target);
  for (int slot = 0; slot != SLOTS; ++slot) {
    record_double(memory.d[slot]);
    for (int lane = 0; lane != LANES; ++lane)
      record_float(&memory.v[slot][lane]);
  }
}

int main(void) {
  for (int at = 0; at != BUFFER_BYTES; ++at)
    source[at] = 0x40 + next() % 2;
  for (const struct Function *function = functions; function->name;
       ++function) {
    // Should the function crash, the output ends in its name.
    printf("%s ", function->name);
    fflush(stdout);
    int arms = 0;
    while (function->arms[arms].selector)
      ++arms;
    trace = state = 0;
    for (int at = 0; at != arms * TRIES; ++at)
      if (!(function->arms[at % arms].needs & NEVER))
        run(function, function->arms[at % arms], arms);
    printf("%08x\n", trace);
  }
  return 0;
}
