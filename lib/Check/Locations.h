// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_CHECK_LOCATIONS_H
#define REFOLD_CHECK_LOCATIONS_H

#include "Check/FunctionSnapshot.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"

namespace refold::check {

/// A place that holds a value: a register unit or a virtual register, numbered
/// in that order. Zero is none.
using Location = uint32_t;

/// Numbers the locations that either version of a function mentions.
class Locations {
public:
  Locations(const llvm::MachineFunction &MF, const FunctionSnapshot &Old,
            const FunctionSnapshot &New);

  /// How many locations are not virtual registers.
  unsigned numPhysical() const { return Owner.size(); }
  unsigned size() const { return numPhysical() + NumVirtual; }
  bool isVirtual(Location L) const { return L >= numPhysical(); }
  Location ofVirtual(llvm::Register Reg) const {
    return numPhysical() + virtualIndex(Reg);
  }

  /// In lane order, so that like registers have like parts.
  llvm::ArrayRef<Location> unitsOf(llvm::Register Reg) const {
    auto [Begin, Count] = RegisterUnits[Reg.id()];
    return llvm::ArrayRef(UnitLists).slice(Begin, Count);
  }

  /// Whether liveness flags and lists say nothing about \p L.
  bool alwaysLive(Location L) const { return AlwaysLive[L]; }
  bool isConstant(Location L) const { return Constant[L]; }
  void markLiveIns(const Block &B, llvm::BitVector &Live) const;
  llvm::ArrayRef<Location> clobberedBy(const uint32_t *RegMask) const;

  /// What a caller relies on, besides a return's operands.
  llvm::ArrayRef<llvm::MCRegister> preserved() const { return Preserved; }
  /// Where the unwinder hands an exception to a landing pad.
  llvm::ArrayRef<llvm::MCRegister> delivered() const { return Delivered; }

  const llvm::TargetRegisterInfo &TRI;

private:
  unsigned locationsPerUnit(llvm::MCRegister Root) const;
  void add(llvm::MCRegister Reg);
  void addDelivered(const llvm::MachineFunction &MF);
  void addCalleeSaved(const llvm::MachineFunction &MF);

  bool IsARM;
  unsigned NumVirtual;
  /// By the target's unit number; zero where nothing mentions the unit.
  std::vector<Location> UnitLocation;
  /// The smallest register that has each unit.
  std::vector<llvm::MCRegister> Owner;
  std::vector<std::pair<unsigned, unsigned>> RegisterUnits;
  std::vector<Location> UnitLists;
  llvm::SmallVector<llvm::MCRegister, 32> Mentioned, Preserved, Delivered;
  llvm::BitVector AlwaysLive, Constant;
  /// The latest answer of clobberedBy(): most calls share one mask.
  mutable const uint32_t *LastMask = nullptr;
  mutable llvm::SmallVector<Location, 64> Clobbered;
};

} // namespace refold::check

#endif
