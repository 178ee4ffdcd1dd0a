// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The vector table, and what runs before main(). The console and the exit
// status reach QEMU by semihosting.

#include <picolibc.h>
#include <picotls.h>
#include <string.h>
#include <unistd.h>

// From board.ld.
extern char DataStart[], DataEnd[], DataInFlash[], BssStart[], BssEnd[],
    StackTop[];

int main(void);

void reset(void) {
  // The first eight bytes are the thread's control block.
  static _Alignas(8) char ThreadLocals[8 + 56];
  memcpy(DataStart, DataInFlash, DataEnd - DataStart);
  memset(BssStart, 0, BssEnd - BssStart);
  _set_tls(ThreadLocals + 8);
  _exit(main());
}

static void fault(void) { _exit(99); }

__attribute__((section(".vectors"), used)) static const struct {
  void *Stack;
  void (*Reset)(void), (*NMI)(void), (*HardFault)(void);
} Vectors = {StackTop, reset, fault, fault};
