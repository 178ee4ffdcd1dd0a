// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "BranchFolding/Layout/BlockOffsets.h"

using namespace llvm;

namespace refold {

static int bodyBytes(const MachineBasicBlock &B, const BranchInfo &E,
                     SizeModel &Sizes) {
  unsigned Bytes = 0;
  for (const MachineInstr &MI : B)
    if (!E.isAnalyzable() || !MI.isBranch(MachineInstr::IgnoreBundle))
      Bytes += Sizes.bytes(MI);
  return int(Bytes);
}

BlockOffsets::BlockOffsets(EditableCFG &CFG, MachineFunction &MF,
                           SizeModel &Sizes)
    : Starts(MF.getNumBlockIDs()), Ends(Starts) {
  for (MachineBasicBlock *B = &MF.front(); B; B = CFG.next(*B)) {
    const BranchInfo &E = CFG[*B].Branch;
    if (CFG[*B].BodyBytes < 0)
      CFG[*B].BodyBytes = bodyBytes(*B, E, Sizes);
    ArrayRef<MachineOperand> Cond = E.Cond;
    for (MachineBasicBlock *To : {E.TBB, E.FBB})
      if (E.isAnalyzable() && To && To != B->getNextNode())
        Jumps.push_back({B, To, Sizes.jump(std::exchange(Cond, {})), 0, false});
  }
  // A jump that widens pushes others out of reach, but seldom many times over.
  constexpr unsigned MaxRounds = 3;
  bool Widened = true;
  for (unsigned Round = 0; Round != MaxRounds && std::exchange(Widened, false);
       ++Round) {
    int Offset = 0;
    Jump *Next = Jumps.begin();
    for (MachineBasicBlock *B = &MF.front(); B; B = CFG.next(*B)) {
      Starts[B->getNumber()] = Offset += int(B->getAlignment().value() / 2);
      Offset += CFG[*B].BodyBytes;
      for (; Next != Jumps.end() && Next->From == B; ++Next)
        Next->End = Offset +=
            int(Next->IsFar ? Next->Size.Far : Next->Size.Near);
      Ends[B->getNumber()] = Offset;
    }
    for (Jump &J : Jumps)
      if (!J.IsFar && unsigned(std::abs(startOf(*J.To) - J.End)) > J.Size.Reach)
        Widened = J.IsFar = true;
  }
}

int BlockOffsets::startOf(const MachineBasicBlock &B) const {
  return size_t(B.getNumber()) < Starts.size() ? Starts[B.getNumber()]
                                               : endOf(B);
}

int BlockOffsets::endOf(const MachineBasicBlock &B) const {
  const MachineBasicBlock *Known = &B;
  while (size_t(Known->getNumber()) >= Ends.size())
    Known = Known->getPrevNode();
  return Ends[Known->getNumber()];
}

} // namespace refold
