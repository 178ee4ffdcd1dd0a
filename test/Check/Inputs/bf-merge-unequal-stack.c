// Flags: clang --target=x86_64-linux-gnu -Os, link with
// bf-merge-unequal-stack-main.c (compare -mllvm -enable-tail-merge=false) Two
// calls that never return push a different number of arguments. Right result:
// each call site has one stack depth, so they are not merged (or the depths are
// made equal), and the unwind table is right on both paths.
_Noreturn void fatal(const char *, ...);
void validate(long a, long b) {
  if (a < 0)
    fatal("%ld", 1L, 2L, 3L, 4L, 5L, 6L);
  if (b < 0)
    fatal("%ld", 1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L, 9L);
}
