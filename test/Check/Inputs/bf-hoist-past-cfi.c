// Flags: clang --target=x86_64-linux-gnu -O2 -S (compare -mllvm
// -disable-branch-fold) Both arms begin with the same stack release before
// their tail calls. Right result: the unwind table matches the stack pointer at
// every instruction, so a stack adjustment never moves away from its .cfi
// directive.
int refresh(void);
void on_low(int, int), on_high(int, int);
void dispatch(int a, int b) {
  if (refresh() < 100)
    on_low(a, b);
  else
    on_high(a, b);
}
void pick(long key, int mode) {
  extern void lock_it(void), shared(long), exclusive(long);
  lock_it();
  if (mode > 2)
    shared(key);
  else
    exclusive(key);
}
