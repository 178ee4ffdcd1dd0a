// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "PowerPC/VTablePatch.h"
#include <atomic>
#include <cstring>

using namespace llvm;

namespace refold::ppc {
namespace {

/// PowerPC, too, adds one virtual function, so this one's slot is its last.
struct OneMoreSlot : TargetInstrInfo {
  virtual void last() const = 0;
};

struct Tables {
  void *const *Stock;
  void *const *Patched;
};

} // namespace

/// The offset to the top of the object, and the type information.
static constexpr size_t HeaderSlots = 2;

static std::atomic<void *const *> StockTable;

/// The two variants of the ABI mark a virtual function in different words, and
/// in both the division drops the mark.
static size_t slotOf(MemberPointer Method) {
  return Method.Where / sizeof(void *);
}

static bool isVirtual(MemberPointer Method) {
  return (Method.Where % sizeof(void *) == 1 && Method.Adjustment == 0) ||
         (Method.Where % sizeof(void *) == 0 && Method.Adjustment == 1);
}

static Tables patchCopyOf(void *const *Stock, ArrayRef<Override> Overrides) {
  size_t Slots = slotOf(bit_cast<MemberPointer>(&OneMoreSlot::last)) + 1;
  if (any_of(Overrides, [&](const Override &O) {
        return !isVirtual(O.Method) || slotOf(O.Method) >= Slots;
      }))
    return {Stock, nullptr};

  // Never freed: subtargets may outlive this library's static objects.
  static auto &Copy =
      *new std::vector<void *>(Stock - HeaderSlots, Stock + Slots);
  for (const Override &O : Overrides)
    Copy[HeaderSlots + slotOf(O.Method)] = O.Replacement;
  StockTable.store(Stock, std::memory_order_release);
  return {Stock, &Copy[HeaderSlots]};
}

Error redirect(const TargetInstrInfo &TII, ArrayRef<Override> Overrides) {
  void *Object = const_cast<TargetInstrInfo *>(&TII);
  void *const *Current;
  std::memcpy(static_cast<void *>(&Current), Object, sizeof Current);

  static const Tables Known = patchCopyOf(Current, Overrides);
  if (!Known.Patched)
    return createStringError(inconvertibleErrorCode(),
                             "virtual calls do not follow the Itanium C++ ABI");
  if (Current == Known.Stock)
    std::memcpy(Object, static_cast<const void *>(&Known.Patched),
                sizeof Current);
  else if (Current != Known.Patched)
    return createStringError(inconvertibleErrorCode(),
                             "something else has replaced them");
  return Error::success();
}

void *stockMethod(MemberPointer Method) {
  return StockTable.load(std::memory_order_acquire)[slotOf(Method)];
}

} // namespace refold::ppc
