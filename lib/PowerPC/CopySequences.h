// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_POWERPC_COPYSEQUENCES_H
#define REFOLD_POWERPC_COPYSEQUENCES_H

#include "PowerPC/Names.h"
#include "llvm/CodeGen/LiveRegUnits.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"

namespace refold::ppc {

/// Whether the general registers are 64 bits wide, and kept so by the system.
bool hasWideRegisters(const llvm::MachineFunction &MF);

/// One physical copy, and the instruction sequences that the table in
/// Copies.cpp chooses from. Each sequence takes the opcode in its row.
class Copy {
public:
  Copy(llvm::MachineBasicBlock &MBB, llvm::MachineBasicBlock::iterator At,
       const llvm::DebugLoc &DL, llvm::MCRegister Dest, llvm::MCRegister Src,
       bool Kill);

  /// `op dest, src`
  void once(Op O);
  /// `op dest, src, src`
  void twice(Op O);
  /// once() or twice() on each of the registers that a group is made of.
  void each(Op O);
  /// twice(), with a scalar replaced by the vector that holds it.
  void widened(Op O);
  /// once(), with a vector replaced by the scalar that it holds.
  void narrowed(Op O);

  void zero(Op O);
  void zeroExtend(Op O);
  void lowWord(Op O);

  /// For a register that the opcode implies.
  void fromImplied(Op O);
  void toImplied(Op O);
  void fromCarry(Op O);
  void toCarry(Op O);

  /// The opcode rotates the general register.
  void fromField(Op O);
  void fromBit(Op O);
  void toField(Op O);
  void toBit(Op O);

  void accumulator(Op O);
  void wideAccumulator(Op O);

  /// Reports that the copy cannot be made.
  void fail(const llvm::Twine &Why);
  bool Failed = false;

private:
  using Registers = llvm::SmallVector<llvm::MCRegister, 4>;

  llvm::MachineInstrBuilder build(Op O);
  llvm::MachineInstrBuilder build(Op O, llvm::MCRegister Def);
  llvm::MachineInstrBuilder buildKill();
  llvm::MachineInstrBuilder readField(llvm::MCRegister To,
                                      llvm::MCRegister Field, bool KillField);
  void writeField(llvm::MCRegister Field, llvm::MCRegister From, bool KillFrom);
  void extract(Op Rotate, unsigned Last, unsigned Width);
  void rotateSource(int Left);
  void unpack(llvm::MCRegister From, bool KillFrom, const Registers &Pairs);
  llvm::MachineInstrBuilder pack(llvm::MCRegister To, const Registers &Pairs);

  bool is(llvm::MCRegister Reg, Class C) const {
    return N.regClass(C).contains(Reg);
  }
  Registers parts(llvm::MCRegister Reg,
                  const llvm::TargetRegisterClass &RC) const;
  llvm::MCRegister whole(llvm::MCRegister Reg, Class C) const;
  llvm::MCRegister asWord(llvm::MCRegister Reg) const;
  llvm::LiveRegUnits liveHere() const;
  /// The registers of \p C that are not reserved, part of the copy, or \p Live.
  Registers spare(Class C, const llvm::LiveRegUnits *Live) const;
  /// None, after fail(), if all are in use.
  llvm::MCRegister spareGPR(const llvm::LiveRegUnits &Live);

  llvm::MachineBasicBlock &MBB;
  llvm::MachineBasicBlock::iterator At;
  const llvm::DebugLoc &DL;
  const llvm::MCRegister Dest, Src;
  const bool Kill;
  const llvm::TargetSubtargetInfo &STI;
  const llvm::TargetRegisterInfo &TRI;
  const Names &N;
};

} // namespace refold::ppc

#endif
