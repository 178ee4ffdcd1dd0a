// The copies that stock leaves because it looks at one block at a time.
// RUN: clang --target=x86_64-linux-gnu -O2 -fno-unroll-loops -fno-vectorize \
// RUN:   -fno-slp-vectorize -S -emit-llvm %s -o %t.ll
// RUN: %llc -O2 %t.ll -o - | FileCheck %s
// RUN: %llc -O2 -refold-disable=commute-chain,convert-chain %t.ll -o - \
// RUN:   | FileCheck %s --check-prefix=OFF

_Noreturn void too_big(void);

// CHECK-LABEL: next_slot:
// CHECK: leaq 40(%rdi), %rax
// CHECK-NEXT: retq
// OFF-LABEL: next_slot:
// OFF: movq %rdi, %rax
long next_slot(long at, long limit) {
  if (at >= limit)
    too_big();
  return at + 40;
}

// CHECK-LABEL: span:
// CHECK: leaq (%r{{[sd]}}i,%r{{[sd]}}i), %rax
// CHECK-NEXT: retq
long span(long a, long b, int ok) {
  if (!ok)
    too_big();
  return a + b;
}

// The total stays in the return register all the way round the loop.
// CHECK-LABEL: sum_until_clear:
// CHECK: Inner Loop Header
// CHECK-NOT: mov{{.*}}%rax
// CHECK: addq %{{.*}}, %rax
// CHECK-NOT: mov{{.*}}%rax
// CHECK: retq
// OFF-LABEL: sum_until_clear:
// OFF: movq %rax, %
unsigned long sum_until_clear(const unsigned long *p, const unsigned long *mask,
                              long n) {
  unsigned long total = 0;
  for (long i = 0; i < n; i++) {
    unsigned long d = p[i] ^ mask[i];
    total += d;
    if (d == 0)
      break;
  }
  return total;
}

// Both addends come into being while the old hash still holds its register.
// CHECK-LABEL: hash:
// CHECK: subl
// CHECK-NEXT: {{movzbl|leal}}
// CHECK-NOT: movl
// CHECK: retq
unsigned hash(const unsigned char *p, long n) {
  unsigned h = 7;
  do
    h = h * 31 + *p++;
  while (--n);
  return h;
}
