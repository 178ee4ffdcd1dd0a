// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TwoAddress/Reorder.h"
#include "Machine/RegisterFlags.h"
#include "Support/LLVMCompat.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;

namespace refold::twoaddr {

static constexpr unsigned ShortRegion = 12;
static constexpr unsigned LongRegion = 32;

static bool mayReorder(const Context &C, const InstrList &Region) {
  return none_of(Region, [&](const MachineInstr *MI) {
    if (declineIf(C.TII.isSchedulingBoundary(*MI, MI->getParent(), C.MF),
                  "the target knows of state that operands do not show"))
      return true;
    return declineIf(C.legality().isBarrier(*MI),
                     "nothing crosses a label, a bundle or a side effect");
  });
}

static bool isTiedSource(const MachineInstr &MI, Register Reg) {
  return any_of(MI.all_uses(), [&](const MachineOperand &MO) {
    return MO.isTied() && MO.getReg() == Reg;
  });
}

InstrList regionToLastUse(const Context &C, MachineInstr &MI, Register Reg) {
  MachineBasicBlock &MBB = *MI.getParent();
  unsigned Limit = C.mayMoveGroups() ? LongRegion : ShortRegion;
  InstrList Region;
  for (MachineInstr &Next :
       make_range(MachineBasicBlock::iterator(MI), MBB.end())) {
    if (Next.isDebugOrPseudoInstr())
      continue;
    if (Region.size() == Limit || Next.isCall())
      return {};
    Region.push_back(&Next);
    if (&Next == &MI || !kills(Next, Reg))
      continue;
    // A copy passes the value on, and another tie would need the copy instead.
    if (Next.isCopyLike() || Next.isInsertSubreg())
      return {};
    if (isTiedSource(Next, Reg) &&
        (!Next.isConvertibleTo3Addr() || MI.isConvertibleTo3Addr()))
      return {};
    return Region;
  }
  return {};
}

static bool canMove(const Context &C, const MachineInstr &MI) {
  if (declineIf(!C.legality().isMovable(MI),
                "an ordered access, or one that may trap, keeps its place"))
    return false;
  // Moving an access to an allocatable register would lengthen its fixed range.
  return none_of(MI.operands(), [&](const MachineOperand &MO) {
    return MO.isReg() && MO.getReg().isPhysical() && !MO.isDead() &&
           C.MRI.isAllocatable(MO.getReg());
  });
}

static unsigned latency(const Context &C, const MachineInstr &MI) {
  return C.TII.getInstrLatency(C.MF.getSubtarget().getInstrItineraryData(), MI);
}

static bool isSafeAcrossStores(const MachineInstr &MI) {
  return compat::isSafeToMove(MI, /*SawStore=*/true);
}

/// Calls \p Visit with each kill that would cease to be the last read, and the
/// instruction that would take its place.
static void forEachDisplacedKill(
    const Context &C, const Reordering &Plan,
    function_ref<void(MachineOperand &, MachineInstr &)> Visit) {
  ArrayRef<MachineInstr *> Down = Plan.Down;
  unsigned Crossed = 0;
  for (MachineInstr *Next : Plan.Region) {
    if (Crossed != Down.size() && Next == Down[Crossed]) {
      ++Crossed;
      continue;
    }
    for (MachineOperand &Kill : Next->all_uses()) {
      if (!Kill.isKill())
        continue;
      for (MachineInstr *Reader : reverse(Down.take_front(Crossed)))
        if (any_of(Reader->all_uses(), [&](const MachineOperand &Read) {
              return Read.getReg() && !Read.isUndef() &&
                     C.TRI.regsOverlap(Read.getReg(), Kill.getReg());
            })) {
          Visit(Kill, *Reader);
          break;
        }
    }
  }
}

/// Refuses a plan that crosses a barrier, or that takes the dying source from
/// another tie and so only trades one copy for another.
static std::optional<Reordering> validate(const Context &C, Reordering Plan,
                                          Register Reg) {
  bool BreaksTie = false;
  forEachDisplacedKill(C, Plan, [&](MachineOperand &Kill, MachineInstr &) {
    if (Kill.getReg() == Reg)
      return;
    Plan.Bold = true;
    BreaksTie |= Kill.isTied();
  });
  if (BreaksTie || !mayReorder(C, Plan.Region))
    return std::nullopt;
  return Plan;
}

std::optional<Reordering> planSink(const Context &C, const InstrList &Region,
                                   Register Reg) {
  MachineInstr &First = *Region.front();
  C.Gate.consider(Rule::SinkPastLastUse, First);
  if (!C.legality().maySinkBelow(First, Region.back()) || !canMove(C, First))
    return std::nullopt;
  Reordering Plan{Region, {}, {&First}, /*Sinks=*/true, /*Bold=*/false};
  for (MachineInstr *Next : drop_begin(Region)) {
    if (all_of(Plan.Down, [&](const MachineInstr *Down) {
          return C.legality().maySinkBelow(*Down, Next);
        })) {
      Plan.Up.push_back(Next);
      continue;
    }
    if (Next->readsVirtualRegister(Reg))
      return std::nullopt;
    if (!Next->isCopy() && !canMove(C, *Next))
      return std::nullopt;
    Plan.Bold |= !Next->isCopy() || !Plan.Up.empty();
    Plan.Down.push_back(Next);
  }
  Plan.Bold |= Region.size() > ShortRegion || latency(C, First) > 1 ||
               !isSafeAcrossStores(First) || isTiedSource(*Region.back(), Reg);
  return validate(C, std::move(Plan), Reg);
}

/// Whether \p MI would stall on an input if it ran now.
static bool wouldWait(const Context &C, RegisterEvents &Events,
                      const MachineInstr &MI) {
  return any_of(MI.all_uses(), [&](const MachineOperand &Read) {
    Register Reg = Read.getReg();
    if (!Reg.isVirtual() || !Events.definedAt(Reg) || !C.MRI.hasOneDef(Reg))
      return false;
    const MachineInstr &Def = *C.MRI.def_instr_begin(Reg);
    return !Def.isCopyLike() &&
           latency(C, Def) > Events.now() - Events.definedAt(Reg);
  });
}

std::optional<Reordering> planRaise(const Context &C, RegisterEvents &Events,
                                    const InstrList &Region, Register Reg) {
  C.Gate.consider(Rule::RaiseLastUse, *Region.back());
  if (!C.legality().mayHoistAbove(*Region.back(), Region.front()))
    return std::nullopt;
  Reordering Plan{Region, {}, {}, /*Sinks=*/false, /*Bold=*/false};
  for (MachineInstr *Next : reverse(Region)) {
    bool IsFirst = Next == Region.front();
    if ((IsFirst || !Next->readsVirtualRegister(Reg)) &&
        all_of(Plan.Up, [&](const MachineInstr *Up) {
          return C.legality().mayHoistAbove(*Up, Next);
        })) {
      Plan.Down.push_back(Next);
      continue;
    }
    if (IsFirst || !canMove(C, *Next))
      return std::nullopt;
    Plan.Up.push_back(Next);
  }
  std::reverse(Plan.Up.begin(), Plan.Up.end());
  std::reverse(Plan.Down.begin(), Plan.Down.end());
  const MachineInstr &LastUse = *Region.back();
  Plan.Bold = Region.size() > ShortRegion || Plan.Up.size() > 1 ||
              !isSafeAcrossStores(LastUse) || isTiedSource(LastUse, Reg) ||
              wouldWait(C, Events, LastUse);
  return validate(C, std::move(Plan), Reg);
}

static DebugVariable variableOf(const MachineInstr &Location) {
  return {Location.getDebugVariable(), std::nullopt,
          Location.getDebugLoc()->getInlinedAt()};
}

/// A variable location between \p Sunk and \p InsertPoint that names the result
/// would come too early. It is repeated at \p InsertPoint, unless the variable
/// has been given another location by then.
static void sinkLocations(Context &C, MachineInstr &Sunk,
                          MachineBasicBlock::iterator From,
                          MachineBasicBlock::iterator InsertPoint) {
  SmallDenseSet<DebugVariable, 4> SetLater;
  SmallVector<MachineInstr *, 4> Repeated;
  for (MachineInstr &Location : reverse(make_range(From, InsertPoint))) {
    if (!Location.isDebugValueLike())
      continue;
    bool IsLatest = SetLater.insert(variableOf(Location)).second;
    if (!Location.isDebugValue() ||
        none_of(Sunk.all_defs(), [&](const MachineOperand &Def) {
          return Location.hasDebugOperandForReg(Def.getReg());
        }))
      continue;
    if (IsLatest)
      Repeated.push_back(C.MF.CloneMachineInstr(&Location));
    Location.setDebugValueUndef();
  }
  for (MachineInstr *Location : reverse(Repeated))
    Sunk.getParent()->insert(InsertPoint, Location);
}

void apply(Context &C, const Reordering &Plan) {
  forEachDisplacedKill(C, Plan, [&](MachineOperand &Kill, MachineInstr &Last) {
    Kill.setIsKill(false);
    C.Live.changed(Kill.getReg());
    markKilled(Last, Kill.getReg(), C.TRI);
  });
  MachineBasicBlock &MBB = *Plan.Down.front()->getParent();
  MachineBasicBlock::iterator InsertPoint =
      Plan.Sinks ? std::next(MachineBasicBlock::iterator(Plan.Up.back()))
                 : MachineBasicBlock::iterator(Plan.Down.front());
  for (MachineInstr *Moved : Plan.Sinks ? Plan.Down : Plan.Up) {
    auto OldNext = std::next(MachineBasicBlock::iterator(Moved));
    C.Live.removed(*Moved);
    MBB.splice(InsertPoint, &MBB, Moved);
    C.Live.inserted(*Moved);
    if (Plan.Sinks)
      sinkLocations(C, *Moved, OldNext, InsertPoint);
  }
}

} // namespace refold::twoaddr
