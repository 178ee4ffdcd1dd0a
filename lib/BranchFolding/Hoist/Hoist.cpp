// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Moves what every successor computes into the block that branches.
//
//   a: test; je c              a: X; test; je c
//   b: X; B              =>    b: B
//   c: C; X                    c: C

#include "BranchFolding/Hoist/BranchSequence.h"
#include "Machine/InstrEquivalence.h"
#include "Machine/LoopVariantPointers.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace refold {

/// How deep into a successor the search goes.
static constexpr unsigned Window = 12;

namespace {

using Instrs = SmallVector<MachineInstr *, Window>;

struct HoistPlan {
  /// One copy from each successor.
  SmallVector<MachineInstr *, 2> Copies;
  /// From the insertion point to the end of the branching block.
  ArrayRef<MachineInstr *> Passed;
  bool ByDependence;
};

/// The annotations that pile up at the top of a successor as the instructions
/// between them leave. Each is looked at once.
class DebugValuePrefix {
public:
  explicit DebugValuePrefix(MachineBasicBlock &Succ) : Succ(&Succ) {}

  /// Where the pile ends, after taking in what it now touches.
  MachineBasicBlock::iterator grow();
  /// Drops the variable locations that \p Hoisted now overwrites too early.
  void noteHoistAbove(const FoldingContext &F, const MachineInstr &Hoisted);

private:
  MachineBasicBlock *Succ;
  MachineInstr *Last = nullptr;
  SmallDenseMap<Register, SmallVector<MachineInstr *, 2>, 2> Locations;
};

class Hoister {
public:
  Hoister(FoldingContext &F, MachineBasicBlock &B) : F(F), B(B) {}
  bool run();

private:
  bool mayHoistInto() const;
  void readHead(MachineBasicBlock &Succ, MachineBasicBlock::iterator From,
                Instrs &Head) const;

  bool mayRise(ArrayRef<unsigned> Positions,
               ArrayRef<MachineInstr *> Passed) const;
  std::optional<HoistPlan> planFor(unsigned Position);
  void apply(const HoistPlan &Plan);

  FoldingContext &F;
  MachineBasicBlock &B;
  bool Bold =
      F.Gate.enabled(Rule::HoistByDependence) && !F.hardensSpeculation();
  SmallVector<DebugValuePrefix, 2> Prefixes;
  SmallVector<Instrs, 2> Heads;
  std::optional<BranchSequence> Ending;
};

} // namespace

MachineBasicBlock::iterator DebugValuePrefix::grow() {
  MachineBasicBlock::iterator At =
      Last ? std::next(MachineBasicBlock::iterator(Last)) : Succ->begin();
  for (; At != Succ->end() && isDebugOrProbe(*At); Last = &*At++)
    for (const MachineOperand &MO : locationOperands(*At))
      if (MO.isReg() && MO.getReg())
        Locations[MO.getReg()].push_back(&*At);
  return At;
}

void DebugValuePrefix::noteHoistAbove(const FoldingContext &F,
                                      const MachineInstr &Hoisted) {
  for (auto &[Reg, Users] : Locations)
    if (Hoisted.modifiesRegister(Reg, &F.TRI))
      while (!Users.empty())
        setLocationUndef(*Users.pop_back_val());
}

bool Hoister::mayHoistInto() const {
  const BlockInfo &N = F.CFG[B];
  bool IsSwitch = Bold && N.Branch.Kind == BranchKind::Unanalyzable &&
                  !N.Branch.FBB && !B.empty() &&
                  B.getLastNonDebugInstr() != B.end() &&
                  B.getLastNonDebugInstr()->isIndirectBranch();
  if (B.succ_size() < 2 ||
      (N.Branch.Kind != BranchKind::Conditional && !IsSwitch))
    return false;
  for (const MachineBasicBlock *Succ : B.successors())
    if (declineIf(Succ->pred_size() != 1 || EditableCFG::isPinned(*Succ) ||
                      Succ == &B,
                  "another way into the successor would miss the instruction"))
      return false;
  for (const MachineInstr &Branch : B.terminators())
    if (declineIf(!Branch.isDebugInstr() &&
                      (!Branch.isBranch() || Branch.isBundle()),
                  "the operands do not describe all that it does"))
      return false;
  return true;
}

void Hoister::readHead(MachineBasicBlock &Succ,
                       MachineBasicBlock::iterator From, Instrs &Head) const {
  Head.clear();
  for (MachineInstr &MI : make_range(From, Succ.end())) {
    if (isDebugOrProbe(MI) || MI.isCFIInstruction())
      continue;
    if (declineIf(F.Motion.isBarrier(MI), "a barrier is in the way"))
      break;
    Head.push_back(&MI);
    if (Head.size() == (Bold ? Window : 1))
      break;
  }
}

bool Hoister::mayRise(ArrayRef<unsigned> Positions,
                      ArrayRef<MachineInstr *> Passed) const {
  Instrs Crossed;
  for (auto [Head, Position] : zip(Heads, Positions)) {
    Crossed.assign(Passed.begin(), Passed.end());
    Crossed.append(Head.begin(), Head.begin() + Position);
    if (declineIf(!F.Motion.mayHoistAbove(*Head[Position], Crossed),
                  "on this path it depends on an instruction it would cross"))
      return false;
  }
  return true;
}

/// A plan for the instruction at \p Position in the first successor.
std::optional<HoistPlan> Hoister::planFor(unsigned Position) {
  const MachineInstr &Model = *Heads.front()[Position];
  SmallVector<unsigned, 2> Positions{Position};
  for (const Instrs &Head : drop_begin(Heads)) {
    auto *Equivalent = find_if(Head, [&](const MachineInstr *MI) {
      return MI->getOpcode() == Model.getOpcode() && F.mayMerge(Model, *MI);
    });
    if (Equivalent == Head.end())
      return std::nullopt;
    Positions.push_back(Equivalent - Head.begin());
  }

  F.Gate.consider(Rule::Hoist, Model);
  if (!Ending)
    Ending.emplace(F, B, /*FarCompare=*/Bold);
  HoistPlan Plan{{},
                 Ending->fromCompare(),
                 F.CFG[B].Branch.Kind != BranchKind::Conditional};
  for (auto [Head, At] : zip(Heads, Positions)) {
    MachineInstr &MI = *Head[At];
    if (declineIf(
            !F.Motion.isMovable(MI),
            "every copy must be free to move, not just the one that stays"))
      return std::nullopt;
    if (declineIf(
            mayAccessLaterIteration(MI, B),
            "a scheduler could then move it above an access that it needs"))
      return std::nullopt;
    Plan.ByDependence |= At != 0 || (MI.mayLoadOrStore() &&
                                     !MI.isDereferenceableInvariantLoad());
    Plan.Copies.push_back(&MI);
  }
  if (Plan.ByDependence && !Bold)
    return std::nullopt;
  if (mayRise(Positions, Plan.Passed))
    return Plan;

  Plan.Passed = Ending->branches();
  Plan.ByDependence = true;
  if (Bold &&
      (Ending->mayPartCompareFromBranch() || Model.isMetaInstruction()) &&
      mayRise(Positions, Plan.Passed))
    return Plan;
  F.Gate.missed(Rule::Hoist, Model,
                "it depends on an instruction it would cross");
  return std::nullopt;
}

void Hoister::apply(const HoistPlan &Plan) {
  MachineInstr &Kept = *Plan.Copies.front();
  MachineBasicBlock::iterator At = Plan.Passed.front();
  for (MachineInstr *Copy : drop_begin(Plan.Copies))
    F.mergeInstrs(Kept, *Copy);

  F.Motion.noteHoistAbove(Kept, At, B.end());
  for (auto [Top, Copy] : zip(Prefixes, Plan.Copies)) {
    F.Motion.noteHoistAbove(Kept, Top.grow(), Copy);
    Top.noteHoistAbove(F, Kept);
  }

  B.splice(At, Kept.getParent(), Kept);
  for (MachineInstr *Copy : drop_begin(Plan.Copies))
    Copy->eraseFromParent();
}

bool Hoister::run() {
  F.Gate.consider(Rule::Hoist, B);
  if (!mayHoistInto())
    return false;
  for (MachineBasicBlock *Succ : B.successors())
    Prefixes.emplace_back(*Succ);
  Heads.resize(B.succ_size());
  bool Changed = false;
  for (;;) {
    bool AllHaveHeads =
        all_of(zip(B.successors(), Prefixes, Heads), [&](auto Each) {
          auto &[Succ, Top, Head] = Each;
          readHead(*Succ, Top.grow(), Head);
          return !Head.empty();
        });
    if (!AllHaveHeads)
      break;
    Ending.reset();
    std::optional<HoistPlan> Plan;
    for (unsigned Position = 0; !Plan && Position != Heads.front().size();
         ++Position)
      Plan = planFor(Position);
    if (!Plan || !F.Gate.admit(Plan->ByDependence ? Rule::HoistByDependence
                                                  : Rule::Hoist,
                               *Plan->Copies.front()))
      break;
    apply(*Plan);
    Changed = true;
  }
  if (!Changed)
    return false;
  F.CFG.touch(B);
  for (MachineBasicBlock *Succ : B.successors()) {
    F.CFG.updateLiveIns(*Succ);
    F.CFG.touch(*Succ);
  }
  return true;
}

bool hoistCommonCode(FoldingContext &F) {
  if (!F.Gate.enabled(Rule::Hoist))
    return false;
  bool Changed = false;
  BitVector Due = F.CFG.changedLately();
  auto RevisitPredecessor = [&](MachineBasicBlock &Succ) {
    if (Succ.pred_size() == 1)
      Due.set((*Succ.pred_begin())->getNumber());
  };
  if (!Due.all())
    F.CFG.forEachBlock(F.CFG.changedLately(), RevisitPredecessor);
  F.CFG.forEachBlock(Due, [&](MachineBasicBlock &B) {
    if (B.succ_size() < 2 || !Hoister(F, B).run())
      return;
    Changed = true;
    RevisitPredecessor(B);
    for (MachineBasicBlock *Succ : B.successors())
      Due.set(Succ->getNumber());
  });
  return Changed;
}

} // namespace refold
