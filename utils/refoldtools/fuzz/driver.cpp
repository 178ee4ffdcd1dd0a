// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Calls each generated function on a few inputs, and prints one line for it: a
// hash of its calls, its results and the memory that it leaves.
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#ifdef __cpp_exceptions
#include <cxxabi.h>
#endif

namespace {
struct alignas(8) Memory {
  uint64_t Writable[4];
  uint64_t Constant[2];
  int64_t Fuel;
  uint64_t Junk;
};

uint64_t Trace;
Memory Slots;
jmp_buf Caller;

uint64_t record(uint64_t Value) {
  Trace = (Trace ^ Value) * 0x9e3779b97f4a7c15 + 1;
  return Trace ^= Trace >> 29;
}

// Calls read and write the memory, so no access may move across one.
uint64_t exchange(uint64_t Value) {
  for (uint64_t Slot : Slots.Writable)
    record(Slot);
  return Slots.Writable[Value % 4] = record(Value);
}
} // namespace

extern "C" {
using Function = uint64_t(Memory *, uint64_t, uint64_t);
extern Function *const Functions[];

uint64_t observe(uint64_t Value) { return exchange(Value); }
uint64_t observe_other(uint64_t Value) { return exchange(~Value) % 8; }
uint64_t observe_many(uint64_t A, uint64_t B, uint64_t C, uint64_t D,
                      uint64_t E, uint64_t F, uint64_t G, uint64_t H,
                      uint64_t I, uint64_t J) {
  const uint64_t Values[] = {A, B, C, D, E, F, G, H, I};
  for (uint64_t Value : Values)
    record(Value);
  return exchange(J);
}
#ifdef __cpp_exceptions
void maybe_throw(uint64_t Value) {
  if (exchange(Value) % 2)
    throw 1;
}
void caught(void *Exception) {
  abi::__cxa_begin_catch(Exception);
  record(1);
  abi::__cxa_end_catch();
}
#endif
#ifdef __ARM_ARCH_6M__
// That core's atomic accesses are calls, and no library has them.
uint32_t __atomic_load_4(const uint32_t *Place, int) { return *Place; }
void __atomic_store_4(uint32_t *Place, uint32_t Value, int) { *Place = Value; }
#endif
void leave(uint64_t Value) {
  exchange(Value);
  longjmp(Caller, 1);
}
}

static void runOnce(Function *F, uint64_t Input) {
  Slots = {{Input, ~Input, 3, Input << 40}, {5, Input * 77}, 4, 0};
  if (!setjmp(Caller))
    record(F(&Slots, Input * 0x0123456789abcdef >> Input * 5, Input % 3));
  exchange(Slots.Fuel);
}

int main() {
  for (Function *const *F = Functions; *F; ++F) {
    Trace = 0;
    for (uint64_t Input = 0; Input != 12; ++Input)
      runOnce(*F, Input);
    printf("%016llx\n", static_cast<unsigned long long>(Trace));
  }
}
