// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Check/Replay.h"
#include "Check/ScratchFunction.h"
#include "Check/Shape.h"
#include "Check/X86Identities.h"
#include "Support/LLVMCompat.h"
#include "llvm/ADT/SmallSet.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace refold::check {
namespace {

/// Instructions that compute what one did; the last gives the result.
using Form = SmallVector<Instr, 2>;

constexpr unsigned MaxForms = 48;
constexpr unsigned MaxDistanceToDef = 256;
constexpr unsigned MaxDefsOfResult = 16;

bool defines(const Instr &I, Register Reg) {
  return any_of(I.Operands, [&](const MachineOperand &MO) {
    return MO.isReg() && MO.isDef() && MO.getReg() == Reg;
  });
}

class Replayer {
public:
  Replayer(const FunctionSnapshot &Old, const FunctionSnapshot &New,
           const Witness *Claims, ScratchFunction &ScratchMF,
           const TargetSubtargetInfo &Target)
      : Old(Old), Replayed(Old.skeleton()), New(New), Claims(Claims),
        ScratchMF(ScratchMF), TII(*Target.getInstrInfo()),
        TRI(*Target.getRegisterInfo()), FirstNewReg(Old.NumVirtualRegs) {}

  std::optional<FunctionSnapshot> run();

private:
  uint64_t outline(ArrayRef<Instr> Code, const Instr &Tied) const;
  uint64_t outline(const MachineOperand &Use, ArrayRef<Instr> Before,
                   const Instr &Tied) const;
  std::optional<Form> explain(const Instr &Tied, const Block &NewBlock);
  std::optional<Form> search(const Instr &Tied, ArrayRef<uint64_t> Wanted);
  void addRewrites(const Form &From, SmallVectorImpl<Form> &Forms);
  bool unfold(MachineInstr &MI);
  bool supplyConstants(const Instr &Tied);

  const FunctionSnapshot &Old;
  FunctionSnapshot Replayed;
  const FunctionSnapshot &New;
  const Witness *Claims;
  ScratchFunction &ScratchMF;
  const TargetInstrInfo &TII;
  const TargetRegisterInfo &TRI;
  unsigned FirstNewReg;
  MachineBasicBlock *ScratchMBB = nullptr;
  /// Where the current block of New defines each register.
  SmallVector<std::pair<unsigned, unsigned>> NewDefs;
  DenseMap<Register, const Instr *> Constants;
};

} // namespace

/// Hashes the expression that the last of \p Code computes, in terms of the
/// registers that \p Tied read: temporaries and copies for ties are expanded.
uint64_t Replayer::outline(ArrayRef<Instr> Code, const Instr &Tied) const {
  const Instr &I = Code.back();
  if (I.opcode() == TargetOpcode::COPY)
    return outline(I.Operands[1], Code.drop_back(), Tied);
  uint64_t Result = shapeOf(I, *I.Desc, I.Operands, Old, TRI);
  for (const MachineOperand &MO : I.Operands)
    if (MO.isReg() && MO.isUse() && MO.getReg())
      Result = mix(Result, outline(MO, Code.drop_back(), Tied));
  return Result;
}

uint64_t Replayer::outline(const MachineOperand &Use, ArrayRef<Instr> Before,
                           const Instr &Tied) const {
  if (Use.isUndef())
    return 0;
  Register Reg = Use.getReg();
  uint64_t Whole = Reg.id();
  bool IsNew = Reg.isVirtual() && virtualIndex(Reg) >= FirstNewReg;
  if (IsNew || defines(Tied, Reg)) {
    Before = Before.take_back(MaxDistanceToDef);
    while (!Before.empty() && !defines(Before.back(), Reg))
      Before = Before.drop_back();
    if (!Before.empty() &&
        (IsNew || Before.back().opcode() == TargetOpcode::COPY))
      Whole = outline(Before, Tied);
  }
  return Use.getSubReg() ? mix(Whole, Use.getSubReg()) : Whole;
}

bool Replayer::unfold(MachineInstr &MI) {
  unsigned LoadedIndex;
  unsigned Opcode = TII.getOpcodeAfterMemoryUnfold(
      MI.getOpcode(), /*UnfoldLoad=*/true, /*UnfoldStore=*/false, &LoadedIndex);
  if (!Opcode)
    return false;
  MachineFunction &MF = ScratchMF.function();
  Register Loaded = MF.getRegInfo().createVirtualRegister(
      TRI.getAllocatableClass(compat::operandClass(MF, Opcode, LoadedIndex)));
  SmallVector<MachineInstr *, 2> Parts;
  if (!TII.unfoldMemoryOperand(MF, MI, Loaded, /*UnfoldLoad=*/true,
                               /*UnfoldStore=*/false, Parts))
    return false;
  for (MachineInstr *Part : Parts)
    ScratchMBB->insert(MI.getIterator(), Part);
  MI.eraseFromParent();
  return true;
}

/// A converted instruction need not set the flags as it did, and x86 prints the
/// address of the GOT for an ADD only. The hooks do not all check.
static bool survivesConversion(const MachineInstr &MI) {
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  for (const MachineOperand &MO : MI.implicit_operands())
    if (MO.isReg() && MO.isDef() && !MO.isDead() && MO.getReg().isPhysical() &&
        !MRI.isReserved(MO.getReg()))
      return false;
  return none_of(MI.operands(), [](const MachineOperand &MO) {
    return MO.isSymbol() && MO.getTargetFlags();
  });
}

/// Adds every form that one hook makes of \p From's last instruction.
void Replayer::addRewrites(const Form &From, SmallVectorImpl<Form> &Forms) {
  const Instr &Last = From.back();
  auto Try = [&](function_ref<bool(MachineInstr &)> Hook) {
    if (Hook(ScratchMF.append(*ScratchMBB, Last))) {
      Form &Result = Forms.emplace_back(From.begin(), From.end() - 1);
      for (MachineInstr &MI : *ScratchMBB) {
        MI.clearKillInfo();
        MI.setFlags(MI.getFlags() | Last.Flags);
      }
      for (const MachineOperand &MO : Last.Operands)
        if (MO.isReg() && MO.isKill())
          for (MachineInstr &MI : reverse(*ScratchMBB))
            if (MachineOperand *Read =
                    MI.findRegisterUseOperand(MO.getReg(), nullptr)) {
              Read->setIsKill();
              break;
            }
      for (MachineInstr &MI : *ScratchMBB) {
        Replayed.capture(MI, Result.emplace_back());
        Result.back().Id = Last.Id;
      }
    }
    ScratchMBB->erase(ScratchMBB->begin(), ScratchMBB->end());
  };

  SmallVector<unsigned, 4> Inputs;
  for (auto [Index, MO] : enumerate(Last.Operands))
    if (Last.Desc->isCommutable() && MO.isReg() && MO.isUse() &&
        !MO.isImplicit() && MO.getReg())
      Inputs.push_back(Index);
  for (auto [Position, Second] : enumerate(Inputs))
    for (unsigned First : ArrayRef(Inputs).take_front(Position))
      Try([&, Second = Second](MachineInstr &MI) {
        unsigned A = First, B = Second;
        return TII.findCommutedOpIndices(MI, A, B) &&
               TII.commuteInstruction(MI, /*NewMI=*/false, A, B);
      });
  if (Last.Desc->isConvertibleTo3Addr())
    Try([&](MachineInstr &MI) {
      if (!survivesConversion(MI))
        return false;
      MachineInstr *Converted = TII.convertToThreeAddress(MI, nullptr, nullptr);
      if (Converted && Converted != &MI)
        MI.eraseFromParent();
      return Converted != nullptr;
    });
  if (Last.Loads && !Last.Stores)
    Try([&](MachineInstr &MI) { return unfold(MI); });
  else
    Try(applyX86Identity);
}

std::optional<Form> Replayer::search(const Instr &Tied,
                                     ArrayRef<uint64_t> Wanted) {
  SmallVector<Form, 8> Forms{Form{Tied}};
  SmallSet<uint64_t, 8> Expanded;
  for (unsigned Next = 0; Next != Forms.size() && Next != MaxForms; ++Next) {
    if (!Expanded.insert(outline(Forms[Next], Tied)).second)
      continue;
    unsigned Known = Forms.size();
    addRewrites(Form(Forms[Next]), Forms);
    for (const Form &Candidate : drop_begin(Forms, Known))
      if (is_contained(Wanted, outline(Candidate, Tied)))
        return Candidate;
  }
  return std::nullopt;
}

/// A conversion may fold the constant that defines an input (AMDGPU).
bool Replayer::supplyConstants(const Instr &Tied) {
  if (Constants.empty())
    for (const Instr &I : Old.Instrs)
      if (I.Desc->isMoveImmediate() && I.Operands[0].isReg())
        Constants[I.Operands[0].getReg()] = &I;
  bool Supplied = false;
  for (const MachineOperand &MO : Tied.Operands)
    if (MO.isReg() && MO.isUse() && MO.getReg().isVirtual())
      if (const Instr *Def = Constants.lookup(MO.getReg())) {
        ScratchMF.append(ScratchMF.addBlock(), *Def);
        Supplied = true;
      }
  return Supplied;
}

std::optional<Form> Replayer::explain(const Instr &Tied,
                                      const Block &NewBlock) {
  unsigned Result = Tied.Operands[Tied.Ties.front().first].getReg().id();
  uint64_t Unchanged = outline(Tied, Tied);
  SmallVector<uint64_t, 4> Wanted;
  for (auto *Def = lower_bound(NewDefs, std::pair(Result, 0U));
       Def != NewDefs.end() && Def->first == Result &&
       Wanted.size() != MaxDefsOfResult;
       ++Def) {
    Wanted.push_back(
        outline(New.instrs(NewBlock).take_front(Def->second + 1), Tied));
    if (Wanted.back() == Unchanged)
      return std::nullopt;
  }
  if (!ScratchMBB)
    ScratchMBB = &ScratchMF.addBlock();
  std::optional<Form> Found = search(Tied, Wanted);
  if (Found || !supplyConstants(Tied))
    return Found;
  Found = search(Tied, Wanted);
  while (&ScratchMF.function().back() != ScratchMBB) {
    MachineBasicBlock &Supplied = ScratchMF.function().back();
    Supplied.erase(Supplied.begin(), Supplied.end());
    Supplied.eraseFromParent();
  }
  return Found;
}

std::optional<FunctionSnapshot> Replayer::run() {
  auto HooksApply = [&](const Instr &I) {
    return !I.Ties.empty() && isTargetSpecificOpcode(I.opcode()) &&
           (!Claims || Claims->isRewritten(I.Id));
  };
  if (none_of(Old.Instrs, HooksApply))
    return std::nullopt;
  Replayed.Instrs.reserve(Old.Instrs.size());
  for (auto [OldBlock, NewBlock] : zip(Replayed.Blocks, New.Blocks)) {
    ArrayRef<Instr> Body = Old.instrs(OldBlock);
    NewDefs.clear();
    if (any_of(Body, HooksApply))
      for (auto [Index, I] : enumerate(New.instrs(NewBlock)))
        for (const MachineOperand &MO : I.Operands)
          if (MO.isReg() && MO.isDef() && !MO.isImplicit())
            NewDefs.emplace_back(MO.getReg().id(), Index);
    sort(NewDefs);

    OldBlock.Begin = Replayed.Instrs.size();
    for (const Instr &I : Body) {
      std::optional<Form> Rewritten;
      if (HooksApply(I))
        Rewritten = explain(I, NewBlock);
      append_range(Replayed.Instrs,
                   Rewritten ? ArrayRef(*Rewritten) : ArrayRef(I));
    }
    OldBlock.End = Replayed.Instrs.size();
  }
  if (!ScratchMBB)
    return std::nullopt;
  Replayed.NumVirtualRegs = ScratchMF.function().getRegInfo().getNumVirtRegs();
  return std::move(Replayed);
}

std::optional<FunctionSnapshot>
replayTargetHooks(const FunctionSnapshot &Old, const FunctionSnapshot &New,
                  const Witness *Claims, ScratchFunction &ScratchMF,
                  const TargetSubtargetInfo &Target) {
  if (Old.Blocks.size() != New.Blocks.size())
    return std::nullopt;
  return Replayer(Old, New, Claims, ScratchMF, Target).run();
}

} // namespace refold::check
