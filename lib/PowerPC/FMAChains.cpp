// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   (((s + a*b) - c*d) + e*f) - g*h     =>    ((s + a*b) + e*f) - (c*d + g*h)
//
// Each further chain in a sum of products shortens its critical path and costs
// one instruction. That pays while the processor waits for results, and loses
// once other work keeps it busy. So the sums of a stretch of code are regrouped
// together, with up to 0, 1, 2, ... further chains each, and the version that
// the processor's model times best is kept. It may have fewer chains than the
// machine combiner left, since that looks at one sum at a time.

#include "PowerPC/Ordering.h"
#include "PowerPC/Rewrites.h"
#include "PowerPC/Sums.h"
#include "PowerPC/Timing.h"
#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineLoopInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetSchedule.h"

using namespace llvm;

namespace refold::ppc {

/// Longer stretches are cut, which keeps time and memory linear.
static constexpr unsigned MaxStretch = 1024;
static constexpr unsigned MaxExtraChains = 7;
/// How many PHIs to follow from a use to the previous iteration's definition.
static constexpr unsigned MaxPHIs = 8;
/// The model cannot see the final schedule, so a smaller gain is noise. In a
/// loop it also misses the copies that carry values round.
static constexpr double MinimumGain = 0.03, MinimumLoopGain = 0.06;
/// 1% more instructions must save this many per cent of the time.
static constexpr double SizeWeight = 0.25;

namespace {

/// A recipe for each sum; an empty one leaves it as it is.
struct Version {
  std::vector<Recipe> Recipes;
  Trace Code;
};

class Regrouper {
public:
  Regrouper(Stretch Code, std::vector<Sum> Sums, const MachineLoop *Loop,
            const TargetSchedModel &Model);
  bool run(RuleGate &Gate);

private:
  ValueID valueOf(Register Reg);
  void findCarriedValues(const MachineLoop &Loop);
  const MCSchedClassDesc *classOf(const MachineInstr &MI) const;
  const MCSchedClassDesc *classOf(const Family &Kin, Operation Does);
  SmallVector<Work, 8> workOf(const Sum &S, const Recipe &Steps,
                              ValueID FirstFresh);
  Recipe bestRecipe(const Sum &S, Arrivals &Ready, unsigned MaxExtra);
  Version propose(unsigned MaxExtra);

  Stretch Code;
  std::vector<Sum> Sums;
  const TargetSchedModel &Model;
  MachineFunction &MF;
  DenseMap<Register, ValueID> IDs;
  SmallDenseMap<unsigned, const MCSchedClassDesc *, 8> Classes;
  Trace Original;
};

} // namespace

ValueID Regrouper::valueOf(Register Reg) {
  return IDs.try_emplace(Reg, IDs.size()).first->second;
}

const MCSchedClassDesc *Regrouper::classOf(const MachineInstr &MI) const {
  if (MI.isTransient())
    return nullptr;
  const MCSchedClassDesc *Class = Model.resolveSchedClass(&MI);
  return Class->isValid() ? Class : nullptr;
}

const MCSchedClassDesc *Regrouper::classOf(const Family &Kin, Operation Does) {
  auto [Known, IsNew] = Classes.try_emplace(names().opcode(Kin.Opcodes[Does]));
  if (IsNew) {
    // Some models can tell the class only from an instruction.
    SmallVector<MachineOperand, 3> Inputs(Does < MulAdd ? 2 : 3,
                                          useOf(Register()));
    MachineInstr *Sample =
        buildArithmetic(MF, {&Kin, Does}, Register(), Inputs, DebugLoc(), 0);
    Known->second = classOf(*Sample);
    MF.deleteMachineInstr(Sample);
  }
  return Known->second;
}

Regrouper::Regrouper(Stretch Code, std::vector<Sum> Sums,
                     const MachineLoop *Loop, const TargetSchedModel &Model)
    : Code(Code), Sums(std::move(Sums)), Model(Model), MF(*Code[0]->getMF()) {
  for (const MachineInstr *MI : Code) {
    Work &W = Original.Body.emplace_back();
    W.Class = classOf(*MI);
    W.Loads = MI->mayLoad() && !MI->isDereferenceableInvariantLoad();
    W.Stores = MI->mayStore();
    for (const MachineOperand &MO : MI->explicit_operands())
      if (MO.isReg() && MO.getReg().isVirtual())
        MO.isDef() ? W.Defs.push_back(valueOf(MO.getReg()))
                   : W.Uses.push_back(valueOf(MO.getReg()));
  }
  Original.NumValues = IDs.size();
  // The rest of an outer loop takes too long for its iterations to overlap.
  Original.Repeats = Loop && Loop->isInnermost();
  if (Original.Repeats)
    findCarriedValues(*Loop);
}

void Regrouper::findCarriedValues(const MachineLoop &Loop) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  SmallPtrSet<const MachineInstr *, 32> Inside(Code.begin(), Code.end());
  for (auto [Reg, ID] : IDs) {
    SmallVector<Register, MaxPHIs> Sources = {Reg};
    for (unsigned I = 0; I < Sources.size() && I <= MaxPHIs; ++I) {
      const MachineInstr *Def = MRI.getUniqueVRegDef(Sources[I]);
      if (!Def || !Loop.contains(Def))
        continue;
      if (I != 0 && IDs.contains(Sources[I])) {
        Original.Carried.emplace_back(ID, IDs.at(Sources[I]));
        break;
      }
      if (Def->isPHI() || (Def->isCopy() && !Inside.contains(Def)))
        for (const MachineOperand &Use : Def->all_uses())
          if (Use.getReg().isVirtual())
            Sources.push_back(Use.getReg());
    }
  }
}

SmallVector<Work, 8> Regrouper::workOf(const Sum &S, const Recipe &Steps,
                                       ValueID FirstFresh) {
  SmallVector<Work, 8> Result;
  for (const Step &Next : Steps) {
    Work W{
        classOf(*S.Kin, Next.Does), {ValueID(FirstFresh + Result.size())}, {}};
    for (unsigned In : Next.Inputs)
      if (In >= S.Terms.size())
        W.Uses.push_back(FirstFresh + In - S.Terms.size());
      else
        for (const MachineOperand &Factor : S.Terms[In].Factors)
          W.Uses.push_back(IDs.at(Factor.getReg()));
    Result.push_back(std::move(W));
  }
  Result.back().Defs = Original.Body[S.Positions.back()].Defs;
  return Result;
}

/// The recipe that ends first, and of those the shortest; empty if that is the
/// present shape. Leaves the time of its result in \p Ready.
Recipe Regrouper::bestRecipe(const Sum &S, Arrivals &Ready, unsigned MaxExtra) {
  const MCSchedClassDesc *Fused = classOf(*S.Kin, MulAdd);
  SmallVector<int, 8> TermReady;
  for (const Term &T : S.Terms)
    TermReady.push_back(
        std::max(Ready.of(IDs.at(T.Factors.front().getReg()), Fused),
                 Ready.of(IDs.at(T.Factors.back().getReg()), Fused)));
  ValueID Fresh = Original.NumValues;
  Ready.define({Fused, {Fresh}, {}}, 0);
  int Latency = Ready.of(Fresh, Fused);

  auto Time = [&](const Recipe &Steps) {
    int End = 0;
    if (Steps.empty())
      for (unsigned At : S.Positions)
        End = Ready.add(Original.Body[At]);
    else
      for (const Work &W : workOf(S, Steps, Fresh))
        End = Ready.add(W);
    return End;
  };

  Recipe Best;
  std::pair<int, size_t> BestCost(INT_MAX, 0);
  size_t Fewest = 0;
  for (unsigned Extra = 0; Extra <= MaxExtra; ++Extra) {
    Recipe Steps = group(S, TermReady, Latency, Extra);
    if (Steps.empty())
      continue;
    Fewest = Steps.size() - Extra;
    if (std::pair Cost(Time(Steps), Steps.size()); Cost < BestCost) {
      BestCost = Cost;
      Best = std::move(Steps);
    }
  }
  if (S.Positions.size() <= Fewest + MaxExtra &&
      std::pair(Time({}), S.Positions.size()) <= BestCost)
    Best.clear();
  Time(Best);
  return Best;
}

Version Regrouper::propose(unsigned MaxExtra) {
  // After a few iterations, what a recurrence carries is the latest to arrive.
  Arrivals Ready(*Model.getSubtargetInfo(), Original.NumValues);
  for (unsigned Warm = Original.Repeats ? 3 : 0; Warm; --Warm) {
    for (const Work &W : Original.Body)
      Ready.add(W);
    Ready.nextIteration(Original);
  }

  Version New{std::vector<Recipe>(Sums.size()), Original};
  std::vector<SmallVector<Work, 1>> Placed;
  size_t Next = 0;
  for (auto [At, W] : enumerate(Original.Body)) {
    Placed.push_back({W});
    Ready.add(W);
    if (Next == Sums.size() || Sums[Next].Positions.back() != At)
      continue;
    const Sum &S = Sums[Next];
    const Recipe &Steps = New.Recipes[Next++] = bestRecipe(S, Ready, MaxExtra);
    if (Steps.empty())
      continue;
    for (unsigned Old : S.Positions)
      Placed[Old].clear();
    for (auto [Step, Does] :
         zip_equal(Steps, workOf(S, Steps, New.Code.NumValues)))
      Placed[Step.Position].push_back(Does);
    New.Code.NumValues += Steps.size();
  }
  New.Code.Body.clear();
  for (const auto &Here : Placed)
    append_range(New.Code.Body, Here);
  return New;
}

bool Regrouper::run(RuleGate &Gate) {
  const MCSubtargetInfo &STI = *Model.getSubtargetInfo();
  auto Cost = [&](const Trace &T) {
    double Growth = double(T.Body.size()) / double(Original.Body.size()) - 1;
    return estimateCycles(STI, T, Schedule::LongestPathFirst) *
           (1 + Growth * SizeWeight);
  };
  // Unscheduled, a version may be slower only as far as it is shorter. And the
  // schedulers stop hiding latency in a loop whose recurrence grows.
  auto Unscheduled = [&](const Trace &T) {
    return estimateCycles(STI, T, Schedule::AsWritten) * double(T.Body.size());
  };
  auto CouldLose = [&](const Trace &T) {
    return Unscheduled(T) > Unscheduled(Original) ||
           recurrenceCycles(STI, T) > recurrenceCycles(STI, Original);
  };
  double BestCost =
      Cost(Original) * (1 - (Original.Repeats ? MinimumLoopGain : MinimumGain));
  std::vector<Recipe> Best;
  size_t MostTerms = 0;
  for (const Sum &S : Sums)
    MostTerms = std::max(MostTerms, S.Terms.size());
  for (unsigned Extra = 0; Extra <= MaxExtraChains && Extra < MostTerms;
       ++Extra) {
    Version New = propose(Extra);
    if (double NewCost = Cost(New.Code);
        NewCost < BestCost && !CouldLose(New.Code)) {
      BestCost = NewCost;
      Best = std::move(New.Recipes);
    }
  }
  if (Best.empty()) {
    const MachineInstr &Last = *Code[Sums.back().Positions.back()];
    Gate.consider(Rule::PPCFMAChains, Last);
    Gate.missed(Rule::PPCFMAChains, Last,
                "no other grouping is clearly faster on this processor");
    return false;
  }
  for (MachineInstr *MI : Code)
    MI->clearKillInfo();
  bool Changed = false;
  for (auto [Steps, S] : zip_equal(Best, Sums)) {
    if (Steps.empty())
      continue;
    const MachineInstr &Root = *Code[S.Positions.back()];
    Gate.consider(Rule::PPCFMAChains, Root);
    if (Gate.admit(Rule::PPCFMAChains, Root)) {
      applyRecipe(Code, S, Steps);
      Changed = true;
    }
  }
  return Changed;
}

/// Moving work across one of these could keep many values alive across a call,
/// or change the status that the work leaves.
static bool isBarrier(const MachineInstr &MI) {
  return MI.isCall() || MI.isInlineAsm() || accessesFPStatus(MI);
}

static std::vector<std::vector<MachineInstr *>>
stretchesOf(MachineBasicBlock &MBB) {
  std::vector<std::vector<MachineInstr *>> Found(1);
  for (MachineInstr &MI : MBB) {
    if (MI.isPHI() || MI.isDebugOrPseudoInstr())
      continue;
    if (isBarrier(MI) || Found.back().size() == MaxStretch)
      Found.emplace_back();
    if (!isBarrier(MI))
      Found.back().push_back(&MI);
  }
  return Found;
}

bool regroupSums(MachineFunction &MF, RuleGate &Gate, AAResults &AA) {
  const MCSchedModel &Core = MF.getSubtarget().getSchedModel();
  if (!Core.hasInstrSchedModel() || !Core.isOutOfOrder() ||
      MF.getFunction().hasOptSize())
    return false;

  // Few functions have a sum, so only those pay for these.
  std::optional<MachineLoopInfo> Loops;
  TargetSchedModel Model;
  bool Changed = false;
  for (MachineBasicBlock &MBB : MF) {
    if (none_of(MBB, [](const MachineInstr &MI) { return bool(classify(MI)); }))
      continue;
    bool Regrouped = false;
    for (const std::vector<MachineInstr *> &Code : stretchesOf(MBB)) {
      std::vector<Sum> Sums = findSums(Code, Gate);
      if (Sums.empty())
        continue;
      if (!Loops) {
        MachineDominatorTree Dominators(MF);
        Loops.emplace(Dominators);
        Model.init(&MF.getSubtarget());
      }
      Regrouped |=
          Regrouper(Code, std::move(Sums), Loops->getLoopFor(&MBB), Model)
              .run(Gate);
    }
    if (Regrouped)
      putLongestPathsFirst(MBB, Model, AA);
    Changed |= Regrouped;
  }
  return Changed;
}

} // namespace refold::ppc
