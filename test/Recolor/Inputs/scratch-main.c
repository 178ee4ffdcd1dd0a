// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
long loaded(long *), passed(long *, long, long, long, long, long, long);
long use(char *Buffer, long Value) { return Value; }

int main(void) {
  static long Q[200] = {[9] = 1, [100] = 2, 3, 5, [150] = 1, [199] = 1};
  return loaded(Q) != 31 || passed(Q, 2, 3, 5, 7, 11, 1) != 2310;
}
