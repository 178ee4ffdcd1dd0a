// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The multiply-add patterns offered to the machine combiner:
//
//   ((x + y) + a*b) + c*d        =>   (x + a*b) + (y + c*d)
//   ((x + a*b) + c*d) + e*f      =>   (x + c*d) + (a*b + e*f)
//   b + K*(x - y)                =>   (b + y*(-K)) + x*K
//
// The combiner takes the first two if they shorten the critical path. The third
// needs no register for the difference; K is a constant from the pool.

#include "PowerPC/Combiner.h"
#include "Check/PowerPC/Witness.h"
#include "PowerPC/Arithmetic.h"
#include "Support/RuleGate.h"
#include "Support/StockOptions.h"
#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/RegisterClassInfo.h"
#include "llvm/CodeGen/RegisterPressure.h"
#include "llvm/IR/Constants.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace refold::ppc {
namespace {

/// PowerPC's getCombinerObjective() knows the patterns by these numbers.
enum Pattern : unsigned {
  AddLeaf = TARGET_PATTERN_START,
  LateAddend,
  ConstantFirst,
  ConstantSecond
};

struct Plan {
  /// What the rewrite deletes, in program order, ending with the root.
  SmallVector<MachineInstr *, 4> Old;
  /// For the pressure patterns: K's load, and K.
  const MachineInstr *Load = nullptr;
  const ConstantFP *Value = nullptr;
};

} // namespace

static Rule ruleOf(unsigned P) {
  return P == AddLeaf      ? Rule::PPCFMAAddLeaf
         : P == LateAddend ? Rule::PPCFMALateAddend
                           : Rule::PPCFMAPressure;
}

static bool isLink(const MachineInstr *MI, const Family *Kin, Operation Does) {
  return MI && classify(*MI).is(Kin, Does) && mayReassociate(*MI);
}

static std::optional<Plan> matchChain(MachineInstr &Root, Operation LeafDoes) {
  const Family *Kin = classify(Root).Kin;
  MachineInstr *Middle = privateDef(Root.getOperand(Kin->addend()));
  if (!isLink(Middle, Kin, MulAdd))
    return std::nullopt;
  MachineInstr *Leaf = privateDef(Middle->getOperand(Kin->addend()));
  if (!isLink(Leaf, Kin, LeafDoes))
    return std::nullopt;
  return Plan{{Leaf, Middle, &Root}};
}

/// The instruction behind \p Use and any whole copies.
static const MachineInstr *sourceOf(const MachineOperand &Use) {
  if (!Use.isReg() || !Use.getReg().isVirtual() || Use.getSubReg())
    return nullptr;
  const MachineRegisterInfo &MRI = Use.getParent()->getMF()->getRegInfo();
  const MachineInstr *Def = MRI.getUniqueVRegDef(Use.getReg());
  return Def && Def->isCopy() ? sourceOf(Def->getOperand(1)) : Def;
}

/// The value of a load that reads exactly one scalar entry of the pool. A load
/// from a table of constants has the same memory operand, but not this address.
static const ConstantFP *pooledConstant(const MachineInstr &Load) {
  const Names &N = names();
  bool Single = N.op(Load) == Op::DFLOADf32;
  if (!Single && N.op(Load) != Op::DFLOADf64)
    return nullptr;
  const MachineOperand &Low = Load.getOperand(1);
  const MachineInstr *High = sourceOf(Load.getOperand(2));
  if (!Low.isCPI() || Low.getOffset() != 0 || !High ||
      N.op(*High) != Op::ADDIStocHA8 || !High->getOperand(2).isCPI() ||
      High->getOperand(2).getIndex() != Low.getIndex() ||
      High->getOperand(2).getOffset() != 0)
    return nullptr;
  const MachineConstantPoolEntry &Entry =
      Load.getMF()->getConstantPool()->getConstants()[Low.getIndex()];
  if (Entry.isMachineConstantPoolEntry())
    return nullptr;
  const Type *Pooled = Entry.Val.ConstVal->getType();
  bool Whole = Single ? Pooled->isFloatTy() : Pooled->isDoubleTy();
  return Whole ? dyn_cast<ConstantFP>(Entry.Val.ConstVal) : nullptr;
}

static unsigned constantOperand(unsigned P) {
  return P == ConstantFirst ? 2 : 3;
}

static std::optional<Plan> matchPressure(MachineInstr &Root, unsigned P) {
  Op O = names().op(Root);
  if (O != Op::XSMADDADP && O != Op::XSMADDASP)
    return std::nullopt;
  Plan Found{{&Root}, sourceOf(Root.getOperand(constantOperand(P)))};
  Found.Value = Found.Load ? pooledConstant(*Found.Load) : nullptr;
  if (!require(Found.Value, "the factor is not one scalar constant"))
    return std::nullopt;

  MachineInstr *Def = privateDef(Root.getOperand(P == ConstantFirst ? 3 : 2));
  for (; Def && Def->isCopy(); Def = privateDef(Def->getOperand(1)))
    Found.Old.push_back(Def);
  if (!isLink(Def, classify(Root).Kin, Sub))
    return std::nullopt;
  Found.Old.push_back(Def);
  std::reverse(Found.Old.begin(), Found.Old.end());
  return Found;
}

static std::optional<Plan> match(MachineInstr &Root, unsigned P) {
  std::optional<Plan> Found =
      P < ConstantFirst ? matchChain(Root, P == AddLeaf ? Add : MulAdd)
                        : matchPressure(Root, P);
  if (declineIf(Found && std::any_of(Found->Old.front()->getIterator(),
                                     Root.getIterator(), accessesFPStatus),
                "all the work moves down to the root"))
    return std::nullopt;
  return Found;
}

static bool isRoot(const MachineInstr &MI) {
  return classify(MI).Does == MulAdd && mayReassociate(MI);
}

std::optional<unsigned> matchPattern(MachineInstr &Root, bool UnderPressure) {
  if (classify(Root).Does != MulAdd)
    return std::nullopt;
  RuleGate Gate(*Root.getMF());
  for (unsigned P : {ConstantFirst, ConstantSecond, AddLeaf, LateAddend}) {
    if ((!UnderPressure && P >= ConstantFirst) || !Gate.enabled(ruleOf(P)))
      continue;
    Gate.consider(ruleOf(P), Root);
    if (mayReassociate(Root) && match(Root, P))
      return P;
  }
  return std::nullopt;
}

bool isUnderPressure(const MachineBasicBlock &MBB,
                     const RegisterClassInfo &RCI) {
  static const cl::opt<bool> *const Wanted =
      stockOption<bool>("ppc-fma-rp-reduction");
  static const cl::opt<float> *const Factor =
      stockOption<float>("ppc-fma-rp-factor");
  const MachineFunction &MF = *MBB.getParent();
  const TargetMachine &TM = MF.getTarget();
  // The first four are where a constant is loaded as pooledConstant() expects.
  if (!TM.getTargetTriple().isPPC64() ||
      TM.getCodeModel() != CodeModel::Medium ||
      !names().has(MF.getSubtarget(), Feature::Power9Vector) ||
      TM.getOptLevel() != CodeGenOptLevel::Aggressive || !Wanted || !*Wanted ||
      !Factor || none_of(MBB, isRoot))
    return false;

  RegionPressure Pressure;
  RegPressureTracker Tracker(Pressure);
  Tracker.init(&MF, &RCI, /*lis=*/nullptr, &MBB, MBB.end(),
               /*TrackLaneMasks=*/false, /*TrackUntiedDefs=*/true);
  for (const MachineInstr &MI : MBB)
    if (!MI.isDebugOrPseudoInstr())
      Tracker.recede();
  Tracker.closeRegion();
  unsigned Set = names().scalarPressureSet();
  return static_cast<float>(Pressure.MaxSetPressure[Set]) >
         static_cast<float>(RCI.getRegPressureSetLimit(Set)) * *Factor;
}

void buildPattern(MachineInstr &Root, unsigned P, InstrList &New,
                  InstrList &Old) {
  MachineFunction &MF = *Root.getMF();
  Old = match(Root, P)->Old;
  const Family &Kin = *classify(Root).Kin;
  Register Result = Root.getOperand(0).getReg();

  auto Emit = [&](Operation Does, const MachineInstr &Like,
                  ArrayRef<MachineOperand> Inputs, Register Def = Register()) {
    if (!Def)
      Def = MF.getRegInfo().cloneVirtualRegister(Result);
    New.push_back(buildArithmetic(MF, {&Kin, Does}, Def, Inputs,
                                  Like.getDebugLoc(), commonFlags(Old)));
    return useOf(Def);
  };
  // The product in Product, added to Addend.
  auto Fuse = [&](const MachineInstr &Product, const MachineOperand &Addend) {
    return Emit(MulAdd, Product,
                {Product.getOperand(Kin.factor()),
                 Product.getOperand(Kin.factor() + 1), Addend});
  };

  const MachineInstr &Leaf = *Old[0], &Middle = *Old[1];
  if (P == AddLeaf) {
    MachineOperand Right = Fuse(Root, Leaf.getOperand(2));
    MachineOperand Left = Fuse(Middle, Leaf.getOperand(1));
    Emit(Add, Root, {Left, Right}, Result);
  } else if (P == LateAddend) {
    MachineOperand Product = Emit(
        Mul, Leaf,
        {Leaf.getOperand(Kin.factor()), Leaf.getOperand(Kin.factor() + 1)});
    MachineOperand Left = Fuse(Middle, Leaf.getOperand(Kin.addend()));
    MachineOperand Right = Fuse(Root, Product);
    Emit(Add, Root, {Left, Right}, Result);
  } else {
    // K stands in for -K: an entry cannot be taken out of the pool again.
    const MachineOperand &K = Root.getOperand(constantOperand(P));
    MachineOperand Partial =
        Emit(MulAdd, Root, {Leaf.getOperand(2), K, Root.getOperand(1)});
    Emit(MulAdd, Root, {Leaf.getOperand(1), K, Partial}, Result);
  }
}

/// Loads -K the way K is loaded, and makes it the first instruction's factor.
static void loadNegated(MachineFunction &MF, const Plan &Found,
                        InstrList &New) {
  MachineRegisterInfo &MRI = MF.getRegInfo();
  Constant *Negated = ConstantFP::get(Found.Value->getContext(),
                                      neg(Found.Value->getValueAPF()));
  Align Alignment = MF.getDataLayout().getPrefTypeAlign(Negated->getType());
  int Entry = MF.getConstantPool()->getConstantPoolIndex(Negated, Alignment);

  auto Clone = [&](const MachineInstr &Original, unsigned EntryOperand) {
    MachineInstr *MI = MF.CloneMachineInstr(&Original);
    MachineOperand &Def = MI->getOperand(0);
    Def.setReg(MRI.cloneVirtualRegister(Def.getReg()));
    MI->getOperand(EntryOperand).setIndex(Entry);
    MI->clearKillInfo();
    MI->setDebugLoc(New.back()->getDebugLoc());
    return MI;
  };
  MachineInstr *High = Clone(*sourceOf(Found.Load->getOperand(2)), 2);
  MachineInstr *Load = Clone(*Found.Load, 1);
  Register Address = High->getOperand(0).getReg();
  MRI.setRegClass(Address, MRI.getRegClass(Load->getOperand(2).getReg()));
  Load->getOperand(2).setReg(Address);
  Load->setMemRefs(MF, MF.getMachineMemOperand(
                           MachinePointerInfo::getConstantPool(MF),
                           MachineMemOperand::MOLoad,
                           Negated->getType()->isFloatTy() ? 4 : 8, Alignment));

  // A double that is exact as a float is pooled as one, and loading widens it.
  Register Value = Load->getOperand(0).getReg();
  MachineOperand &Factor = New.front()->getOperand(3);
  MRI.constrainRegClass(Value, MRI.getRegClass(Factor.getReg()));
  Factor.setReg(Value);
  New.insert(New.begin(), {High, Load});
}

void commitPattern(MachineInstr &Root, unsigned P, InstrList &New) {
  MachineFunction &MF = *Root.getMF();
  MachineRegisterInfo &MRI = MF.getRegInfo();
  Plan Found = *match(Root, P);

  // Readers move down to the root, past what may have been the last one.
  for (MachineInstr &MI : make_range(Found.Old.front()->getIterator(),
                                     std::next(Root.getIterator())))
    for (MachineOperand &Use : MI.all_uses())
      if (Use.isKill() && any_of(Found.Old, [&](const MachineInstr *Moved) {
            return Moved->readsRegister(Use.getReg(), /*TRI=*/nullptr);
          }))
        Use.setIsKill(false);
  for (const MachineInstr *MI : drop_end(Found.Old))
    MRI.markUsesInDebugValueAsUndef(MI->getOperand(0).getReg());

  // The combiner takes no refusal now, but the old code can replace itself.
  RuleGate Gate(MF);
  Gate.consider(ruleOf(P), Root);
  if (!Gate.admit(ruleOf(P), Root)) {
    for (MachineInstr *MI : New)
      MF.deleteMachineInstr(MI);
    New.clear();
    for (const MachineInstr *MI : Found.Old)
      New.push_back(MF.CloneMachineInstr(MI));
    return;
  }

  const TargetRegisterClass *RC = MRI.getRegClass(Root.getOperand(0).getReg());
  for (const MachineInstr *MI : New)
    for (const MachineOperand &Use : MI->explicit_uses())
      if (!Use.getSubReg())
        MRI.constrainRegClass(Use.getReg(), RC);
  if (Found.Load)
    loadNegated(MF, Found, New);
  if (options().Verify)
    check::ppc::Witness{ruleOf(P), MF, Found.Old, New}.verifySum();
}

} // namespace refold::ppc
