// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Gives live ranges other registers once the allocator is done.
//
//   mv   a3, a0       2 bytes
//   lw   t0, 0(a3)    4                   lw   a3, 0(a0)    2
//   and  a1, t0, a2   4           =>      and  a2, a2, a3   2
//
// The allocator weighs spills, and takes any free register. Here each copy and
// each long encoding has a price, and ranges trade registers to lower the sum.

#include "Recolor/Recolor.h"
#include "Recolor/Search.h"
#include "Target/TargetTraits.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;

namespace refold {

using namespace recolor;

/// These say where values are, or hand them over, in ways that live ranges do
/// not show in full.
static bool hasHiddenRegisterUses(const MachineFunction &MF,
                                  const LiveIntervals &LIS) {
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  return MF.exposesReturnsTwice() || MF.hasEHFunclets() || MF.callsEHReturn() ||
         MF.callsUnwindInit() || Frame.hasStackMap() || Frame.hasPatchPoint() ||
         MF.getFunction().hasGC() ||
         any_of(LIS.getRegMaskSlots(), [&](SlotIndex At) {
           const MachineInstr *Call = LIS.getInstructionFromIndex(At);
           return Call && Call->getOpcode() == TargetOpcode::STATEPOINT;
         });
}

Reassignments findBetterRegisters(const MachineFunction &MF,
                                  const RecolorInputs &In, RuleGate &Gate) {
  Gate.consider(Rule::Recolor, MF.front());
  if (hasHiddenRegisterUses(MF, In.LIS))
    return {};
  InterferenceGraph Graph(MF, In.Colors, In.LIS, In.VRM);
  if (Graph.Nodes.size() == NumColors)
    return {};
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  ColorSet Saved = 0, Low = In.Sizes.LowRegisters;
  for (const MCPhysReg *Reg = MRI.getCalleeSavedRegs(); *Reg; ++Reg)
    Saved |= In.Colors.colorsOf(*Reg);
  SmallVector<Preference, 0> Preferences =
      findPreferences(MF, Graph, In, Saved, Gate);
  if (Preferences.empty())
    return {};
  Graph.connect(In.LIS);
  if (ColorSet Scratch = prologueScratch(MF);
      declineIf(Scratch, "the prologue may overwrite some registers"))
    for (Node &N : Graph.Nodes)
      N.Allowed &= ~Scratch | setOf(N.Assigned);

  std::array<int64_t, NumColors> SaveCosts = {};
  forEachColor(Saved, [&](Color C) {
    SaveCosts[C] = Byte * (Low & setOf(C) ? In.Sizes.SaveLowBytes
                                          : In.Sizes.SaveHighBytes);
  });

  Search Coloring(Graph, Preferences, SaveCosts);
  auto Admit = [&](Rule R, const Node &N) {
    return Gate.admit(R, *MRI.reg_instr_nodbg_begin(N.Reg));
  };
  if (Gate.enabled(Rule::PermuteSaved))
    forEachColor(Saved & ~Low & ColorSet(AnyRegister), [&](Color From) {
      forEachColor(Saved & Low, [&](Color To) {
        if (Coloring.usedColors() & setOf(From))
          Coloring.exchange(From, To, Admit);
      });
    });
  // No further register is to be saved, nor, where speed counts, the prologue
  // needed on more paths.
  ColorSet Unused = Saved & ~Coloring.usedColors();
  bool ForSize = MF.getFunction().hasOptSize();
  for (Node &N : drop_begin(Graph.Nodes, NumColors))
    N.Allowed &= ~(ForSize || (Saved & setOf(N.Assigned)) ? Unused : Saved);
  if (Gate.enabled(Rule::Recolor))
    Coloring.improve(Admit);

  Reassignments Changes;
  for (const Node &N : drop_begin(Graph.Nodes, NumColors))
    if (MCRegister Chosen = Graph.registerOf(N);
        Chosen != In.VRM.getPhys(N.Reg))
      Changes.emplace_back(N.Reg, Chosen);
  return Changes;
}

} // namespace refold
