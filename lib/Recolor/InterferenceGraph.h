// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_RECOLOR_INTERFERENCEGRAPH_H
#define REFOLD_RECOLOR_INTERFERENCEGRAPH_H

#include "Recolor/ColorMap.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/VirtRegMap.h"

namespace refold::recolor {

using NodeId = uint32_t;

/// A live range that may be given another register. The first NumColors nodes
/// stand for the registers themselves, and for ranges that cannot leave them.
struct Node {
  llvm::Register Reg;
  Color Assigned = 0;
  /// By its class, and by the fixed registers and calls that it lives across.
  ColorSet Allowed = 0;
  /// The other nodes that are live at the same time.
  llvm::ArrayRef<NodeId> Neighbours;
};

/// The allocator's result, in a form in which changes are quick to try.
class InterferenceGraph {
public:
  static constexpr NodeId NoNode = ~0U;

  InterferenceGraph(const llvm::MachineFunction &MF, const ColorMap &Colors,
                    llvm::LiveIntervals &LIS, const llvm::VirtRegMap &VRM);

  /// Until this is called, nodes have no neighbours and only their class limits
  /// them.
  void connect(llvm::LiveIntervals &LIS);

  /// NoNode if \p Reg has no one color.
  NodeId nodeOf(llvm::Register Reg) const {
    return Reg.isVirtual() ? ByIndex[Reg.virtRegIndex()]
                           : fixedNode(Reg.asMCReg());
  }
  /// The register of \p N's class that has the color it is assigned.
  llvm::MCRegister registerOf(const Node &N) const;

  llvm::SmallVector<Node, 0> Nodes;
  /// The colors that are in use whatever happens to the nodes.
  ColorSet Pinned = 0;

private:
  struct ClassColors {
    ColorSet Allowed = 0;
    std::array<llvm::MCPhysReg, NumColors> Registers = {};
    /// The mask last asked about, and the colors that it keeps.
    const uint32_t *Mask = nullptr;
    ColorSet Kept = 0;
  };
  /// A segment of a node, or else a stretch in which some colors are taken.
  struct Segment {
    unsigned Start, End;
    NodeId Owner;
    ColorSet Taken;
  };

  NodeId fixedNode(llvm::MCRegister Reg) const;
  ClassColors &colorsOf(const llvm::TargetRegisterClass &Class);
  void addRange(const llvm::LiveRange &Range, NodeId Owner, ColorSet Taken);
  void addVirtualRegisters(llvm::LiveIntervals &LIS,
                           const llvm::VirtRegMap &VRM);
  void addPhysicalRegisters(llvm::LiveIntervals &LIS);
  void noteCall(NodeId Across, const uint32_t *Mask);
  void sweep(const llvm::LiveIntervals &LIS);
  void listNeighbours(llvm::ArrayRef<std::pair<NodeId, NodeId>> Pairs);

  const llvm::MachineFunction &MF;
  const ColorMap &Colors;
  llvm::SlotIndex Zero;
  llvm::SmallDenseMap<const llvm::TargetRegisterClass *, ClassColors, 8>
      Classes;
  llvm::SmallVector<NodeId, 0> ByIndex, Edges;
  /// By node: the mask of the last call that it was found to live across.
  llvm::SmallVector<const uint32_t *, 0> LastMasks;
  llvm::SmallVector<Segment, 0> Segments;
};

} // namespace refold::recolor

#endif
