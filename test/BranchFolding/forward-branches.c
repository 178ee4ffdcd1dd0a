// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The exit that two tests share comes after both, so that each is one `cbz`.
// RUN: clang --target=thumbv7em-none-eabi -Oz -S -emit-llvm %s -o - | %llc -refold-stats 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=cmp
// CHECK-COUNT-2: {{cbn?z}}
// CHECK: refold: size-layout
int *first(int *);
void release(int *);

int *replace(int *Old) {
  if (!*Old)
    return Old;
  int *New = first(Old);
  if (!New)
    return Old;
  release(Old);
  return New;
}
