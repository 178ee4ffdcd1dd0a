// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Sets a PHI's input ahead of the calls that several predecessors end with, so
// that those become a common tail.
//
//   a: call f; call g; %phi = -1          a: %phi = -1; call f; call g
//   b: call f; call g; %phi = -2    =>    b: %phi = -2; call f; call g

#include "TwoAddress/Context.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace refold::twoaddr {

/// The value takes a callee-saved register, so fewer calls would not pay.
static constexpr unsigned MinCallsSaved = 3;
static constexpr unsigned MaxCalls = 8, MaxInstrs = 64;

namespace {

/// A block that ends in calls, and then copies to former PHIs.
struct Ending {
  /// The copies, and the constants that only they read, last first.
  SmallVector<MachineInstr *, 2> Moves;
  /// Each callee and where its call's set-up begins, last first.
  SmallVector<std::pair<const GlobalValue *, MachineInstr *>, 4> Calls;
  /// How many of the calls another block ends with.
  unsigned Shared = 0;
};

} // namespace

static bool isConstant(const Context &C, const MachineInstr &MI) {
  return (MI.isAsCheapAsAMove() || MI.getDesc().isRematerializable()) &&
         C.legality().isMovable(MI) && !MI.mayLoad() &&
         all_of(MI.operands(), [&](const MachineOperand &MO) {
           return !MO.isReg() || !MO.getReg() || MO.isDead() ||
                  (MO.isDef() ? MO.getReg().isVirtual()
                              : MO.getReg().isPhysical() &&
                                    C.TRI.isConstantPhysReg(MO.getReg()));
         });
}

static Ending readEnding(const Context &C, MachineBasicBlock &MBB) {
  Ending Found;
  SmallVector<Register, 2> Wanted;
  const GlobalValue *Callee = nullptr;
  unsigned Seen = 0;
  for (MachineInstr &MI :
       reverse(make_range(MBB.begin(), MBB.getFirstTerminator()))) {
    if (MI.isDebugInstr())
      continue;
    if (++Seen > MaxInstrs || Found.Calls.size() == MaxCalls)
      break;
    bool AfterCalls = !Callee && Found.Calls.empty();
    Register Result = MI.getNumOperands() && MI.getOperand(0).isReg()
                          ? MI.getOperand(0).getReg()
                          : Register();
    bool IsCopy = MI.isFullCopy() && MI.getNumOperands() == 2 &&
                  Result.isVirtual() && MI.getOperand(1).getReg().isVirtual();
    bool FeedsPHI = AfterCalls && IsCopy && !C.MRI.hasOneDef(Result) &&
                    C.MRI.hasOneNonDBGUse(Result) &&
                    C.MRI.use_instr_nodbg_begin(Result)->getParent() != &MBB;
    if (FeedsPHI ||
        (is_contained(Wanted, Result) && (IsCopy || isConstant(C, MI)) &&
         C.MRI.hasOneDef(Result) && C.MRI.hasOneNonDBGUse(Result))) {
      Found.Moves.push_back(&MI);
      if (IsCopy)
        Wanted.push_back(MI.getOperand(1).getReg());
    } else if (declineIf(any_of(MI.operands(),
                                [&](const MachineOperand &MO) {
                                  return MO.isReg() &&
                                         is_contained(Wanted, MO.getReg());
                                }),
                         "the value is made, or last read, below the call")) {
      break;
    } else if (MI.isCall()) {
      const auto *Named =
          find_if(MI.operands(), std::mem_fn(&MachineOperand::isGlobal));
      if (Named == MI.operands_end() || Found.Moves.empty())
        break;
      Callee = Named->getGlobal();
    } else if (Callee && C.TII.isFrameInstr(MI) && C.TII.isFrameSetup(MI)) {
      Found.Calls.emplace_back(std::exchange(Callee, nullptr), &MI);
    }
  }
  return Found;
}

static bool hoistMoves(Context &C, const Ending &E) {
  MachineInstr &SetUp = *E.Calls[E.Shared - 1].second;
  MachineBasicBlock &MBB = *SetUp.getParent();
  // Nothing is live in a status register where a call's set-up clobbers it.
  for (const MachineInstr *Move : E.Moves)
    for (const MachineOperand &Def : Move->all_defs())
      if (Def.getReg().isPhysical() &&
          declineIf(!SetUp.definesRegister(Def.getReg(), &C.TRI),
                    "the flags may be live there"))
        return false;
  if (!C.Gate.admit(Rule::ResultBeforeCalls, *E.Moves.front()))
    return false;
  for (MachineInstr *Move : reverse(E.Moves)) {
    // Some may lie above already, and those stay.
    if (none_of(make_range(SetUp.getIterator(), MBB.instr_end()),
                [&](const MachineInstr &MI) { return &MI == Move; }))
      continue;
    C.Live.removed(*Move);
    MBB.splice(SetUp, &MBB, Move);
    C.Live.inserted(*Move);
  }
  return true;
}

bool setResultsBeforeCalls(Context &C) {
  if (!C.MF.getFunction().hasOptSize() ||
      !C.Gate.enabled(Rule::ResultBeforeCalls) || C.MF.exposesReturnsTwice())
    return false;
  bool Changed = false;
  for (MachineBasicBlock &Join : C.MF) {
    if (Join.pred_size() < 2)
      continue;
    C.Gate.consider(Rule::ResultBeforeCalls, Join);
    MapVector<const GlobalValue *, SmallVector<Ending, 2>> ByLastCallee;
    for (MachineBasicBlock *From : Join.predecessors())
      if (From->succ_size() == 1)
        if (Ending E = readEnding(C, *From); !E.Calls.empty())
          ByLastCallee[E.Calls[0].first].push_back(std::move(E));
    for (auto &Group : make_second_range(ByLastCallee)) {
      unsigned Saved = 0;
      for (auto [A, B] : zip(Group, drop_begin(Group))) {
        unsigned Common = 0;
        while (Common != std::min(A.Calls.size(), B.Calls.size()) &&
               A.Calls[Common].first == B.Calls[Common].first)
          ++Common;
        A.Shared = std::max(A.Shared, B.Shared = Common);
        Saved += Common;
      }
      if (Saved >= MinCallsSaved)
        for (const Ending &E : Group)
          Changed |= hoistMoves(C, E);
    }
  }
  return Changed;
}

} // namespace refold::twoaddr
