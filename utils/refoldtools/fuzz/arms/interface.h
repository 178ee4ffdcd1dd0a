// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the generated functions and their driver share.

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long long u64;

// What an arm promises of its inputs. The driver breaks every other promise.
enum Need {
  ALIGN2 = 2, // Of `in` and `out`.
  ALIGN4 = 4,
  ALIGN8 = 8,
  ALIGN16 = 16,
  ALIGN32 = 32,
  SMALL = 1 << 6,    // `a` and `b` are below 256.
  EXACT = 1 << 7,    // Floating-point inputs but `z` are small whole numbers.
  DISJOINT = 1 << 8, // `alias` does not point into `*word`.
  VALID = 1 << 9,    // `maybe` is not null.
  DIVISOR = 1 << 10, // `divisor` is not zero.
  NEVER = 1 << 11,   // The arm does not run.
};

enum { MAX_ARMS = 6, ROUNDS = 3, SLOTS = 4, LANES = 8 };

struct Inputs {
  _Alignas(32) float va[LANES], vb[LANES];
  _Alignas(32) u32 ia[LANES], ib[LANES];
  double x, y; // Positive, and their product fits an int.
  double z;    // Anything, infinity and NaN included.
  float f, g;  // As `x` and `y`.
  u32 arm, a, b, divisor;
  u64 c;
  const u8 *in; // Holds a normal floating-point number at every offset.
  u8 *out;
  u32 *word, *maybe;
  u16 *alias;
};

// Floating-point results stay apart from others, since a NaN's bits may vary.
struct Memory {
  u32 i[SLOTS];
  volatile u32 seen[MAX_ARMS];
  u16 h[SLOTS];
  u64 l[SLOTS];
  double d[SLOTS];
  _Alignas(32) float v[SLOTS][LANES];
  _Alignas(32) u32 iv[SLOTS][LANES];
  u32 (*callback)(u32);
  u32 rounds;
  struct Inputs inputs[ROUNDS];
};

struct Function {
  const char *name;
  void (*code)(void);
  void (*call)(void (*code)(void), struct Memory *);
  int keeps_exceptions; // Every floating-point operation in it is strict.
  struct Arm {
    u32 selector, needs;
  } arms[MAX_ARMS + 1]; // Up to a selector of zero.
};

extern const struct Function functions[];

void report(void);
u32 observe(u32);
u32 observe_many(u32, u32, u64, u32, u32, u32, u32, u32, u32);
double observe_double(double);
_Noreturn void leave(u32);
