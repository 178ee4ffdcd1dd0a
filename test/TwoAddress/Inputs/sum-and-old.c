#include <stdio.h>

void sum_and_old(int a, int b, int out[3]);

int main(void) {
  int out[3];
  sum_and_old(30, 12, out);
  printf("%d %d %d\n", out[0], out[1], out[2]);
}
