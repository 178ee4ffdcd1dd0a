// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// RUN: %to_ir -Oz | %llc -refold-stats 2> %t.stats | FileCheck %s
// RUN: FileCheck %s --check-prefix=FIRED < %t.stats
// RUN: %to_ir -Oz | %native_object -o %t.o && clang %t.o -o %t && %t
// FIRED: refold: merge-assembly 1
//
// RUN: %to_ir -Oz | %llc -refold-disable=merge-assembly | FileCheck %s --check-prefix=APART
// RUN: %to_ir -Oz -DWITH_MACROS | %llc | FileCheck %s --check-prefix=APART
// APART-LABEL: plain:
// APART-COUNT-2: bswapl

#ifdef WITH_MACROS
__asm__(".macro anything\n.endm");
#endif

int first, second;

#define TWO_ARMS(name, text)                                                   \
  __attribute__((noinline)) int name(int x, int *p) {                          \
    if (x) {                                                                   \
      first++;                                                                 \
      __asm__ volatile(text : "+m"(*p)::"eax");                                \
      return 1;                                                                \
    }                                                                          \
    second = 7;                                                                \
    __asm__ volatile(text : "+m"(*p)::"eax");                                  \
    return 1;                                                                  \
  }
#define SWAP "movl %0, %%eax\n\tbswapl %%eax\n\tmovl %%eax, %0"

// CHECK-LABEL: plain:
// CHECK: bswapl
// CHECK-NOT: bswapl
TWO_ARMS(plain, SWAP)

// CHECK-LABEL: with_label:
// CHECK-COUNT-2: bswapl
TWO_ARMS(with_label, "1:" SWAP)

// CHECK-LABEL: numbered:
// CHECK-COUNT-2: bswapl
TWO_ARMS(numbered, "movl $%=, %%eax\n\t" SWAP)

// CHECK-LABEL: with_directive:
// CHECK-COUNT-2: bswapl
TWO_ARMS(with_directive,
         ".pushsection .rodata\n\t.byte 1\n\t.popsection\n\t" SWAP)

// CHECK-LABEL: behind_a_comment:
// CHECK-COUNT-2: bswapl
TWO_ARMS(behind_a_comment, "/* one byte each */ .byte 0x90\n\t" SWAP)

int main(void) {
  int value = 1;
  plain(1, &value);
  int once = value;
  plain(0, &value);
  return !(once == 1 << 24 && value == 1 && first == 1 && second == 7);
}
