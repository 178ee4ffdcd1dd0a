// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Sums of products of small integers, which are exact in any order. Each is
// computed in floating point and in integers; the exit status counts the
// disagreements.

int printf(const char *, ...);

typedef double V2 __attribute__((vector_size(16)));
typedef float V4 __attribute__((vector_size(16)));

#define P(I) A[I] * B[I]
#define ROW(J) (A[0] * B[J] - A[1] * B[J + 1] + A[2] * B[J + 2] + A[3] * B[J])
#define OPAQUE __attribute__((noinline))

// X(type, name, statements that leave the result in S)
#define KERNELS(X, T)                                                          \
  X(T, plus, S += P(0) + P(1) + P(2) + P(3) + P(4) + P(5) + P(6) + P(7))       \
  X(T, signs, S += P(0) - P(1) + P(2) - P(3) - P(4) + P(5) - P(6) - P(7))      \
  X(T, minus, S = -S - P(0) - P(1) - P(2) - P(3) - P(4) - P(5))                \
  X(T, nested, S = P(0) - (P(1) - (S + P(2) - A[3]) - (P(4) + B[5])) - P(6))   \
  X(T, add_leaf, S = A[7] + B[7] + P(0) + P(1))                                \
  X(T, late, S = S * A[8] * A[9] * B[8] + P(0) + P(1) + P(2))                  \
  X(T, shared, S = (S + P(0)) * (S - P(1)) + (P(2) - S) * (-S - P(3)))         \
  X(T, rows, S = ROW(0) * ROW(1) - ROW(2) * ROW(3) + ROW(4) * ROW(5))          \
  X(T, horner, for (int I = 0; I < N; I++) S = S * A[0] - B[I])                \
  X(T, affine, for (int I = 0; I < N; I++) Out[I] = -(A[I] * B[0] + S);        \
    S = Out[0] - Out[N - 1])                                                   \
  X(T, carried,                                                                \
    for (int I = 0; I < N; I++) S = P(I) - S * B[9] - P(I + 1) + P(I + 2))

#define DEFINE(T, Name, Code)                                                  \
  OPAQUE T Name##_##T(const T *A, const T *B, T S, T *restrict Out, int N) {   \
    Code;                                                                      \
    return S;                                                                  \
  }
KERNELS(DEFINE, int)
KERNELS(DEFINE, double)
KERNELS(DEFINE, float)
KERNELS(DEFINE, V2)
KERNELS(DEFINE, V4)

// For the register-pressure patterns. The first constant needs a double.
#define LARGE 16777217
OPAQUE double large(double B, double X, double Y) {
  return B + (X - Y) * LARGE;
}
OPAQUE double widened(double B, double X, double Y) {
  return (B + 100 * (X - Y)) * B;
}
OPAQUE float single(float B, float X, float Y) { return B + (X - Y) * 100; }
OPAQUE double selected(double B, double X, double Y, long First) {
  return B + (X - Y) * (First ? LARGE : 100);
}

static int Wrong;
OPAQUE static void expect(const char *What, double Got, double Wanted) {
  if (Got != Wanted)
    Wrong += printf("%s: %f, not %f\n", What, Got, Wanted) > 0;
}

enum { Count = 10 };
static volatile int Rounds = 5;
static int IntA[Count], IntB[Count], IntOut[Count];

#define CHECK(T, Name, Code)                                                   \
  {                                                                            \
    union {                                                                    \
      T Whole;                                                                 \
      Lane Lanes[sizeof(T) / sizeof(Lane)];                                    \
    } Got = {Name##_##T(A, B, (T){0} + (Lane)S, Out, Rounds)};                 \
    for (unsigned I = 0; I < sizeof(T) / sizeof(Lane); I++)                    \
      expect(#Name " " #T, Got.Lanes[I],                                       \
             Name##_int(IntA, IntB, S, IntOut, Rounds));                       \
  }
#define CHECKER(T, Element)                                                    \
  OPAQUE static void check_##T(int S) {                                        \
    typedef Element Lane;                                                      \
    T A[Count], B[Count], Out[Count];                                          \
    for (int I = 0; I < Count; I++) {                                          \
      A[I] = (T){0} + (Lane)IntA[I];                                           \
      B[I] = (T){0} + (Lane)IntB[I];                                           \
    }                                                                          \
    KERNELS(CHECK, T)                                                          \
  }
CHECKER(double, double)
CHECKER(float, float)
CHECKER(V2, double)
CHECKER(V4, float)

int main(void) {
  unsigned Random = 1;
  for (int S = -10; S < 10; S++) {
    for (int I = 0; I < 2 * Count; I++) {
      Random = Random * 1664525 + 1013904223;
      (I % 2 ? IntA : IntB)[I / 2] = (int)(Random >> 16) % 15 - 7;
    }
    check_double(S);
    check_float(S);
    check_V2(S);
    check_V4(S);
    int X = IntA[0], Y = IntB[0];
    expect("large", large(S, X, Y), S + (X - Y) * LARGE);
    expect("widened", widened(S, X, Y), (S + (X - Y) * 100) * S);
    expect("single", single(S, X, Y), S + (X - Y) * 100);
    expect("selected", selected(S, X, Y, S & 1),
           S + (X - Y) * (S & 1 ? LARGE : 100));
  }
  return Wrong != 0;
}
