// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Takes trees of adds, subtracts and multiply-adds apart into signed terms, and
// puts them together in another shape.

#include "PowerPC/Sums.h"
#include "Check/PowerPC/Witness.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include <queue>

using namespace llvm;

namespace refold::ppc {

/// \p Unclaimed has the positions of the instructions that may still join.
static Sum flatten(MachineInstr &Root,
                   DenseMap<const MachineInstr *, unsigned> &Unclaimed) {
  Sum S{classify(Root).Kin, {}, {}};
  SmallVector<std::pair<MachineInstr *, bool>, 8> Pending = {{&Root, false}};
  while (!Pending.empty()) {
    MachineInstr &MI = *Pending.back().first;
    bool Negative = Pending.pop_back_val().second;
    unsigned Position = Unclaimed.at(&MI);
    Unclaimed.erase(&MI);
    S.Positions.push_back(Position);

    auto Product = [&](unsigned First, bool Flip) {
      S.Terms.push_back({{MI.getOperand(First), MI.getOperand(First + 1)},
                         Negative != Flip,
                         Position});
    };
    auto Addend = [&](unsigned Index, bool Flip) {
      MachineInstr *Def = privateDef(MI.getOperand(Index));
      if (Def && Unclaimed.contains(Def) && classify(*Def).Kin == S.Kin &&
          (classify(*Def).Does != Mul ||
           require(Def->getFlag(MachineInstr::FmContract),
                   "a multiply may not be fused")))
        Pending.emplace_back(Def, Negative != Flip);
      else
        S.Terms.push_back({{MI.getOperand(Index)}, Negative != Flip, Position});
    };
    Operation Does = classify(MI).Does;
    if (Does == Mul) {
      Product(1, false);
    } else if (Does == Add || Does == Sub) {
      Addend(1, false);
      Addend(2, Does == Sub);
    } else {
      Product(S.Kin->factor(), Does == NegMulAdd || Does == NegMulSub);
      Addend(S.Kin->addend(), Does == MulSub || Does == NegMulAdd);
    }
  }
  sort(S.Positions);
  return S;
}

std::vector<Sum> findSums(Stretch Code, const RuleGate &Gate) {
  DenseMap<const MachineInstr *, unsigned> Unclaimed;
  for (auto [Position, MI] : enumerate(Code)) {
    if (!classify(*MI))
      continue;
    Gate.consider(Rule::PPCFMAChains, *MI);
    if (mayReassociate(*MI) &&
        !declineIf(MI->mayRaiseFPException(), "its exceptions would change"))
      Unclaimed[MI] = Position;
  }

  std::vector<Sum> Found;
  for (MachineInstr *Root : reverse(Code)) {
    if (!Unclaimed.contains(Root))
      continue;
    Gate.consider(Rule::PPCFMAChains, *Root);
    Sum S = flatten(*Root, Unclaimed);
    if (S.Positions.size() > 1 &&
        any_of(S.Terms, [](const Term &T) { return T.isProduct(); }))
      Found.push_back(std::move(S));
  }
  std::reverse(Found.begin(), Found.end());
  return Found;
}

namespace {

/// A part of the sum that is in a register, perhaps with the wrong sign.
struct Partial {
  int Ready;
  unsigned Input;
  bool Negative;
  unsigned Position;

  bool operator>(const Partial &Other) const {
    return std::tie(Ready, Position, Input) >
           std::tie(Other.Ready, Other.Position, Other.Input);
  }
};

} // namespace

/// Whatever the signs, there is a multiply-add that gives the true sum.
static Operation fusedFor(bool NegativeProduct, bool NegativeAddend) {
  if (NegativeProduct)
    return NegativeAddend ? NegMulAdd : NegMulSub;
  return NegativeAddend ? MulSub : MulAdd;
}

// Huffman's method, with times for weights: extend the partial sum that is
// ready first by whatever can join it first.
Recipe group(const Sum &S, ArrayRef<int> Ready, int Latency, unsigned Extra) {
  std::priority_queue<Partial, SmallVector<Partial, 8>, std::greater<>>
      Partials;
  SmallVector<Partial, 8> Products;
  for (auto [I, T] : enumerate(S.Terms)) {
    Partial P{Ready[I], unsigned(I), T.Negative, T.Position};
    T.isProduct() ? Products.push_back(P) : Partials.push(P);
  }
  sort(Products, std::greater<>());

  Recipe Steps;
  auto Emit = [&](Operation Does, ArrayRef<Partial> Inputs, bool Negative) {
    Partial Result{0, unsigned(S.Terms.size() + Steps.size()), Negative, 0};
    Step &New = Steps.emplace_back();
    for (const Partial &In : Inputs) {
      New.Inputs.push_back(In.Input);
      Result.Ready = std::max(Result.Ready, In.Ready + Latency);
      Result.Position = std::max(Result.Position, In.Position);
    }
    New.Does = Does;
    New.Position = Result.Position;
    Partials.push(Result);
  };

  unsigned Starts = Extra + Partials.empty();
  if (Starts > Products.size())
    return {};
  for (; Starts; --Starts) {
    Partial P = Products.pop_back_val();
    Emit(Mul, P, P.Negative);
  }
  while (Partials.size() + Products.size() > 1) {
    Partial First = Partials.top();
    Partials.pop();
    if (!Products.empty() &&
        (Partials.empty() || Products.back().Ready <= Partials.top().Ready)) {
      Partial P = Products.pop_back_val();
      Emit(fusedFor(P.Negative, First.Negative), {P, First}, false);
      continue;
    }
    Partial Second = Partials.top();
    Partials.pop();
    if (First.Negative)
      std::swap(First, Second);
    Emit(First.Negative == Second.Negative ? Add : Sub, {First, Second},
         First.Negative);
  }
  if (Partials.top().Negative)
    return {};
  Steps.back().Position = S.Positions.back();
  return Steps;
}

void applyRecipe(Stretch Code, const Sum &S, const Recipe &Steps) {
  MachineInstr &Root = *Code[S.Positions.back()];
  MachineFunction &MF = *Root.getMF();
  MachineRegisterInfo &MRI = MF.getRegInfo();
  auto Old =
      to_vector(map_range(S.Positions, [&](unsigned At) { return Code[At]; }));
  uint32_t Flags = commonFlags(Old);

  SmallVector<MachineInstr *, 8> New;
  for (const Step &Next : Steps) {
    SmallVector<MachineOperand, 3> Inputs;
    for (unsigned In : Next.Inputs)
      if (In < S.Terms.size())
        Inputs.append(S.Terms[In].Factors);
      else
        Inputs.push_back(
            useOf(New[In - S.Terms.size()]->getOperand(0).getReg()));

    Register Result =
        &Next == &Steps.back()
            ? Root.getOperand(0).getReg()
            : MRI.createVirtualRegister(&names().regClass(S.Kin->Registers));
    MachineInstr &At = *Code[Next.Position];
    New.push_back(buildArithmetic(MF, {S.Kin, Next.Does}, Result, Inputs,
                                  At.getDebugLoc(), Flags));
    At.getParent()->insert(At, New.back());
  }
  if (options().Verify)
    check::ppc::Witness{Rule::PPCFMAChains, MF, Old, New}.verifySum();
  for (MachineInstr *MI : Old) {
    if (MI != &Root)
      MRI.markUsesInDebugValueAsUndef(MI->getOperand(0).getReg());
    MI->eraseFromParent();
  }
}

} // namespace refold::ppc
