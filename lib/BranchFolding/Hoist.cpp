// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Moves what every successor computes into the block that branches.
//
//   a: test; je c              a: X; test; je c
//   b: X; B              =>    b: B
//   c: C; X                    c: C

#include "BranchFolding/BlockEnding.h"
#include "BranchFolding/Twins.h"
#include "Machine/Iterations.h"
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
class Pile {
public:
  explicit Pile(Block &Arm) : Arm(&Arm) {}

  /// Where the pile ends, after taking in what it now touches.
  Block::iterator grow();
  /// Drops the variable locations that \p Hoisted now overwrites too early.
  void noteRiseAbove(const Folder &F, const MachineInstr &Hoisted);

private:
  Block *Arm;
  MachineInstr *Last = nullptr;
  SmallDenseMap<Register, SmallVector<MachineInstr *, 2>, 2> Locations;
};

class Hoister {
public:
  Hoister(Folder &F, Block &B) : F(F), B(B) {}
  bool run();

private:
  bool mayHoistInto() const;
  void readHead(Block &Arm, Block::iterator From, Instrs &Head) const;

  bool mayRise(ArrayRef<unsigned> Positions,
               ArrayRef<MachineInstr *> Passed) const;
  std::optional<HoistPlan> planFor(unsigned Position);
  void apply(const HoistPlan &Plan);

  Folder &F;
  Block &B;
  bool Bold =
      F.Gate.enabled(Rule::HoistByDependence) && !F.hardensSpeculation();
  SmallVector<Pile, 2> Piles;
  SmallVector<Instrs, 2> Heads;
  std::optional<BlockEnding> Ending;
};

} // namespace

Block::iterator Pile::grow() {
  Block::iterator At = Last ? std::next(Block::iterator(Last)) : Arm->begin();
  for (; At != Arm->end() && isAnnotation(*At); Last = &*At++)
    for (const MachineOperand &MO : locationOperands(*At))
      if (MO.isReg() && MO.getReg())
        Locations[MO.getReg()].push_back(&*At);
  return At;
}

void Pile::noteRiseAbove(const Folder &F, const MachineInstr &Hoisted) {
  for (auto &[Reg, Users] : Locations)
    if (Hoisted.modifiesRegister(Reg, &F.TRI))
      while (!Users.empty())
        forgetLocation(*Users.pop_back_val());
}

bool Hoister::mayHoistInto() const {
  const Node &N = F.Graph[B];
  bool IsSwitch = Bold && N.Out.How == Exit::Opaque && !N.Out.Other &&
                  !B.empty() && B.getLastNonDebugInstr() != B.end() &&
                  B.getLastNonDebugInstr()->isIndirectBranch();
  if (B.succ_size() < 2 || (N.Out.How != Exit::Branch && !IsSwitch))
    return false;
  for (const Block *Arm : B.successors())
    // Legality: another way into the successor would miss the instruction.
    if (Arm->pred_size() != 1 || FlowGraph::isAnchored(*Arm) || Arm == &B)
      return false;
  for (const MachineInstr &Branch : B.terminators())
    // Legality: the operands do not describe all that it does.
    if (!Branch.isDebugInstr() && (!Branch.isBranch() || Branch.isBundle()))
      return false;
  return true;
}

void Hoister::readHead(Block &Arm, Block::iterator From, Instrs &Head) const {
  Head.clear();
  for (MachineInstr &MI : make_range(From, Arm.end())) {
    if (isAnnotation(MI) || MI.isCFIInstruction())
      continue;
    // Legality: nothing crosses it.
    if (F.Moves.isBarrier(MI))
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
    // Legality: on this path it depends on an instruction it would cross.
    if (!F.Moves.mayRiseAbove(*Head[Position], Crossed))
      return false;
  }
  return true;
}

/// A plan for the instruction at \p Position in the first successor.
std::optional<HoistPlan> Hoister::planFor(unsigned Position) {
  const MachineInstr &Model = *Heads.front()[Position];
  SmallVector<unsigned, 2> Positions{Position};
  for (const Instrs &Head : drop_begin(Heads)) {
    auto *Twin = find_if(Head, [&](const MachineInstr *MI) {
      return MI->getOpcode() == Model.getOpcode() && areTwins(Model, *MI);
    });
    if (Twin == Head.end())
      return std::nullopt;
    Positions.push_back(Twin - Head.begin());
  }

  if (!Ending)
    Ending.emplace(F, B, /*FarCompare=*/Bold);
  HoistPlan Plan{{}, Ending->fromCompare(), F.Graph[B].Out.How != Exit::Branch};
  for (auto [Head, At] : zip(Heads, Positions)) {
    MachineInstr &MI = *Head[At];
    // Legality: every copy must be free to move, not just the one that stays.
    if (!F.Moves.isMovable(MI))
      return std::nullopt;
    // Legality: a scheduler could then move it above an access that it needs.
    if (mayRunAheadOf(MI, B))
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
  Block::iterator At = Plan.Passed.front();
  for (MachineInstr *Copy : drop_begin(Plan.Copies))
    absorbTwin(Kept, *Copy);

  F.Moves.noteRiseAbove(Kept, At, B.end());
  for (auto [Top, Copy] : zip(Piles, Plan.Copies)) {
    F.Moves.noteRiseAbove(Kept, Top.grow(), Copy);
    Top.noteRiseAbove(F, Kept);
  }

  B.splice(At, Kept.getParent(), Kept);
  for (MachineInstr *Copy : drop_begin(Plan.Copies))
    Copy->eraseFromParent();
}

bool Hoister::run() {
  if (!mayHoistInto())
    return false;
  for (Block *Arm : B.successors())
    Piles.emplace_back(*Arm);
  Heads.resize(B.succ_size());
  bool Changed = false;
  for (;;) {
    bool AllHaveHeads =
        all_of(zip(B.successors(), Piles, Heads), [&](auto Each) {
          auto &[Arm, Top, Head] = Each;
          readHead(*Arm, Top.grow(), Head);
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
  F.Graph.touch(B);
  for (Block *Arm : B.successors()) {
    F.Graph.updateLiveIns(*Arm);
    F.Graph.touch(*Arm);
  }
  return true;
}

bool hoistCommonCode(Folder &F) {
  if (!F.Gate.enabled(Rule::Hoist))
    return false;
  bool Changed = false;
  BitVector Due = F.Graph.changedLately();
  auto WakeFork = [&](Block &Arm) {
    if (Arm.pred_size() == 1)
      Due.set((*Arm.pred_begin())->getNumber());
  };
  if (!Due.all())
    F.Graph.forEachBlock(F.Graph.changedLately(), WakeFork);
  F.Graph.forEachBlock(Due, [&](Block &B) {
    if (B.succ_size() < 2 || !Hoister(F, B).run())
      return;
    Changed = true;
    WakeFork(B);
    for (Block *Arm : B.successors())
      Due.set(Arm->getNumber());
  });
  return Changed;
}

} // namespace refold
