// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/AtExit.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/ManagedStatic.h"
#include "llvm/Support/raw_ostream.h"
#include <mutex>

using namespace llvm;

namespace refold {
namespace {

struct PendingReports {
  std::mutex Lock;
  SmallSetVector<void (*)(raw_ostream &), 4> Printers;

  void flush() {
    std::lock_guard Held(Lock);
    // One write, so that parallel compilations do not mix their lines.
    std::string Text;
    raw_string_ostream Buffer(Text);
    for (auto *Print : Printers.takeVector())
      Print(Buffer);
    // errs() may be destroyed by now.
    raw_fd_ostream(2, /*shouldClose=*/false) << Text;
  }
};

PendingReports &pending() {
  static auto *Reports = new PendingReports;
  return *Reports;
}

struct FlushWhenDestroyed {
  ~FlushWhenDestroyed() { pending().flush(); }
};

} // namespace

void printAtExit(void (*Print)(raw_ostream &)) {
  // lld ends with llvm_shutdown() and _exit(); rustc with exit() alone.
  static ManagedStatic<FlushWhenDestroyed> AtShutdown;
  static FlushWhenDestroyed AtExit;
  (void)*AtShutdown;

  std::lock_guard Held(pending().Lock);
  pending().Printers.insert(Print);
}

} // namespace refold
