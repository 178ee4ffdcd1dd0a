// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Recolor/Preferences.h"
#include "Target/TargetTraits.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace refold::recolor {

/// What a copy that runs once in each call weighs, besides its bytes.
static constexpr double BytesPerExecutedCopy = 32, MaxFrequency = 1e9;
/// Whether a later pass will share the code is not known, so these weigh
/// little.
static constexpr int64_t MatchedOperand = Byte, MatchedArgument = Byte / 8;
static constexpr unsigned MaxMatchedTail = 16;

namespace {

class PreferenceFinder {
public:
  PreferenceFinder(const MachineFunction &MF, const InterferenceGraph &Graph,
                   const RecolorInputs &In, ColorSet Saved,
                   const RuleGate &Gate)
      : MF(MF), Graph(Graph), In(In), Saved(Saved), Gate(Gate) {}

  void visit(const MachineBasicBlock &MBB);

  SmallVector<Preference, 0> All;
  bool MayImprove = false;

private:
  Color colorOf(NodeId N) const { return Graph.Nodes[N].Assigned; }
  bool isSaved(NodeId N) const { return Saved & setOf(colorOf(N)); }
  void add(const ShortForm &Form, int64_t Weight, Rule Origin);
  void addTie(const MachineOperand &A, const MachineOperand &B, int64_t Weight,
              Rule Origin);
  void matchArgument(const MachineOperand &Fixed, const MachineOperand &Value);
  const MachineInstr *emittedFrom(const MachineInstr *MI) const;
  void matchTail(const MachineBasicBlock &MBB);

  const MachineFunction &MF;
  const InterferenceGraph &Graph;
  const RecolorInputs &In;
  ColorSet Saved;
  const RuleGate &Gate;
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  EncodingSet Arguments =
      MF.getFunction().hasMinSize() && Gate.enabled(Rule::MatchArguments)
          ? traitsOf(MF).OutlinedArguments
          : 0;
  /// Indices into All, by hash.
  std::array<unsigned, 128> Recents = {};
  /// The first tail seen, by its successor and the shape of its last
  /// instruction.
  SmallDenseMap<std::pair<const MachineBasicBlock *, uint64_t>,
                const MachineInstr *, 16>
      Tails;
};

} // namespace

static bool asksSame(const Preference &A, const Preference &B) {
  return A.Tie == B.Tie && A.Origin == B.Origin && equal(A.Nodes, B.Nodes) &&
         equal(A.Sets, B.Sets);
}

void PreferenceFinder::add(const ShortForm &Form, int64_t Weight, Rule Origin) {
  Preference P{{}, Form.Tie, Origin, {}, Weight};
  bool MayChange = false, InSets = true;
  for (unsigned At = 0; At != Preference::Size; ++At) {
    unsigned From = std::min(At, Form.Count - 1);
    NodeId N = P.Nodes[At] = Graph.nodeOf(Form.Registers[From]);
    if (N == InterferenceGraph::NoNode)
      return;
    P.Sets[At] = ColorSet(Form.Sets[From])
                 << (colorOf(N) / BankSize * BankSize);
    MayChange |= N >= NumColors;
    InSets &= bool(P.Sets[At] & setOf(colorOf(N)));
  }
  if (!MayChange)
    return;
  auto [A, B, C] = P.Nodes;
  // Many instructions ask the same of the same nodes.
  unsigned &Recent =
      Recents[(A * 31 + B * 7 + C + P.Sets[0] % 61) % Recents.size()];
  if (Recent < All.size() && asksSame(All[Recent], P)) {
    All[Recent].Weight += Weight;
    return;
  }
  Recent = All.size();
  All.push_back(P);
  // A value that is saved across a call cannot stay in the call's own register.
  bool IsHopeless = P.Tie == SoftTie::ToSecond && std::min(A, B) < NumColors &&
                    !isSaved(std::min(A, B)) && isSaved(std::max(A, B));
  MayImprove |= !IsHopeless && !isMet(P.Tie, InSets, colorOf(A) == colorOf(B),
                                      colorOf(A) == colorOf(C));
}

void PreferenceFinder::addTie(const MachineOperand &A, const MachineOperand &B,
                              int64_t Weight, Rule Origin) {
  ShortForm Same{0, SoftTie::ToSecond};
  Same.add(A, AnyRegister);
  Same.add(B, AnyRegister);
  if (Same.Count == 2)
    add(Same, Weight, Origin);
}

/// Keeps the Nth argument in the Nth callee-saved register, in every function,
/// so that the outliner meets the same moves around calls more often.
void PreferenceFinder::matchArgument(const MachineOperand &Fixed,
                                     const MachineOperand &Value) {
  NodeId Argument = Graph.nodeOf(Fixed.getReg()),
         N = Graph.nodeOf(Value.getReg());
  if (Argument >= BankSize || !(Arguments & setOf(Argument)) ||
      N == InterferenceGraph::NoNode || !isSaved(N))
    return;
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  ColorSet Homes =
      Graph.Nodes[N].Allowed & Saved & ~In.Colors.colorsOf(TRI.getRARegister());
  forEachColor(Arguments & (setOf(Argument) - 1),
               [&](Color) { Homes &= Homes - 1; });
  ShortForm AtHome{0};
  AtHome.add(Value, EncodingSet(Homes & -Homes));
  add(AtHome, MatchedArgument, Rule::MatchArguments);
}

/// The last instruction at or above \p MI that will be in a block's body.
const MachineInstr *
PreferenceFinder::emittedFrom(const MachineInstr *MI) const {
  auto IsIdentityCopy = [&] {
    if (!MI->isCopy())
      return false;
    NodeId To = Graph.nodeOf(MI->getOperand(0).getReg()),
           From = Graph.nodeOf(MI->getOperand(1).getReg());
    return std::max(To, From) != InterferenceGraph::NoNode &&
           colorOf(To) == colorOf(From);
  };
  while (MI && (MI->isMetaInstruction() || MI->getDesc().isTerminator() ||
                TII.isFrameInstr(*MI) || IsIdentityCopy()))
    MI = MI->getPrevNode();
  return MI;
}

/// Equal for instructions that differ only in their registers.
static uint64_t shapeOf(const MachineInstr &MI) {
  uint64_t Hash = MI.getOpcode();
  for (const MachineOperand &MO : MI.explicit_operands())
    if (!MO.isReg())
      Hash = Hash * 31 + uint64_t(hash_value(MO));
  return Hash;
}

/// Asks for the same registers in tails that could then be merged.
void PreferenceFinder::matchTail(const MachineBasicBlock &MBB) {
  const MachineBasicBlock *Join = nullptr;
  for (const MachineBasicBlock *To : MBB.successors())
    if (!Join || To->getNumber() > Join->getNumber())
      Join = To;
  if (MBB.empty() || (Join && Join->pred_size() < 2))
    return;
  const MachineInstr *Mine = emittedFrom(&MBB.instr_back());
  if (!Mine)
    return;
  const MachineInstr *Theirs =
      Tails.try_emplace({Join, shapeOf(*Mine)}, Mine).first->second;
  for (unsigned Length = 0;
       Length != MaxMatchedTail && Mine && Theirs && Mine != Theirs &&
       shapeOf(*Mine) == shapeOf(*Theirs);
       ++Length) {
    for (auto [A, B] :
         zip(Mine->explicit_operands(), Theirs->explicit_operands()))
      if (A.isReg() && B.isReg() && A.getReg() != B.getReg())
        addTie(A, B, MatchedOperand, Rule::MatchTails);
    Mine = emittedFrom(Mine->getPrevNode());
    Theirs = emittedFrom(Theirs->getPrevNode());
  }
}

void PreferenceFinder::visit(const MachineBasicBlock &MBB) {
  double CopyWeight = In.Sizes.CopyBytes;
  if (!MF.getFunction().hasOptSize())
    CopyWeight +=
        BytesPerExecutedCopy *
        std::min(In.Frequencies.getBlockFreqRelativeToEntryBlock(&MBB),
                 MaxFrequency);
  SmallVector<ShortForm, 4> Forms;
  for (const MachineInstr &MI : MBB.instrs()) {
    if (MI.isCopy()) {
      const MachineOperand &To = MI.getOperand(0), &From = MI.getOperand(1);
      addTie(To, From, int64_t(Byte * CopyWeight), Rule::Recolor);
      if (Arguments) {
        matchArgument(To, From);
        matchArgument(From, To);
      }
    }
    Forms.clear();
    if (Gate.enabled(Rule::SoftTies))
      In.Sizes.shortForms(MI, Forms);
    for (const ShortForm &Form : Forms)
      if (Form.Count)
        add(Form, Byte * Form.BytesSaved, Rule::SoftTies);
  }
  if (Gate.enabled(Rule::MatchTails))
    matchTail(MBB);
}

SmallVector<Preference, 0>
findPreferences(const MachineFunction &MF, const InterferenceGraph &Graph,
                const RecolorInputs &In, ColorSet Saved, const RuleGate &Gate) {
  PreferenceFinder Finder(MF, Graph, In, Saved, Gate);
  Finder.All.reserve(4 * (Graph.Nodes.size() - NumColors));
  for (const MachineBasicBlock &MBB : MF)
    Finder.visit(MBB);
  if (!Finder.MayImprove)
    return {};
  return std::move(Finder.All);
}

} // namespace refold::recolor
