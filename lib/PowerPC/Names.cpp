// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "PowerPC/Names.h"
#include "llvm/ADT/StringMap.h"
#include <atomic>

using namespace llvm;

namespace refold::ppc {

static constexpr StringLiteral ClassNames[] = {
#define CLASS(Name) #Name,
#include "PowerPC/Names.def"
};

static constexpr StringLiteral FeatureNames[] = {
#define FEATURE(Id, Name) Name,
#include "PowerPC/Names.def"
};

static std::atomic<const Names *> Resolved;

const Names &names() { return *Resolved.load(std::memory_order_acquire); }

const Names &Names::resolve(const TargetSubtargetInfo &STI) {
  // Never destroyed: a host may still be compiling on a thread when it exits.
  static const Names *const Found = Resolved = new Names(STI);
  return *Found;
}

StringRef Names::spelling(Feature F) {
  return FeatureNames[static_cast<unsigned>(F)];
}

void Names::findOpcodes(const TargetInstrInfo &TII) {
  const StringMap<Op> Wanted = {
#define OPCODE(Name) {#Name, Op::Name},
#define RECENT_OPCODE(Name, FormerName) OPCODE(Name){FormerName, Op::Name},
#include "PowerPC/Names.def"
  };
  Ops.assign(TII.getNumOpcodes(), Op::Other);
  for (unsigned Opcode = 0; Opcode != Ops.size(); ++Opcode)
    if (auto It = Wanted.find(TII.getName(Opcode)); It != Wanted.end()) {
      Ops[Opcode] = It->second;
      Opcodes[static_cast<unsigned>(It->second)] = Opcode;
    }

  static constexpr std::pair<Op, StringLiteral> Required[] = {
#define OPCODE(Name) {Op::Name, StringLiteral(#Name)},
#include "PowerPC/Names.def"
  };
  for (auto [O, Name] : Required)
    if (!has(O))
      Missing = Name;
}

Names::Names(const TargetSubtargetInfo &STI) {
  findOpcodes(*STI.getInstrInfo());

  auto Find = [&](StringRef Name, unsigned Count, auto NameOf) {
    for (unsigned I = 0; I != Count; ++I)
      if (Name == NameOf(I))
        return I;
    Missing = Name;
    return 0U;
  };
  const TargetRegisterInfo &TRI = *STI.getRegisterInfo();
  for (StringRef Name : ClassNames)
    Classes.push_back(
        TRI.getRegClass(Find(Name, TRI.getNumRegClasses(), [&](unsigned I) {
          return TRI.getRegClassName(TRI.getRegClass(I));
        })));

  ArrayRef<SubtargetFeatureKV> All = STI.getAllProcessorFeatures();
  for (StringRef Name : FeatureNames)
    Features.push_back(
        All[Find(Name, All.size(), [&](unsigned I) { return All[I].Key; })]
            .Value);

  RoundingMode =
      Find("RM", TRI.getNumRegs(), [&](unsigned I) { return TRI.getName(I); });
  ScalarPressureSet =
      Find("VSSRC", TRI.getNumRegPressureSets(),
           [&](unsigned I) { return TRI.getRegPressureSetName(I); });
}

} // namespace refold::ppc
