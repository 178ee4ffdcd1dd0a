// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the workloads share. Each takes a number of rounds and prints a checksum
// of what it computed, so that the two builds can be compared.
#ifndef REFOLD_BENCH_WORKLOAD_H
#define REFOLD_BENCH_WORKLOAD_H

#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(Condition)                                                     \
  ((Condition) ? (void)0 : (printf("line %d fails\n", __LINE__), exit(1)))

static unsigned Checksum;

// The same 16-bit numbers on every target.
static inline unsigned nextRandom(void) {
  static unsigned State = 1;
  State = State * 1664525 + 1013904223;
  return State >> 16;
}

static inline void mix(unsigned Value) { Checksum = Checksum * 31 + Value; }

// Samples the bytes, to keep the checksum's own cost out of the measurement.
static inline void mixBytes(const void *Data, size_t Size) {
  mix((unsigned)Size);
  for (size_t I = 0; I < Size; I += 13)
    mix(((const unsigned char *)Data)[I]);
}

static inline int printChecksum(void) { return printf("%08x\n", Checksum) < 0; }

// The file's bytes, followed by a zero.
static inline unsigned char *readFile(const char *Path, size_t *Size) {
  FILE *File = fopen(Path, "rb");
  if (!File) {
    perror(Path);
    exit(1);
  }
  fseek(File, 0, SEEK_END);
  *Size = (size_t)ftell(File);
  rewind(File);
  unsigned char *Bytes = (unsigned char *)calloc(*Size + 1, 1);
  *Size = fread(Bytes, 1, *Size, File);
  fclose(File);
  return Bytes;
}

// An RGB picture with gradients, edges and a little noise.
static inline unsigned char *paintPicture(int Side) {
  unsigned char *Pixels = (unsigned char *)malloc((size_t)Side * Side * 3);
  unsigned Noise = 1;
  for (int I = 0; I < Side * Side; ++I) {
    int X = I % Side, Y = I / Side;
    Noise = Noise * 1664525 + 1013904223;
    Pixels[3 * I] = (unsigned char)(X + Y / 2);
    Pixels[3 * I + 1] = (X / 24 + Y / 16) % 2 ? 200 : 40;
    Pixels[3 * I + 2] = (unsigned char)((X * X + Y * Y) / 256 + (Noise >> 30));
  }
  return Pixels;
}

#endif
