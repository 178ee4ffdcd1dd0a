// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <stdio.h>
void route_a(int), route_b(int);
void usual(int x) { printf("usual %d, ", x); }
void rare(int x) { printf("rare %d, ", x); }
int main(void) {
  route_a(5);
  route_a(6);
  route_b(5);
  route_b(6);
}
