// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each hook decides whether this call is Refold's or stock's, and hands it to
// ordinary code. Trailing arguments that PowerPC has no use for differ between
// LLVM versions; they pass through as Rest.

#include "PowerPC/Hooks.h"
#include "Check/PowerPC/Witness.h"
#include "PowerPC/Combiner.h"
#include "PowerPC/Commute.h"
#include "PowerPC/Copies.h"
#include "PowerPC/Names.h"
#include "PowerPC/Spills.h"
#include "PowerPC/VTablePatch.h"
#include "Support/RuleGate.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace refold::ppc {

using Position = MachineBasicBlock::iterator;

using check::ppc::Witness;

static bool isEnabled(Rule R) { return !options().DisabledRules[unsigned(R)]; }

static bool isOurs(Rule R, const MachineFunction &MF) {
  return isEnabled(R) && !leftToStock(Component::PowerPC, MF.getFunction());
}

/// Like isOurs(), for a call that changes code and so is counted.
static bool admits(Rule R, MachineBasicBlock &MBB, Position At) {
  if (!isOurs(R, *MBB.getParent()))
    return false;
  RuleGate Gate(*MBB.getParent());
  At = skipDebugInstructionsForward(At, MBB.end());
  At == MBB.end() ? Gate.consider(R, MBB) : Gate.consider(R, *At);
  return At == MBB.end() ? Gate.admit(R, MBB) : Gate.admit(R, *At);
}

/// Not counted, since passes and the checker commute on trial. They may even
/// ask about an instruction that is in no function.
static bool commutesWithOurRule(const MachineInstr &MI) {
  return MI.getParent() ? isOurs(Rule::PPCCommute, *MI.getMF())
                        : isEnabled(Rule::PPCCommute);
}

namespace {

struct CopyHook {
  static constexpr auto Method = &TargetInstrInfo::copyPhysReg;
  template <typename Fn, typename... Rest>
  static void run(const TargetInstrInfo &, Fn Stock, MachineBasicBlock &MBB,
                  Position At, const DebugLoc &DL, Register Dest, Register Src,
                  bool Kill, Rest... More) {
    if (!admits(Rule::PPCCopy, MBB, At))
      return Stock(MBB, At, DL, Dest, Src, Kill, More...);
    MachineInstrSpan Emitted(At, &MBB);
    if (!emitCopy(MBB, At, DL, Dest, Src, Kill) || !options().Verify)
      return;
    SmallVector<MachineInstr *> New(
        make_pointer_range(make_range(Emitted.begin(), At)));
    Witness{Rule::PPCCopy, *MBB.getParent(), {}, New}.verifyCopy(Dest, Src,
                                                                 Kill);
  }
};

struct SpillHook {
  static constexpr auto Method = &TargetInstrInfo::storeRegToStackSlot;
  template <typename Fn, typename... Rest>
  static void run(const TargetInstrInfo &, Fn Stock, MachineBasicBlock &MBB,
                  Position At, Register Src, bool Kill, int Slot,
                  const TargetRegisterClass *RC, Rest... More) {
    if (!admits(Rule::PPCSpill, MBB, At))
      return Stock(MBB, At, Src, Kill, Slot, RC, More...);
    if (!emitSpill(MBB, At, Src, Kill, Slot, *RC))
      return;
    MachineFunction &MF = *MBB.getParent();
    if (options().Verify)
      Witness{Rule::PPCSpill, MF, {}, &*std::prev(At)}.verifyStackAccess(
          /*Stores=*/true, Src, Slot, *RC);

    // Frame lowering reserves its scavenging slots by flags that are private to
    // PowerPC. Only stock's hook can set them; its instruction is thrown away.
    // The block is given an ID so that it does not use one up.
    MachineBasicBlock *Scratch = MF.CreateMachineBasicBlock(nullptr, {{0, 0}});
    Stock(*Scratch, Scratch->end(), Src, Kill, Slot, RC, More...);
    Scratch->clear();
    MF.deleteMachineBasicBlock(Scratch);
  }
};

struct ReloadHook {
  static constexpr auto Method = &TargetInstrInfo::loadRegFromStackSlot;
  template <typename Fn, typename... Rest>
  static void run(const TargetInstrInfo &, Fn Stock, MachineBasicBlock &MBB,
                  Position At, Register Dest, int Slot,
                  const TargetRegisterClass *RC, Rest... More) {
    if (!admits(Rule::PPCReload, MBB, At))
      return Stock(MBB, At, Dest, Slot, RC, More...);
    if (emitReload(MBB, At, Dest, Slot, *RC) && options().Verify)
      Witness{Rule::PPCReload, *MBB.getParent(), {}, &*std::prev(At)}
          .verifyStackAccess(/*Stores=*/false, Dest, Slot, *RC);
  }
};

struct CommutableHook {
  static constexpr auto Method = &TargetInstrInfo::findCommutedOpIndices;
  template <typename Fn>
  static bool run(const TargetInstrInfo &TII, Fn Stock, const MachineInstr &MI,
                  unsigned &First, unsigned &Second) {
    if (!hasOwnCommuteRule(MI))
      return TII.TargetInstrInfo::findCommutedOpIndices(MI, First, Second);
    if (!commutesWithOurRule(MI))
      return Stock(MI, First, Second);
    return findCommutable(MI, First, Second);
  }
};

/// Derived for access: the method is protected.
struct CommuteHook : TargetInstrInfo {
  static constexpr auto Method = &CommuteHook::commuteInstructionImpl;
  template <typename Fn>
  static MachineInstr *run(const TargetInstrInfo &TII, Fn Stock,
                           MachineInstr &MI, bool New, unsigned First,
                           unsigned Second) {
    auto Swap = [&] {
      return static_cast<const CommuteHook &>(TII)
          .TargetInstrInfo::commuteInstructionImpl(MI, New, First, Second);
    };
    if (!hasOwnCommuteRule(MI))
      return Swap();
    if (!commutesWithOurRule(MI))
      return Stock(MI, New, First, Second);
    if (!options().Verify || !MI.getParent())
      return commute(MI, First, Second, Swap);
    MachineFunction &MF = *MI.getMF();
    MachineInstr *Before = MF.CloneMachineInstr(&MI);
    MachineInstr *After = commute(MI, First, Second, Swap);
    if (After)
      Witness{Rule::PPCCommute, MF, Before, After}.verifyInstr();
    MF.deleteMachineInstr(Before);
    return After;
  }
};

struct PressureHook {
  static constexpr auto Method = &TargetInstrInfo::shouldReduceRegisterPressure;
  template <typename Fn>
  static bool run(const TargetInstrInfo &, Fn Stock,
                  const MachineBasicBlock *MBB, const RegisterClassInfo *RCI) {
    if (!isOurs(Rule::PPCCombine, *MBB->getParent()))
      return Stock(MBB, RCI);
    return isUnderPressure(*MBB, *RCI);
  }
};

struct PatternsHook {
  static constexpr auto Method = &TargetInstrInfo::getMachineCombinerPatterns;
  template <typename Fn>
  static bool run(const TargetInstrInfo &TII, Fn Stock, MachineInstr &Root,
                  SmallVectorImpl<unsigned> &Patterns, bool UnderPressure) {
    MachineFunction &MF = *Root.getMF();
    if (MF.getTarget().getOptLevel() != CodeGenOptLevel::Aggressive)
      return false;
    if (!isOurs(Rule::PPCCombine, MF))
      return Stock(Root, Patterns, UnderPressure);
    if (std::optional<unsigned> Pattern = matchPattern(Root, UnderPressure))
      Patterns.push_back(*Pattern);
    else if (!TII.TargetInstrInfo::getMachineCombinerPatterns(Root, Patterns,
                                                              UnderPressure))
      return false;
    return RuleGate(MF).admit(Rule::PPCCombine, Root);
  }
};

struct AlternativeHook {
  static constexpr auto Method = &TargetInstrInfo::genAlternativeCodeSequence;
  template <typename Fn, typename IndexMap>
  static void run(const TargetInstrInfo &TII, Fn Stock, MachineInstr &Root,
                  unsigned Pattern, InstrList &New, InstrList &Old,
                  IndexMap &IndexOfDef) {
    if (!isOurs(Rule::PPCCombine, *Root.getMF()))
      return Stock(Root, Pattern, New, Old, IndexOfDef);
    if (Pattern < TARGET_PATTERN_START)
      return TII.TargetInstrInfo::genAlternativeCodeSequence(Root, Pattern, New,
                                                             Old, IndexOfDef);
    buildPattern(Root, Pattern, New, Old);
    for (unsigned I = 0; I + 1 < New.size(); ++I)
      IndexOfDef[New[I]->getOperand(0).getReg()] = I;
  }
};

struct FinalizeHook {
  static constexpr auto Method = &TargetInstrInfo::finalizeInsInstrs;
  template <typename Fn>
  static void run(const TargetInstrInfo &, Fn Stock, MachineInstr &Root,
                  unsigned &Pattern, InstrList &New) {
    if (!isOurs(Rule::PPCCombine, *Root.getMF()))
      return Stock(Root, Pattern, New);
    if (Pattern >= TARGET_PATTERN_START)
      commitPattern(Root, Pattern, New);
  }
};

} // namespace

bool wantsHooks(const TargetMachine &TM) {
  return TM.getTargetTriple().isPPC() &&
         !options().disables(Component::PowerPC);
}

[[noreturn]] static void cannotInstall(const Twine &Why) {
  reportSetupError("cannot install the PowerPC hooks: " + Why +
                   "; use -refold-disable=powerpc to keep stock's");
}

void installHooks(const TargetSubtargetInfo &STI) {
  if (StringRef Name = Names::resolve(STI).missing(); !Name.empty())
    cannotInstall("this LLVM has nothing named " + Name);

  static const auto All =
      overrides<CopyHook, SpillHook, ReloadHook, CommutableHook, CommuteHook,
                PressureHook, PatternsHook, AlternativeHook, FinalizeHook>();
  if (Error Failure = redirect(*STI.getInstrInfo(), All))
    cannotInstall(toString(std::move(Failure)));
}

} // namespace refold::ppc
