// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Recolor/InterferenceGraph.h"
#include "Support/Trace.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include <numeric>

using namespace llvm;

namespace refold::recolor {

NodeId InterferenceGraph::fixedNode(MCRegister Reg) const {
  ColorSet Set = Colors.colorsOf(Reg);
  return has_single_bit(Set) ? countr_zero(Set) : NoNode;
}

InterferenceGraph::ClassColors &
InterferenceGraph::colorsOf(const TargetRegisterClass &Class) {
  auto [Known, IsNew] = Classes.try_emplace(&Class);
  ClassColors &Result = Known->second;
  if (!IsNew)
    return Result;
  for (MCPhysReg Reg : Class.getRawAllocationOrder(MF)) {
    NodeId C = fixedNode(Reg);
    if (C == NoNode || Result.Registers[C] ||
        declineIf(MF.getRegInfo().isReserved(Reg), "the register is reserved"))
      continue;
    Result.Allowed |= setOf(C);
    Result.Registers[C] = Reg;
  }
  return Result;
}

MCRegister InterferenceGraph::registerOf(const Node &N) const {
  return Classes.find(MF.getRegInfo().getRegClass(N.Reg))
      ->second.Registers[N.Assigned];
}

void InterferenceGraph::addRange(const LiveRange &Range, NodeId Owner,
                                 ColorSet Taken) {
  for (const LiveRange::Segment &S : Range)
    Segments.push_back({unsigned(Zero.distance(S.start)),
                        unsigned(Zero.distance(S.end)), Owner, Taken});
}

void InterferenceGraph::addVirtualRegisters(LiveIntervals &LIS,
                                            const VirtRegMap &VRM) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  ByIndex.assign(MRI.getNumVirtRegs(), NoNode);
  for (auto [Index, Id] : enumerate(ByIndex)) {
    Register Reg = Register::index2VirtReg(Index);
    if (!VRM.hasPhys(Reg) || !LIS.hasInterval(Reg))
      continue;
    MCRegister Physical = VRM.getPhys(Reg);
    ColorSet Taken = Colors.colorsOf(Physical);
    if (!Taken)
      continue;
    const LiveInterval &Range = LIS.getInterval(Reg);
    const ClassColors &Class = colorsOf(*MRI.getRegClass(Reg));
    Id = fixedNode(Physical);
    // A range may outlast its last instruction, and still holds its register.
    if (Id == NoNode || Class.Registers[Id] != Physical || Range.empty() ||
        MRI.reg_nodbg_empty(Reg)) {
      Pinned |= Taken;
      addRange(Range, NoNode, Taken);
      continue;
    }
    Nodes.push_back({Reg, Color(Id), Class.Allowed, {}});
    Id = Nodes.size() - 1;
  }
}

void InterferenceGraph::addPhysicalRegisters(LiveIntervals &LIS) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  const TargetRegisterInfo &TRI = *MRI.getTargetRegisterInfo();
  ColorSet Wanted = 0, Named = Colors.namedIn(MF);
  for (const Node &N : Nodes)
    Wanted |= N.Allowed;
  forEachColor(Wanted, [&](Color C) {
    MCRegister Reg = Colors.registerOf(C);
    const LiveRange *Previous = nullptr;
    for (auto Unit : TRI.regunits(Reg)) {
      // A range is slow to compute, and is there already for a live-in.
      if (!(Named & setOf(C)) && !LIS.getCachedRegUnit(Unit))
        continue;
      const LiveRange &Range = LIS.getRegUnit(Unit);
      // The parts of a register mostly live and die together.
      if (!Range.empty() &&
          (!Previous || Previous->segments != Range.segments)) {
        addRange(Range, NoNode, setOf(C));
        Pinned |= setOf(C);
      }
      Previous = &Range;
    }
  });
}

/// A mask may keep a register's lower half and not the rest, so it is asked
/// about the registers of the node's own class.
void InterferenceGraph::noteCall(NodeId Across, const uint32_t *Mask) {
  if (std::exchange(LastMasks[Across], Mask) == Mask)
    return;
  Node &N = Nodes[Across];
  ClassColors &Class = colorsOf(*MF.getRegInfo().getRegClass(N.Reg));
  if (std::exchange(Class.Mask, Mask) != Mask) {
    Class.Kept = Class.Allowed;
    forEachColor(Class.Allowed, [&](Color C) {
      if (declineIf(MachineOperand::clobbersPhysReg(Mask, Class.Registers[C]),
                    "a call clobbers the register"))
        Class.Kept &= ~setOf(C);
    });
  }
  N.Allowed &= Class.Kept;
}

/// One sweep in program order. Few segments are open at a time, since each has
/// a register of its own.
void InterferenceGraph::sweep(const LiveIntervals &LIS) {
  sort(Segments,
       [](const Segment &A, const Segment &B) { return A.Start < B.Start; });
  SmallVector<std::pair<NodeId, NodeId>, 0> Pairs;
  Pairs.reserve(8 * Segments.size());
  SmallVector<Segment, NumColors> Open;
  LastMasks.resize(Nodes.size());
  ArrayRef<SlotIndex> Calls = LIS.getRegMaskSlots();
  size_t Call = 0;
  auto PassCallsBefore = [&](unsigned Limit) {
    for (; Call != Calls.size(); ++Call) {
      unsigned At = Zero.distance(Calls[Call]);
      if (At >= Limit)
        break;
      for (const Segment &S : Open)
        if (S.Owner != NoNode && S.End > At)
          noteCall(S.Owner, LIS.getRegMaskBits()[Call]);
    }
  };
  for (const Segment &Next : Segments) {
    PassCallsBefore(Next.Start);
    Segment *Kept = Open.begin();
    for (const Segment &S : Open) {
      if (S.End <= Next.Start)
        continue;
      if (S.Owner == NoNode || Next.Owner == NoNode) {
        if (S.Owner != Next.Owner)
          Nodes[std::min(S.Owner, Next.Owner)].Allowed &=
              ~(S.Taken | Next.Taken);
      } else if (Nodes[S.Owner].Assigned / BankSize ==
                 Nodes[Next.Owner].Assigned / BankSize) {
        Pairs.emplace_back(S.Owner, Next.Owner);
      }
      *Kept++ = S;
    }
    Open.erase(Kept, Open.end());
    Open.push_back(Next);
  }
  PassCallsBefore(~0U);
  listNeighbours(Pairs);
}

/// Two ranges of many segments meet many times, and are listed once.
void InterferenceGraph::listNeighbours(
    ArrayRef<std::pair<NodeId, NodeId>> Pairs) {
  SmallVector<unsigned, 0> Ends(Nodes.size());
  for (auto [A, B] : Pairs) {
    ++Ends[A];
    ++Ends[B];
  }
  std::exclusive_scan(Ends.begin(), Ends.end(), Ends.begin(), 0U);
  Edges.resize_for_overwrite(2 * Pairs.size());
  for (auto [A, B] : Pairs) {
    Edges[Ends[A]++] = B;
    Edges[Ends[B]++] = A;
  }
  SmallVector<NodeId, 0> ListedFor(Nodes.size(), NoNode);
  unsigned Read = 0, Written = 0;
  for (NodeId N = 0; N != Nodes.size(); ++N) {
    unsigned First = Written;
    for (; Read != Ends[N]; ++Read) {
      NodeId Other = Edges[Written] = Edges[Read];
      Written += std::exchange(ListedFor[Other], N) != N;
    }
    Nodes[N].Neighbours = ArrayRef(Edges).slice(First, Written - First);
  }
}

InterferenceGraph::InterferenceGraph(const MachineFunction &MF,
                                     const ColorMap &Colors, LiveIntervals &LIS,
                                     const VirtRegMap &VRM)
    : MF(MF), Colors(Colors), Zero(LIS.getSlotIndexes()->getZeroIndex()) {
  Nodes.reserve(NumColors + MF.getRegInfo().getNumVirtRegs());
  for (Color C = 0; C != NumColors; ++C)
    Nodes.push_back({Register(), C, 0, {}});
  addVirtualRegisters(LIS, VRM);
}

void InterferenceGraph::connect(LiveIntervals &LIS) {
  Segments.reserve(4 * Nodes.size());
  for (NodeId N = NumColors; N != Nodes.size(); ++N)
    addRange(LIS.getInterval(Nodes[N].Reg), N, 0);
  addPhysicalRegisters(LIS);
  sweep(LIS);
  // The allocator lets a copy of a fixed register overlap it.
  for (Node &N : drop_begin(Nodes, NumColors))
    N.Allowed |= setOf(N.Assigned);
}

} // namespace refold::recolor
