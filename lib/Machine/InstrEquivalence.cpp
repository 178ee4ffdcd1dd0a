// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Machine/InstrEquivalence.h"
#include "Machine/Attachments.h"
#include "Machine/MemOperands.h"
#include "Support/FunctionOptions.h"
#include "Support/MergedCallLocation.h"
#include "Support/Trace.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineInstrBundle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PseudoProbe.h"

using namespace llvm;

namespace refold {

/// The flags that a merged instruction has only if both copies did.
static constexpr uint32_t IntersectedFlags =
    FloatingPointFlags | MachineInstr::NoUWrap | MachineInstr::NoSWrap |
    MachineInstr::IsExact | MachineInstr::NoConvergent | MachineInstr::NonNeg |
    MachineInstr::Disjoint | MachineInstr::NoUSWrap |
    compat::NewerIntersectedFlags;

static uint64_t operandBits(const MachineOperand &MO) {
  if (MO.isReg())
    return MO.getReg().id();
  if (MO.isImm())
    return MO.getImm();
  if (MO.isGlobal())
    return reinterpret_cast<uintptr_t>(MO.getGlobal()) + MO.getOffset();
  if (MO.isCPI() || MO.isJTI() || MO.isFI())
    return MO.getIndex();
  return MO.isRegMask() || MO.isMetadata() ? 0 : uint64_t(hash_value(MO));
}

uint64_t equivalenceHash(const MachineInstr &MI) {
  constexpr uint64_t OddMultiplier = 0x9e3779b97f4a7c15;
  uint64_t Hash = MI.getOpcode();
  for (const MachineOperand &MO : MI.operands())
    Hash = Hash * OddMultiplier + operandBits(MO);
  // DenseMap reserves the two highest keys.
  return (Hash * OddMultiplier) >> 1;
}

/// An instruction with those bundled behind it.
template <typename Instr> static auto bundleOf(Instr &MI) {
  return make_range(MI.getIterator(), getBundleEnd(MI.getIterator()));
}

/// A probe is known by the calls it was inlined through, and a call carries its
/// probe in its discriminator.
static bool sameProbe(const MachineInstr &A, const MachineInstr &B) {
  if (!A.isPseudoProbe() && !A.isCall(MachineInstr::IgnoreBundle))
    return true;
  const DILocation *X = A.getDebugLoc(), *Y = B.getDebugLoc();
  if (X == Y)
    return true;
  auto Probe = [](const DILocation *Loc) {
    return Loc && DILocation::isPseudoProbeDiscriminator(
                      Loc->getDiscriminator())
               ? Loc->getDiscriminator()
               : 0;
  };
  if (A.isPseudoProbe())
    return (X ? X->getInlinedAt() : nullptr) ==
           (Y ? Y->getInlinedAt() : nullptr);
  if (!Probe(X) && !Probe(Y))
    return true;
  return !A.getMF()->getFunction().getParent()->getNamedMetadata(
             PseudoProbeDescMetadataName) ||
         (Probe(X) == Probe(Y) && X->getInlinedAt() == Y->getInlinedAt());
}

/// Whether a backtrace can name \p MI's line.
static bool isCallSite(const MachineInstr &MI) {
  return MI.isCall() || MI.getDesc().isTrap();
}

/// Whether \p MI is instructions and nothing else.
static bool isPlainAssembly(const MachineInstr &MI) {
  const Function &F = MI.getMF()->getFunction();
  StringRef Text = MI.getOperand(0).getSymbolName();
  // A macro from the module's own assembly could hide anything.
  if (MI.getOpcode() != TargetOpcode::INLINEASM ||
      optionsFor(F).KeepCallSites ||
      !F.getParent()->getModuleInlineAsm().empty())
    return false;
  // %= has become ${:uid}.
  if (declineIf(Text.find_first_of(":=") != StringRef::npos,
                "assembly may define a label, or count its own copies"))
    return false;
  SmallVector<StringRef, 4> Statements;
  SplitString(Text, Statements, "\n;");
  return require(
      !Text.contains("/*") &&
          none_of(Statements,
                  [](StringRef S) { return S.ltrim().starts_with("."); }),
      "a directive may act once for each copy");
}

/// Copies of assembly differ in where they would report an error.
static bool haveSameOperands(const MachineInstr &A, const MachineInstr &B) {
  if (!A.isInlineAsm() || A.isBundled())
    return A.isIdenticalTo(B);
  return A.getOpcode() == B.getOpcode() &&
         std::equal(A.operands_begin(), A.operands_end(), B.operands_begin(),
                    B.operands_end(),
                    [](const MachineOperand &X, const MachineOperand &Y) {
                      return (X.isMetadata() && Y.isMetadata()) ||
                             X.isIdenticalTo(Y);
                    });
}

bool haveMergeableAttributes(const MachineInstr &A, const MachineInstr &B) {
  if (declineIf(A.getFlag(MachineInstr::NoMerge) ||
                    B.getFlag(MachineInstr::NoMerge),
                "the user asked for each copy to stay"))
    return false;
  // Whatever their lines, or -g would change the code.
  if (declineIf(isCallSite(A) &&
                    optionsFor(A.getMF()->getFunction()).KeepCallSites,
                "the user asked for each call site to stay"))
    return false;
  if (A.isInlineAsm() && !isPlainAssembly(A))
    return false;
  if (declineIf(A.isConvergent(MachineInstr::IgnoreBundle) ||
                    B.isConvergent(MachineInstr::IgnoreBundle),
                "the set of threads that execute it together would change"))
    return false;
  if (declineIf((A.getFlags() ^ B.getFlags()) &
                    ~(IntersectedFlags | MachineInstr::Unpredictable),
                "a flag that later passes rely on differs"))
    return false;
  if (declineIf(!sameProbe(A, B),
                "the profile would be credited to the wrong call site"))
    return false;
  if (!canMergeMemOperands(A, B))
    return false;
  if (declineIf(any_of(zip(A.operands(), B.operands()),
                       [](const auto &Pair) {
                         const auto &[X, Y] = Pair;
                         return X.isReg() && Y.isReg() &&
                                X.getReg().isVirtual() &&
                                X.isUndef() != Y.isUndef();
                       }),
                "only physical registers get a definition on the other path"))
    return false;
  return require(attachmentsOf(A) == attachmentsOf(B),
                 "one path would get the other's attachments");
}

bool areEquivalent(const MachineInstr &A, const MachineInstr &B) {
  // isIdenticalTo() looks into a bundle only if it has a header.
  return haveSameOperands(A, B) &&
         std::equal(bundleOf(A).begin(), bundleOf(A).end(), bundleOf(B).begin(),
                    bundleOf(B).end(),
                    [&](const MachineInstr &X, const MachineInstr &Y) {
                      return (&X == &A || X.isIdenticalTo(Y)) &&
                             haveMergeableAttributes(X, Y);
                    });
}

bool differInUndef(const MachineInstr &A, const MachineInstr &B) {
  for (auto [X, Y] : zip(bundleOf(A), bundleOf(B)))
    for (auto [Mine, Theirs] : zip(X.operands(), Y.operands()))
      if (Mine.isReg() && Mine.isUndef() != Theirs.isUndef())
        return true;
  return false;
}

static void mergeOperandFlags(MachineOperand &Kept,
                              const MachineOperand &Dropped) {
  if (!Dropped.isUndef())
    Kept.setIsUndef(false);
  if (Kept.isUse() && !Dropped.isKill())
    Kept.setIsKill(false);
  if (Kept.isDef() && !Dropped.isDead())
    Kept.setIsDead(false);
  if (Kept.getReg().isPhysical() && !Dropped.isRenamable())
    Kept.setIsRenamable(false);
}

void mergeAttributes(MachineInstr &KeptBundle,
                     const MachineInstr &DroppedBundle) {
  for (auto [Kept, Dropped] :
       zip(bundleOf(KeptBundle), bundleOf(DroppedBundle))) {
    Kept.setFlags((Kept.getFlags() & Dropped.getFlags()) |
                  ((Kept.getFlags() | Dropped.getFlags()) & ~IntersectedFlags));
    for (auto [Mine, Theirs] : zip(Kept.operands(), Dropped.operands()))
      if (Mine.isReg())
        mergeOperandFlags(Mine, Theirs);
    mergeMemOperands(Kept, Dropped);
    if (Kept.getHeapAllocMarker() != Dropped.getHeapAllocMarker())
      Kept.setHeapAllocMarker(*Kept.getMF(), nullptr);
    if (isCallSite(Kept))
      Kept.setDebugLoc(
          mergeCallLocations(Kept.getDebugLoc(), Dropped.getDebugLoc(),
                             Kept.getMF()->getFunction().getSubprogram()));
    else if (!Kept.isPseudoProbe())
      Kept.setDebugLoc(
          mergeLocations(Kept.getDebugLoc(), Dropped.getDebugLoc()));
    if (Dropped.peekDebugInstrNum())
      Kept.getMF()->substituteDebugValuesForInst(Dropped, Kept);
  }
}

} // namespace refold
