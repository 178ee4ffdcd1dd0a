// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// More values than short encodings can name, some of them live across calls.
int printf(const char *, ...);

struct State {
  unsigned Words[12];
};

__attribute__((noinline)) unsigned rotate(unsigned X, unsigned N) {
  return X << (N & 31) | X >> (-N & 31);
}

__attribute__((noinline)) unsigned mix(struct State *S, unsigned A, unsigned B,
                                       unsigned C, unsigned Rounds) {
  unsigned D = S->Words[0], E = S->Words[1], F = S->Words[2];
  for (unsigned I = 0; I != Rounds; ++I) {
    A = rotate(A ^ D, B) + (E & F);
    B = (B - S->Words[3]) ^ (A >> 3);
    S->Words[4] += C | A;
    C = rotate(C + S->Words[5], E) - (B & D);
    S->Words[6] ^= C >> 5;
    S->Words[7] -= (S->Words[8] | A) & (S->Words[9] ^ B);
    S->Words[10] = (S->Words[11] - S->Words[4]) ^ (S->Words[6] & F);
  }
  return A ^ B ^ C ^ D ^ E ^ F;
}

int main(void) {
  static struct State S = {{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}};
  unsigned Result = mix(&S, 3, 5, 7, 100);
  printf("%x %x %x\n", Result, S.Words[7], S.Words[10]);
  return 0;
}
