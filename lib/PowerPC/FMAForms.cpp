// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   %r = XVMADDADP %x, killed %a, %b    =>    %r = XVMADDMDP killed %a, %b, %x
//
// A VSX multiply-add overwrites its first input. Instruction selection always
// makes that the addend, which costs a copy if the addend stays live, or if the
// result is wanted in the register that a factor came in.
//
// Overwriting a factor also makes the instruction wait for the factor's other
// readers. Where one of those is deeper in the block's data flow, the wait
// would cost more than the copy does. And any new form reshuffles the block's
// schedule, so a block keeps stock's forms unless the copies are a real share
// of it.

#include "Check/PowerPC/Witness.h"
#include "PowerPC/Arithmetic.h"
#include "PowerPC/Rewrites.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;

namespace refold::ppc {
/// A block changes only to save a copy for every so many instructions.
static constexpr unsigned MaxInstrsPerCopy = 10;

namespace {

/// What overwriting an input would cost, best last.
enum class Fit { StaysLive, WrongHome, Free, RightHome };

/// A home is a register that a value cannot leave or enter without a copy: a
/// physical one, or one with several definitions, as a lowered PHI has.
class FormChooser {
public:
  FormChooser(MachineBasicBlock &MBB, RuleGate &Gate)
      : MBB(MBB), MRI(MBB.getParent()->getRegInfo()), Gate(Gate) {}
  bool run();

private:
  struct Value {
    Register From, To;
    /// A copy of a value that lives on; after coalescing it is that value.
    bool Shared = false;
    /// Counted in instructions from the top of the block.
    unsigned Depth = 0, DeepestReader = 0;
  };

  bool isHome(Register Reg) const {
    return Reg.isPhysical() || !MRI.hasOneDef(Reg);
  }
  /// A multiply-add, and the factor that it should overwrite.
  using Choice = std::pair<MachineInstr *, unsigned>;

  SmallVector<Choice> choose();
  void findDestinations();
  void noteDepth(const MachineInstr &MI);
  Fit fit(const MachineOperand &Input, Register Result) const;
  unsigned bestInput(const MachineInstr &MI) const;

  MachineBasicBlock &MBB;
  const MachineRegisterInfo &MRI;
  RuleGate &Gate;
  DenseMap<Register, Value> Values;
};

} // namespace

static bool overwritesAddend(const MachineInstr &MI) {
  return classify(MI).overwritesAddend();
}

void FormChooser::findDestinations() {
  for (const MachineInstr &MI : reverse(MBB)) {
    if (!MI.isCopy() && !overwritesAddend(MI))
      continue;
    Register Def = MI.getOperand(0).getReg();
    Register To = isHome(Def) ? Def : Values.lookup(Def).To;
    // A value may be copied home before its last use, as a PHI's input is.
    for (const MachineOperand &Use : MI.explicit_uses())
      if (To && (MI.isCopy() || Use.isKill()))
        Values[Use.getReg()].To = To;
  }
}

void FormChooser::noteDepth(const MachineInstr &MI) {
  unsigned Depth = 0;
  for (const MachineOperand &Use : MI.all_uses())
    Depth = std::max(Depth, Values.lookup(Use.getReg()).Depth);
  Depth += !MI.isTransient();
  for (const MachineOperand &MO : MI.operands())
    if (MO.isReg() && MO.getReg().isVirtual()) {
      Value &V = Values[MO.getReg()];
      if (MO.isDef())
        V.Depth = Depth;
      else
        V.DeepestReader = std::max(V.DeepestReader, Depth);
    }
}

Fit FormChooser::fit(const MachineOperand &Input, Register Result) const {
  Value In = Values.lookup(Input.getReg());
  Register To = Values.lookup(Result).To;
  if (Input.isUndef())
    return Fit::Free;
  if (In.Shared || !Input.getParent()->killsRegister(Input.getReg(), nullptr))
    return Fit::StaysLive;
  if (!In.From || !To)
    return Fit::Free;
  return MRI.getTargetRegisterInfo()->regsOverlap(In.From, To) ? Fit::RightHome
                                                               : Fit::WrongHome;
}

/// The addend wins a tie: only its form can still commute.
unsigned FormChooser::bestInput(const MachineInstr &MI) const {
  Register Result = MI.getOperand(0).getReg();
  unsigned Best = 1;
  for (unsigned I : {2, 3}) {
    const MachineOperand &Factor = MI.getOperand(I);
    if (!Factor.getReg().isVirtual() || Factor.getSubReg() ||
        fit(Factor, Result) <= fit(MI.getOperand(Best), Result))
      continue;
    if (Values.lookup(Factor.getReg()).DeepestReader <=
        Values.lookup(Result).Depth)
      Best = I;
    else
      Gate.missed(Rule::PPCFMAForm, MI,
                  "it would wait for another reader of the factor");
  }
  return Best;
}

static void overwriteFactor(MachineInstr &MI, unsigned Factor) {
  MachineFunction &MF = *MI.getMF();
  MachineInstr *Before = options().Verify ? MF.CloneMachineInstr(&MI) : nullptr;
  const MachineOperand Inputs[] = {MI.getOperand(Factor),
                                   MI.getOperand(5 - Factor), MI.getOperand(1)};
  for (auto [To, From] : zip_equal(MI.explicit_uses(), Inputs)) {
    To.setReg(From.getReg());
    To.setSubReg(From.getSubReg());
    To.setIsKill(From.isKill());
    To.setIsUndef(From.isUndef());
  }
  Arithmetic What = classify(MI);
  MI.setDesc(MF.getSubtarget().getInstrInfo()->get(
      names().opcode(What.Kin->FactorForms[What.Does - MulAdd])));
  if (Before) {
    check::ppc::Witness{Rule::PPCFMAForm, MF, Before, &MI}.verifyInstr();
    MF.deleteMachineInstr(Before);
  }
}

SmallVector<FormChooser::Choice> FormChooser::choose() {
  findDestinations();
  SmallVector<Choice> Choices;
  for (MachineInstr &MI : MBB) {
    if (MI.isDebugInstr())
      continue;
    noteDepth(MI);
    if (MI.isCopy()) {
      const MachineOperand &Src = MI.getOperand(1);
      Value In = Values.lookup(Src.getReg());
      Value &Out = Values[MI.getOperand(0).getReg()];
      Out.From = isHome(Src.getReg()) ? Src.getReg() : In.From;
      Out.Shared = Src.getReg().isVirtual() && (In.Shared || !Src.isKill());
      continue;
    }
    if (!overwritesAddend(MI))
      continue;
    Register Result = MI.getOperand(0).getReg();
    Gate.consider(Rule::PPCFMAForm, MI);
    if (!Result.isVirtual() || Result == MI.getOperand(1).getReg())
      continue;
    unsigned Best = bestInput(MI);
    if (Best != 1)
      Choices.emplace_back(&MI, Best);
    const MachineOperand &Tied = MI.getOperand(Best);
    Register From = fit(Tied, Result) >= Fit::Free
                        ? Values.lookup(Tied.getReg()).From
                        : Register();
    Values[Result].From = From;
  }
  return Choices;
}

bool FormChooser::run() {
  SmallVector<Choice> Choices = choose();
  size_t Size =
      count_if(MBB, [](const MachineInstr &MI) { return !MI.isTransient(); });
  bool Pays = Size <= Choices.size() * MaxInstrsPerCopy ||
              MBB.getParent()->getFunction().hasOptSize();
  bool Changed = false;
  for (auto [MI, Factor] : Choices) {
    Gate.consider(Rule::PPCFMAForm, *MI);
    if (!Pays) {
      Gate.missed(Rule::PPCFMAForm, *MI,
                  "too few copies would go to risk the block's schedule");
    } else if (Gate.admit(Rule::PPCFMAForm, *MI)) {
      overwriteFactor(*MI, Factor);
      Changed = true;
    }
  }
  return Changed;
}

bool chooseFMAForms(MachineFunction &MF, RuleGate &Gate) {
  bool Changed = false;
  for (MachineBasicBlock &MBB : MF)
    if (any_of(MBB, overwritesAddend))
      Changed |= FormChooser(MBB, Gate).run();
  return Changed;
}

} // namespace refold::ppc
