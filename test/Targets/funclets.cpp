// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Windows funclets: equal code in different funclets stays apart.
//
// DEFINE: %{triple} =
// DEFINE: %{check} = clang --target=%{triple} -O2 -c -emit-llvm %s -o %t.bc \
// DEFINE:   && %llc %t.bc -O0 -o /dev/null \
// DEFINE:   && %llc %t.bc -O2 -o - | FileCheck %s
//
// REDEFINE: %{triple} = x86_64-windows-msvc
// RUN: %{check}
// REDEFINE: %{triple} = i686-windows-msvc
// RUN: %{check}
// REDEFINE: %{triple} = aarch64-windows-msvc
// RUN: %{check}

extern "C" {
void work(int);
void report(int, int, int) noexcept;
[[noreturn]] void stop() noexcept;
}

struct Guard {
  int Code;
  ~Guard() { report(Code, 0, 0); }
};

// CHECK-LABEL: handlers:
// CHECK:       {{(call[lq]?|bl)[[:space:]]_?stop}}
// CHECK:       "?catch$
// CHECK:       {{(call[lq]?|bl)[[:space:]]_?stop}}
// CHECK:       "?catch$
// CHECK:       {{(call[lq]?|bl)[[:space:]]_?stop}}
extern "C" void handlers(int Choice) {
  try {
    work(Choice);
  } catch (int) {
    report(1, 2, 3);
    stop();
  } catch (...) {
    report(1, 2, 3);
    stop();
  }
  if (Choice) {
    report(1, 2, 3);
    stop();
  }
}

extern "C" int nested(int Count) {
  int Caught = 0;
  for (Guard Outer{1}; Count > 0; --Count) {
    try {
      Guard Inner{Count};
      work(Count % 2 ? 4 : Count);
    } catch (int Code) {
      Guard Handler{Code};
      if (Code > 9)
        throw;
      Caught += Code;
    }
  }
  return Caught;
}
