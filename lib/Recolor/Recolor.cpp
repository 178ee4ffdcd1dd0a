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

/// Weights are in fractions of a byte.
static constexpr int64_t Byte = 16;
/// What a copy that runs once in each call weighs, besides its bytes.
static constexpr double BytesPerExecutedCopy = 32, MaxFrequency = 1e9;

static void addPreference(const InterferenceGraph &Graph, const ShortForm &Form,
                          int64_t Weight, SmallVectorImpl<Preference> &All) {
  Preference P{{}, {}, Weight, Form.Tie};
  bool MayChange = false;
  for (unsigned At = 0; At != Preference::Size; ++At) {
    unsigned From = std::min(At, Form.Count - 1);
    NodeId N = P.Nodes[At] = Graph.nodeOf(Form.Registers[From]);
    if (N == InterferenceGraph::NoNode)
      return;
    P.Sets[At] = ColorSet(Form.Sets[From])
                 << (Graph.Nodes[N].Assigned / BankSize * BankSize);
    MayChange |= N >= NumColors;
  }
  if (MayChange)
    All.push_back(P);
}

static SmallVector<Preference, 0>
findPreferences(const MachineFunction &MF, const InterferenceGraph &Graph,
                const RecolorInputs &In, bool WithShortForms) {
  SmallVector<Preference, 0> All;
  SmallVector<ShortForm, 4> Forms;
  for (const MachineBasicBlock &MBB : MF) {
    double CopyWeight = In.Sizes.CopyBytes;
    if (!MF.getFunction().hasOptSize())
      CopyWeight +=
          BytesPerExecutedCopy *
          std::min(In.Frequencies.getBlockFreqRelativeToEntryBlock(&MBB),
                   MaxFrequency);
    for (const MachineInstr &MI : MBB.instrs()) {
      if (MI.isCopy()) {
        ShortForm Gone{0, SoftTie::ToSecond};
        Gone.add(MI.getOperand(0), AnyRegister);
        Gone.add(MI.getOperand(1), AnyRegister);
        if (Gone.Count == 2)
          addPreference(Graph, Gone, int64_t(Byte * CopyWeight), All);
      }
      Forms.clear();
      if (WithShortForms)
        In.Sizes.shortForms(MI, Forms);
      for (const ShortForm &Form : Forms)
        if (Form.Count)
          addPreference(Graph, Form, Byte * Form.BytesSaved, All);
    }
  }
  return All;
}

/// These say where values are, or hand them over, in ways that live ranges do
/// not show in full.
static bool hasHiddenRegisterUses(const MachineFunction &MF) {
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  return MF.exposesReturnsTwice() || MF.hasEHFunclets() || MF.callsEHReturn() ||
         MF.callsUnwindInit() || Frame.hasStackMap() || Frame.hasPatchPoint() ||
         MF.getFunction().hasGC();
}

Reassignments findBetterRegisters(const MachineFunction &MF,
                                  const RecolorInputs &In, RuleGate &Gate) {
  Gate.consider(Rule::Recolor, MF.front());
  if (hasHiddenRegisterUses(MF))
    return {};
  InterferenceGraph Graph(MF, In.Colors, In.LIS, In.VRM);
  if (Graph.Nodes.size() == NumColors)
    return {};
  if (ColorSet Scratch = prologueScratch(MF);
      declineIf(Scratch, "the prologue may overwrite some registers"))
    for (Node &N : Graph.Nodes)
      N.Allowed &= ~Scratch | setOf(N.Assigned);
  SmallVector<Preference, 0> Preferences =
      findPreferences(MF, Graph, In, Gate.enabled(Rule::SoftTies));

  const MachineRegisterInfo &MRI = MF.getRegInfo();
  ColorSet Saved = 0, Low = In.Sizes.LowRegisters;
  for (const MCPhysReg *Reg = MRI.getCalleeSavedRegs(); *Reg; ++Reg)
    Saved |= In.Colors.colorsOf(*Reg);
  std::array<int64_t, NumColors> SaveCosts = {};
  forEachColor(Saved, [&](Color C) {
    SaveCosts[C] = Byte * (Low & setOf(C) ? In.Sizes.SaveLowBytes
                                          : In.Sizes.SaveHighBytes);
  });

  Search Coloring(Graph, Preferences, SaveCosts);
  auto Admitting = [&](Rule R) {
    return [&, R](const Node &N) {
      return Gate.admit(R, *MRI.reg_instr_nodbg_begin(N.Reg));
    };
  };
  if (Gate.enabled(Rule::PermuteSaved))
    forEachColor(Saved & ~Low & ColorSet(AnyRegister), [&](Color From) {
      forEachColor(Saved & Low, [&](Color To) {
        if (Coloring.usedColors() & setOf(From))
          Coloring.exchange(From, To, Admitting(Rule::PermuteSaved));
      });
    });
  // No further register is to be saved, nor, where speed counts, the prologue
  // needed on more paths.
  ColorSet Unused = Saved & ~Coloring.usedColors();
  bool ForSize = MF.getFunction().hasOptSize();
  for (Node &N : drop_begin(Graph.Nodes, NumColors))
    N.Allowed &= ~(ForSize || (Saved & setOf(N.Assigned)) ? Unused : Saved);
  if (Gate.enabled(Rule::Recolor))
    Coloring.improve(Admitting(Rule::Recolor));

  Reassignments Changes;
  for (const Node &N : drop_begin(Graph.Nodes, NumColors))
    if (MCRegister Chosen = Graph.registerOf(N);
        Chosen != In.VRM.getPhys(N.Reg))
      Changes.emplace_back(N.Reg, Chosen);
  return Changes;
}

} // namespace refold
