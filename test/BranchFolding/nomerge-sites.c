// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each `nomerge` call keeps its own site, though instruction selection or a late expansion may lose
// the flag.
// DEFINE: %{count} = -o - | FileCheck %s
// DEFINE: %{ir} = -S -emit-llvm %s -o %t.ll
// DEFINE: %{check} = %{ir} && %llc %t.ll %{count} && %llc %t.ll -refold-conservative %{count}
// RUN: clang --target=x86_64-linux-gnu -Os %{check}
// RUN: clang --target=x86_64-linux-gnu -Os -fno-plt -fPIC %{check}
// RUN: clang --target=x86_64-linux-gnu -Os -fzero-call-used-regs=all %{check}
// RUN: clang --target=x86_64-linux-gnu -Os -mspeculative-load-hardening %{check}
// RUN: clang --target=x86_64-linux-gnu -Os -fpatchable-function-entry=4 %{check}
// RUN: clang --target=x86_64-linux-gnu -Os -fxray-instrument -fxray-instruction-threshold=1 %{check}
// RUN: clang --target=i686-linux-gnu -Os -fno-pic %{check}
// RUN: clang --target=aarch64-linux-gnu -Os -mbranch-protection=standard %{check}
// RUN: clang --target=thumbv6m-none-eabi -Os %{check}
// RUN: clang --target=thumbv7em-none-eabi -Os %{check}
// RUN: clang --target=arm-linux-gnueabihf -Os %{check}
// RUN: clang --target=riscv32-unknown-elf -Os %{check}
// RUN: clang --target=powerpc64le-linux-gnu -Os %{check}
// RUN: clang --target=s390x-linux-gnu -Os %{check}
// RUN: clang --target=hexagon -Os %{check}
// RUN: clang --target=sparc -Os %{check}
// RUN: clang --target=loongarch64 -Os %{check}
// RUN: clang --target=msp430 -Os %{check}
// RUN: clang --target=aarch64-linux-gnu -Os %{ir} && %llc %t.ll -global-isel %{count}
// RUN: clang --target=x86_64-linux-gnu -O2 %{ir} && %llc %t.ll -fast-isel %{count}
void report(void);
_Noreturn void die(void);

// CHECK-LABEL: {{^}}tail_calls:
// CHECK-COUNT-3: {{[[:space:]#*%(]}}report
void tail_calls(int a, int *p) {
  if (a == 1) {
    p[0] = 1;
    [[clang::nomerge]] report();
  } else if (a == 50) {
    p[3] = 2;
    p[9] = 1;
    [[clang::nomerge]] report();
  } else {
    p[5] += 3;
    [[clang::nomerge]] report();
  }
}

// CHECK-LABEL: {{^}}call_and_return:
// CHECK-COUNT-3: {{[[:space:]#*%(]}}report
void call_and_return(volatile int *p) {
  if (p[0]) {
    [[clang::nomerge]] report();
    return;
  }
  if (p[1]) {
    [[clang::nomerge]] report();
    return;
  }
  if (p[2]) {
    [[clang::nomerge]] report();
    return;
  }
  p[3] = 1;
}

// CHECK-LABEL: {{^}}no_return:
// CHECK-COUNT-2: {{[[:space:]#*%(]}}die
void no_return(volatile int *p) {
  if (p[0]) [[clang::nomerge]]
    die();
  if (p[1]) [[clang::nomerge]]
    die();
}
