// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Builds the same random instruction twice, edits one with the operand library
// and the other with LLVM's method, and compares them. Where LLVM has no method
// or has a quirk, the expected instruction is built from a plain description.

#include "Machine/Operands.h"
#include "Machine/RegisterFlags.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include <map>
#include <random>

using namespace llvm;
using refold::IfAbsent;

namespace {

struct Slot {
  MachineOperand Operand;
  /// A def and a use with the same label, other than zero, are tied.
  unsigned TieLabel = 0;
};

struct Recipe {
  unsigned Opcode;
  std::vector<Slot> Slots;
};

class Tester {
public:
  Tester(MachineFunction &MF, unsigned Seed)
      : MRI(MF.getRegInfo()), TII(*MF.getSubtarget().getInstrInfo()),
        TRI(*MF.getSubtarget().getRegisterInfo()),
        MBB(*MF.CreateMachineBasicBlock()), Random(Seed) {
    MF.push_back(&MBB);
    for (Register &Reg : Virtual)
      Reg = MRI.createVirtualRegister(*TRI.regclass_begin());
    for (unsigned Opcode = 0; Opcode != TII.getNumOpcodes(); ++Opcode)
      if (Opcode > TargetOpcode::GENERIC_OP_END &&
          TII.get(Opcode).getOperandConstraint(1, MCOI::TIED_TO) == 0)
        TiedOpcodes.push_back(Opcode);
  }

  void round() {
    chooseFamily();
    testEnd(/*Dead=*/false);
    testEnd(/*Dead=*/true);
    testDefined();
    testSubstitute();
    testInsertAndRemove();
    MBB.erase(MBB.begin(), MBB.end());
  }

  std::map<std::string, unsigned> Passed;

private:
  unsigned below(size_t Limit) { return Random() % Limit; }
  bool oneIn(unsigned N) { return below(N) == 0; }
  Register anyRegister() {
    return oneIn(4) ? Virtual[below(2)] : Family[below(Family.size())];
  }

  void chooseFamily();
  unsigned anyIndexOf(MCRegister Reg);
  MachineOperand anyOperand(bool Implicit);
  Recipe anyRecipe();
  MachineInstr &build(const Recipe &From);
  void expect(const std::string &Case, bool SameAnswer, MachineInstr &Got,
              MachineInstr &Wanted);

  void testEnd(bool Dead);
  void testDefined();
  void testSubstitute();
  void testInsertAndRemove();

  MachineRegisterInfo &MRI;
  const TargetInstrInfo &TII;
  const TargetRegisterInfo &TRI;
  MachineBasicBlock &MBB;
  std::mt19937 Random;
  Register Virtual[3];
  std::vector<unsigned> TiedOpcodes;
  /// A register and some of its parts, so that overlaps are frequent.
  std::vector<Register> Family;
};

} // namespace

void Tester::chooseFamily() {
  SmallVector<MCPhysReg> Parts;
  MCRegister Whole;
  while (Parts.empty()) {
    Whole = 1 + below(TRI.getNumRegs() - 1);
    append_range(Parts, TRI.subregs(Whole));
  }
  Family = {Whole};
  for (unsigned I = 0; I != 3; ++I)
    Family.emplace_back(Parts[below(Parts.size())]);
}

/// A sub-register index that \p Reg has, or zero.
unsigned Tester::anyIndexOf(MCRegister Reg) {
  SmallVector<unsigned> Indices{0};
  for (MCSubRegIndexIterator Part(Reg, &TRI); Part.isValid(); ++Part)
    Indices.push_back(Part.getSubRegIndex());
  return Indices[below(Indices.size())];
}

MachineOperand Tester::anyOperand(bool Implicit) {
  if (!Implicit && oneIn(6))
    return MachineOperand::CreateImm(below(100));
  Register Reg = anyRegister();
  bool Def = oneIn(2), Ends = oneIn(3);
  unsigned SubIdx = Reg.isVirtual() && oneIn(2) ? anyIndexOf(Family[0]) : 0;
  return MachineOperand::CreateReg(Reg, Def, Implicit, Ends && !Def,
                                   Ends && Def, /*isUndef=*/oneIn(8),
                                   /*isEarlyClobber=*/Def && oneIn(8), SubIdx);
}

Recipe Tester::anyRecipe() {
  Recipe Made{TargetOpcode::KILL, {}};
  if (oneIn(4)) {
    // Inline assembly: one group of implicit operands, then some outside it.
    Made.Opcode = TargetOpcode::INLINEASM;
    InlineAsm::Flag Group(InlineAsm::Kind::RegUse, 2);
    Made.Slots = {{MachineOperand::CreateES("")},
                  {MachineOperand::CreateImm(0)},
                  {MachineOperand::CreateImm(Group)},
                  {anyOperand(/*Implicit=*/true)},
                  {anyOperand(/*Implicit=*/true)}};
  } else {
    for (unsigned I = below(7); I != 0; --I)
      Made.Slots.push_back({anyOperand(/*Implicit=*/false)});
    for (unsigned Label = 1; Label != 5 && !Made.Slots.empty(); ++Label) {
      Slot &Def = Made.Slots[below(Made.Slots.size())];
      Slot &Use = Made.Slots[below(Made.Slots.size())];
      if (Def.Operand.isReg() && Def.Operand.isDef() && !Def.TieLabel &&
          Use.Operand.isReg() && Use.Operand.isUse() && !Use.TieLabel)
        Def.TieLabel = Use.TieLabel = Label;
    }
  }
  for (unsigned I = below(4); I != 0; --I)
    Made.Slots.push_back({anyOperand(/*Implicit=*/true)});
  return Made;
}

MachineInstr &Tester::build(const Recipe &From) {
  MachineInstr &MI = *BuildMI(&MBB, {}, TII.get(TargetOpcode::INLINEASM));
  for (const Slot &Next : From.Slots)
    MI.addOperand(Next.Operand);
  MI.setDesc(TII.get(From.Opcode));
  for (auto [DefIdx, Def] : enumerate(From.Slots))
    for (auto [UseIdx, Use] : enumerate(From.Slots))
      if (Def.TieLabel && Def.TieLabel == Use.TieLabel && Def.Operand.isDef() &&
          Use.Operand.isUse())
        MI.tieOperands(DefIdx, UseIdx);
  return MI;
}

static std::string describe(const MachineInstr &MI,
                            const TargetRegisterInfo &TRI) {
  std::string Text;
  raw_string_ostream Out(Text);
  Out << "opcode " << MI.getOpcode();
  for (const MachineOperand &MO : MI.operands()) {
    Out << ", ";
    MO.print(Out, &TRI);
    if (MO.isReg() && MO.isDef())
      Out << " def";
    if (MO.isReg() && MO.isTied())
      Out << " tied to " << MI.findTiedOperandIdx(MO.getOperandNo());
  }
  return Text;
}

/// Whether each register's use-def list holds just the operands that name it.
static bool listsAreRight(const MachineInstr &MI,
                          const MachineRegisterInfo &MRI) {
  return all_of(MI.operands(), [&](const MachineOperand &MO) {
    if (!MO.isReg())
      return true;
    Register Reg = MO.getReg();
    unsigned Listed = 0;
    for (const MachineOperand &Entry : MRI.reg_operands(Reg)) {
      if (Entry.getReg() != Reg ||
          Entry.getOperandNo() >= Entry.getParent()->getNumOperands())
        return false;
      Listed += &Entry == &MO;
    }
    return Listed == 1;
  });
}

void Tester::expect(const std::string &Case, bool SameAnswer, MachineInstr &Got,
                    MachineInstr &Wanted) {
  if (SameAnswer && describe(Got, TRI) == describe(Wanted, TRI) &&
      listsAreRight(Got, MRI)) {
    ++Passed[Case];
    return;
  }
  errs() << Case << (SameAnswer ? "" : ": wrong return value") << "\n  got    "
         << describe(Got, TRI) << "\n  wanted " << describe(Wanted, TRI)
         << '\n';
  exit(1);
}

void Tester::testEnd(bool Dead) {
  Recipe Made = anyRecipe();
  Register Reg = anyRegister();
  bool Add = oneIn(2), Named = false, Covered = false;
  for (const auto &[MO, Label] : Made.Slots) {
    if (!MO.isReg() || (Dead ? !MO.isDef() : !MO.isUse() || MO.isUndef()))
      continue;
    Named |= MO.getReg() == Reg;
    Covered |= (MO.isKill() || MO.isDead()) && Reg.isPhysical() &&
               MO.getReg().isPhysical() &&
               TRI.isSuperRegister(Reg, MO.getReg());
  }

  MachineInstr &Got = build(Made), &Wanted = build(Made);
  bool Answer = (Dead ? refold::markDead : refold::markKilled)(
      Got, Reg, TRI, Add ? IfAbsent::AddImplicit : IfAbsent::Fail);
  std::string Case = Dead ? "dead: " : "killed: ";
  // In the first two cases LLVM's answer is right, but it may edit operands.
  if (Covered)
    return expect(Case + "covered by a super-register", Answer, Got, Wanted);
  if (!Named && !Add)
    return expect(Case + "fails and changes nothing", !Answer, Got, Wanted);
  bool Reference = Dead ? Wanted.addRegisterDead(Reg, &TRI, Add)
                        : Wanted.addRegisterKilled(Reg, &TRI, Add);
  expect(Case + "as LLVM", Answer == Reference, Got, Wanted);
}

void Tester::testDefined() {
  Recipe Made = anyRecipe();
  Register Reg = anyRegister();
  MachineInstr &Got = build(Made), &Wanted = build(Made);
  refold::markDefined(Got, Reg, TRI);
  Wanted.addRegisterDefined(Reg, &TRI);
  expect("defined", true, Got, Wanted);
}

void Tester::testSubstitute() {
  Recipe Made = anyRecipe();
  Register From = anyRegister(), To = oneIn(2) ? Virtual[2] : Family[0];
  // Both indices must exist in the register that they will be applied to.
  unsigned SubIdx = anyIndexOf(Family[0]);
  MCRegister Part =
      SubIdx ? TRI.getSubReg(Family[0], SubIdx) : Family[0].asMCReg();
  for (Slot &Next : Made.Slots)
    if (Next.Operand.isReg() && Next.Operand.getSubReg())
      Next.Operand.setSubReg(anyIndexOf(Part));

  MachineInstr &Got = build(Made), &Wanted = build(Made);
  refold::substituteRegister(Got, From, To, SubIdx, TRI);
  Wanted.substituteRegister(From, To, SubIdx, TRI);
  expect(To.isVirtual() ? "substitute: virtual" : "substitute: physical", true,
         Got, Wanted);
}

void Tester::testInsertAndRemove() {
  Recipe Made = anyRecipe();
  // An opcode with ties of its own must not impose them on shifted operands.
  Made.Opcode = TiedOpcodes[below(TiedOpcodes.size())];
  MachineInstr &Got = build(Made);

  unsigned At = below(Made.Slots.size() + 1);
  MachineOperand Added = anyOperand(/*Implicit=*/oneIn(2));
  refold::insertOperand(Got, At, Added);
  Made.Slots.insert(Made.Slots.begin() + At, {Added});
  expect("insert", true, Got, build(Made));

  At = below(Made.Slots.size());
  refold::removeOperand(Got, At);
  Made.Slots.erase(Made.Slots.begin() + At);
  expect("remove", true, Got, build(Made));
}

int main(int Count, char **Arguments) {
  if (Count != 4) {
    errs() << "usage: OperandProperties TRIPLE SEED ROUNDS\n";
    return 2;
  }
  InitializeAllTargetInfos();
  InitializeAllTargets();
  InitializeAllTargetMCs();
  Triple Chosen(Arguments[1]);
  std::string Error;
  const Target *Found = TargetRegistry::lookupTarget("", Chosen, Error);
  if (!Found) {
    errs() << Error << '\n';
    return 2;
  }
#if LLVM_VERSION_MAJOR >= 21
  std::unique_ptr<TargetMachine> Machine(
      Found->createTargetMachine(Chosen, "", "", {}, std::nullopt));
#else
  std::unique_ptr<TargetMachine> Machine(
      Found->createTargetMachine(Chosen.str(), "", "", {}, std::nullopt));
#endif
  LLVMContext Context;
  Module Code("properties", Context);
  Function *F =
      Function::Create(FunctionType::get(Type::getVoidTy(Context), false),
                       Function::ExternalLinkage, "f", Code);
#if LLVM_VERSION_MAJOR >= 20
  MachineModuleInfo Functions(Machine.get());
#else
  MachineModuleInfo Functions(static_cast<LLVMTargetMachine *>(Machine.get()));
#endif

  Tester Test(Functions.getOrCreateMachineFunction(*F),
              std::stoul(Arguments[2]));
  for (unsigned Rounds = std::stoul(Arguments[3]); Rounds != 0; --Rounds)
    Test.round();
  for (const auto &[Case, Times] : Test.Passed)
    outs() << Case << ' ' << Times << '\n';
}
