// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Multiplies floating-point code out into signed products, and compares those.
// For one instruction, that settles the opcode's signs and so is exact.

#include "Check/PowerPC/Witness.h"
#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/Constants.h"

using namespace llvm;

namespace refold::check::ppc {
namespace {

/// An operand, or the product of two, with its sign.
struct Summand {
  bool Negative;
  unsigned Operand, Times = 0;
};

/// With no summands, the instruction is not arithmetic.
struct Formula {
  SmallVector<Summand, 2> Summands;
  std::pair<bool, bool> IsVectorAndSingle;
};

/// A register, sub-register and undef flag; or none and a constant's magnitude.
using Factor = std::tuple<unsigned, uint64_t, bool>;
using Product = std::pair<bool /*Negative*/, SmallVector<Factor, 2>>;
using Products = SmallVector<Product, 4>;

class Expander {
public:
  Expander(const Witness &W, ArrayRef<const MachineInstr *> Code) : W(W) {
    for (const MachineInstr *MI : Code.drop_back())
      Defs[MI->getOperand(0).getReg()] = MI;
    expand(*Code.back(), /*Negative=*/false, Result);
    sort(Result);
  }
  Products Result;

private:
  const MachineInstr *sourceOf(const MachineOperand &Use) const;
  const ConstantFP *constantIn(const MachineOperand &Use) const;
  void expand(const MachineOperand &Use, bool Negative, Products &Out);
  void expand(const MachineInstr &MI, bool Negative, Products &Out);

  const Witness &W;
  SmallDenseMap<Register, const MachineInstr *, 8> Defs;
};

} // namespace

static Formula decode(StringRef Op) {
  bool Vector = Op.consume_front("XV"), VSX = Vector || Op.consume_front("XS");
  bool Single = Op.consume_back(VSX ? "SP" : "S");
  if (VSX ? !Single && !Op.consume_back("DP") : !Op.consume_front("F"))
    return {};
  if (Op == "MUL")
    return {{{false, 1, 2}}, {Vector, Single}};
  if (Op == "ADD" || Op == "SUB")
    return {{{false, 1}, {Op == "SUB", 2}}, {Vector, Single}};
  bool Negates = Op.consume_front("N"), Subtracts = Op.consume_front("MSUB");
  if ((!Subtracts && !Op.consume_front("MADD")) ||
      (VSX ? Op != "A" && Op != "M" : !Op.empty()))
    return {};
  unsigned First = Op == "A" ? 2 : 1, Addend = Op == "A" ? 1 : 3;
  return {{{Negates, First, First + 1}, {Negates != Subtracts, Addend}},
          {Vector, Single}};
}

const MachineInstr *Expander::sourceOf(const MachineOperand &Use) const {
  if (!Use.isReg() || !Use.getReg().isVirtual() || Use.getSubReg())
    return nullptr;
  const MachineInstr *Def = Defs.lookup(Use.getReg());
  Def = Def ? Def : W.MF.getRegInfo().getUniqueVRegDef(Use.getReg());
  return Def && Def->isCopy() ? sourceOf(Def->getOperand(1)) : Def;
}

const ConstantFP *Expander::constantIn(const MachineOperand &Use) const {
  const MachineInstr *Load = Defs.empty() ? nullptr : sourceOf(Use);
  if (!Load || !W.name(*Load).starts_with("DFLOADf"))
    return nullptr;
  const MachineInstr *High = sourceOf(Load->getOperand(2));
  const MachineOperand &Low = Load->getOperand(1);
  auto IsEntry = [&](const MachineOperand &MO) {
    return MO.isCPI() && MO.getIndex() == Low.getIndex() && !MO.getOffset();
  };
  if (!IsEntry(Low) || !High || W.name(*High) != "ADDIStocHA8" ||
      !IsEntry(High->getOperand(2)))
    return nullptr;
  const auto &Entry = W.MF.getConstantPool()->getConstants()[Low.getIndex()];
  const auto *K = Entry.isMachineConstantPoolEntry()
                      ? nullptr
                      : dyn_cast<ConstantFP>(Entry.Val.ConstVal);
  bool Single = W.name(*Load).ends_with("32");
  return K && (Single ? K->getType()->isFloatTy() : K->getType()->isDoubleTy())
             ? K
             : nullptr;
}

void Expander::expand(const MachineOperand &Use, bool Negative, Products &Out) {
  const MachineInstr *Def = Defs.lookup(Use.getReg());
  if (const ConstantFP *K = constantIn(Use))
    Out.push_back(
        {Negative != K->isNegative(),
         {{0, bit_cast<uint64_t>(abs(K->getValueAPF()).convertToDouble()),
           false}}});
  else if (Def && !Use.getSubReg() && !Use.isUndef())
    expand(*Def, Negative, Out);
  else
    Out.push_back(
        {Negative, {{Use.getReg().id(), Use.getSubReg(), Use.isUndef()}}});
}

void Expander::expand(const MachineInstr &MI, bool Negative, Products &Out) {
  if (MI.isCopy())
    return expand(MI.getOperand(1), Negative, Out);
  Formula F = decode(W.name(MI));
  if (F.Summands.empty())
    Out.push_back({Negative, {{MI.getOperand(0).getReg().id(), 0, false}}});
  for (const Summand &S : F.Summands) {
    Products Left, Right;
    expand(MI.getOperand(S.Operand), Negative != S.Negative,
           S.Times ? Left : Out);
    if (S.Times)
      expand(MI.getOperand(S.Times), /*Negative=*/false, Right);
    for (const Product &A : Left)
      for (const Product &B : Right) {
        Out.push_back({A.first != B.first, A.second});
        Out.back().second.append(B.second);
        sort(Out.back().second);
      }
  }
}

Finding compareSums(const Witness &W) {
  uint32_t Allowed = ~0U;
  auto Type = decode(W.name(*W.Old.back())).IsVectorAndSingle;
  for (auto [IsOld, Code] : {std::pair(true, W.Old), {false, W.New}})
    for (const MachineInstr *MI : Code) {
      StringRef Op = W.name(*MI);
      if (MI->isCopy() || Op == "ADDIStocHA8" || Op.starts_with("DFLOADf"))
        continue;
      Formula F = decode(Op);
      if (F.Summands.empty())
        return UnknownInstr;
      if (F.IsVectorAndSingle != Type)
        return {"the instructions are of different types"};
      if (IsOld)
        Allowed &= MI->getFlags();
      else if (MI->getFlags() & ~Allowed)
        return {"an instruction gains a flag"};
    }
  if (Expander(W, W.Old).Result != Expander(W, W.New).Result)
    return {"the sum has other terms"};
  return {};
}

/// Whether Old may be taken apart, and New stand where it does.
static Finding checkRegrouping(const Witness &W) {
  const MachineRegisterInfo &MRI = W.MF.getRegInfo();
  const MachineInstr *Root = W.Old.back();
  if (Root->getOperand(0).getReg() != W.New.back()->getOperand(0).getReg())
    return {"the result is in another register"};
  SmallPtrSet<const MachineInstr *, 16> Ahead(W.Old.begin(), W.Old.end());
  SmallVector<Register, 2> PhysicalInputs;
  for (const MachineInstr *MI : W.Old) {
    if (!MI->isCopy() && !(MI->getFlag(MachineInstr::FmReassoc) &&
                           MI->getFlag(MachineInstr::FmNsz)))
      return {"an instruction lacks reassoc or nsz"};
    if (W.name(*MI).contains("MUL") && !MI->getFlag(MachineInstr::FmContract))
      return {"a multiply lacks contract"};
    if (W.By == Rule::PPCFMAChains && MI->mayRaiseFPException())
      return {"an instruction may raise an exception"};
    for (const MachineOperand &Use : MI->explicit_uses())
      if (Use.isReg() && Use.getReg().isPhysical())
        PhysicalInputs.push_back(Use.getReg());
    if (MI != Root &&
        !all_of(MRI.use_nodbg_instructions(MI->getOperand(0).getReg()),
                [&](const MachineInstr &User) { return Ahead.count(&User); }))
      return {"a partial sum has another reader"};
  }

  for (const MachineInstr *MI : W.New)
    if (MI->getParent())
      Ahead.insert(MI);
  SmallDenseSet<Register, 16> DefinedBelow;
  for (const MachineInstr *MI = Root; !Ahead.empty(); MI = MI->getPrevNode()) {
    if (!MI)
      return {"the sum is not all above its result, in one block"};
    for (Register Input : PhysicalInputs)
      if (MI->modifiesRegister(Input, MRI.getTargetRegisterInfo()))
        return {"an input's register is overwritten within the sum"};
    bool Takes = Ahead.erase(MI);
    for (const MachineOperand &MO : MI->operands()) {
      if (!MO.isReg())
        continue;
      Register Reg = MO.getReg();
      if (Reg.isPhysical() && (MO.isDef() || MI->hasUnmodeledSideEffects()) &&
          MRI.getTargetRegisterInfo()->getName(Reg) == StringRef("RM"))
        return {"the sum spans an access to the floating-point status"};
      if (Reg.isVirtual() && MO.isDef())
        DefinedBelow.insert(Reg);
      else if (Takes && MO.readsReg() && DefinedBelow.contains(Reg))
        return {"a value is read before it is computed"};
    }
  }
  return compareSums(W);
}

void Witness::verifySum() const { report(checkRegrouping(*this)); }

} // namespace refold::check::ppc
