// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Recolor/InterferenceGraph.h"
#include "Support/Trace.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;

namespace refold::recolor {

NodeId InterferenceGraph::fixedNode(MCRegister Reg) const {
  ColorSet Set = Colors.colorsOf(Reg);
  return has_single_bit(Set) ? countr_zero(Set) : NoNode;
}

const InterferenceGraph::ClassColors &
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
    addRange(Range, Id = Nodes.size() - 1, 0);
  }
}

void InterferenceGraph::addPhysicalRegisters(LiveIntervals &LIS) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  const TargetRegisterInfo &TRI = *MRI.getTargetRegisterInfo();
  ColorSet Wanted = 0;
  for (const Node &N : Nodes)
    Wanted |= N.Allowed;
  forEachColor(Wanted, [&](Color C) {
    MCRegister Reg = Colors.registerOf(C);
    const LiveRange *Previous = nullptr;
    for (auto Unit : TRI.regunits(Reg)) {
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

/// One sweep in program order. Few segments are open at a time, since each has
/// a register of its own.
void InterferenceGraph::connect() {
  sort(Segments,
       [](const Segment &A, const Segment &B) { return A.Start < B.Start; });
  SmallVector<std::pair<NodeId, NodeId>, 0> Pairs;
  SmallVector<unsigned, 0> Ends(Nodes.size());
  SmallVector<Segment, NumColors> Open;
  for (const Segment &Next : Segments) {
    erase_if(Open, [&](const Segment &S) { return S.End <= Next.Start; });
    for (const Segment &S : Open)
      if (S.Owner == NoNode || Next.Owner == NoNode) {
        if (S.Owner != Next.Owner)
          Nodes[std::min(S.Owner, Next.Owner)].Allowed &=
              ~(S.Taken | Next.Taken);
      } else if (Nodes[S.Owner].Assigned / BankSize ==
                 Nodes[Next.Owner].Assigned / BankSize) {
        Pairs.emplace_back(S.Owner, Next.Owner);
        ++Ends[S.Owner];
        ++Ends[Next.Owner];
      }
    Open.push_back(Next);
  }
  Edges.resize_for_overwrite(2 * Pairs.size());
  unsigned Start = 0;
  for (auto [N, End] : zip(Nodes, Ends)) {
    N.Neighbours = ArrayRef(Edges).slice(Start, End);
    Start += std::exchange(End, Start);
  }
  for (auto [A, B] : Pairs) {
    Edges[Ends[A]++] = B;
    Edges[Ends[B]++] = A;
  }
}

InterferenceGraph::InterferenceGraph(const MachineFunction &MF,
                                     const ColorMap &Colors, LiveIntervals &LIS,
                                     const VirtRegMap &VRM)
    : MF(MF), Colors(Colors), Zero(LIS.getSlotIndexes()->getZeroIndex()) {
  for (Color C = 0; C != NumColors; ++C)
    Nodes.push_back({Register(), C, 0, {}});
  addVirtualRegisters(LIS, VRM);
  if (Nodes.size() == NumColors)
    return;
  addPhysicalRegisters(LIS);
  connect();

  // A mask may keep a register's lower half and not the rest, so it is asked
  // about the registers of each node's own class.
  BitVector Kept;
  for (Node &N : drop_begin(Nodes, NumColors)) {
    if (LIS.checkRegMaskInterference(LIS.getInterval(N.Reg), Kept)) {
      const ClassColors &Class = colorsOf(*MF.getRegInfo().getRegClass(N.Reg));
      forEachColor(N.Allowed, [&](Color C) {
        if (declineIf(!Kept[Class.Registers[C]],
                      "a call clobbers the register"))
          N.Allowed &= ~setOf(C);
      });
    }
    // The allocator lets a copy of a fixed register overlap it.
    N.Allowed |= setOf(N.Assigned);
  }
}

} // namespace refold::recolor
