// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef REFOLD_SUPPORT_LLVMCOMPAT_H
#define REFOLD_SUPPORT_LLVMCOMPAT_H

#include "llvm/CodeGen/MIRPrinter.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Config/llvm-config.h"
#if LLVM_VERSION_MAJOR >= 21
#include "llvm/Target/RegisterTargetPassConfigCallback.h"
#endif

/// Everything that differs between the supported LLVM versions.
namespace refold::compat {

/// Has \p Callback called as each code generation pipeline is begun. Before
/// LLVM 21 there is no such call.
template <typename Fn> void onNewPipeline([[maybe_unused]] Fn Callback) {
#if LLVM_VERSION_MAJOR >= 21
  static const llvm::RegisterTargetPassConfigCallback Registered(Callback);
#endif
}

/// Drops what \p MI's function records about it as a call, if anything.
inline void forgetCall(llvm::MachineInstr &MI) {
#if LLVM_VERSION_MAJOR >= 20
  if (MI.shouldUpdateAdditionalCallInfo())
    MI.getMF()->eraseAdditionalCallInfo(&MI);
#else
  if (MI.shouldUpdateCallSiteInfo())
    MI.getMF()->eraseCallSiteInfo(&MI);
#endif
}

/// Gives \p New what the function records about the call \p Old.
inline void copyCallInfo(const llvm::MachineInstr &Old,
                         llvm::MachineInstr &New) {
#if LLVM_VERSION_MAJOR >= 20
  if (Old.shouldUpdateAdditionalCallInfo())
    New.getMF()->copyAdditionalCallInfo(&Old, &New);
#else
  if (Old.shouldUpdateCallSiteInfo())
    New.getMF()->copyCallSiteInfo(&Old, &New);
#endif
}

/// The types that the call-graph section gives an indirect call.
inline llvm::ArrayRef<llvm::ConstantInt *>
calleeTypeIds([[maybe_unused]] const llvm::MachineInstr &MI) {
#if LLVM_VERSION_MAJOR >= 22
  if (MI.getDesc().isCall()) {
    const auto &Sites = MI.getMF()->getCallSitesInfo();
    if (auto Site = Sites.find(&MI); Site != Sites.end())
      return Site->second.CalleeTypeIds;
  }
#endif
  return {};
}

inline const llvm::Value *
deactivationSymbol([[maybe_unused]] const llvm::MachineInstr &MI) {
#if LLVM_VERSION_MAJOR >= 22
  return MI.getDeactivationSymbol();
#else
  return nullptr;
#endif
}

/// The instruction flags since LLVM 19 that promise something, or hint.
constexpr uint32_t NewerIntersectedFlags =
#if LLVM_VERSION_MAJOR >= 22
    llvm::MachineInstr::InBounds | llvm::MachineInstr::LRSplit |
#endif
#if LLVM_VERSION_MAJOR >= 20
    llvm::MachineInstr::SameSign |
#endif
    0U;

inline bool isEHContinuation(const llvm::MachineBasicBlock &MBB) {
#if LLVM_VERSION_MAJOR >= 21
  return MBB.isEHContTarget();
#else
  return MBB.isEHCatchretTarget();
#endif
}

inline bool isSafeToMove(const llvm::MachineInstr &MI, bool SawStore) {
#if LLVM_VERSION_MAJOR >= 20
  return MI.isSafeToMove(SawStore);
#else
  return MI.isSafeToMove(/*AA=*/nullptr, SawStore);
#endif
}

/// Before LLVM 21 a target has no way to object.
inline bool targetLetsMove([[maybe_unused]] const llvm::TargetInstrInfo &TII,
                           [[maybe_unused]] const llvm::MachineInstr &MI,
                           [[maybe_unused]] const llvm::MachineFunction &MF) {
#if LLVM_VERSION_MAJOR >= 21
  return TII.isSafeToMove(MI, MI.getParent(), MF);
#else
  return true;
#endif
}

inline const llvm::TargetRegisterClass *
operandClass(const llvm::MachineFunction &MF, unsigned Opcode, unsigned Index) {
  const llvm::TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
#if LLVM_VERSION_MAJOR >= 22
  return TII.getRegClass(TII.get(Opcode), Index);
#else
  return TII.getRegClass(TII.get(Opcode), Index,
                         MF.getSubtarget().getRegisterInfo(), MF);
#endif
}

/// A function without blocks, for the IR function and subtarget of \p MF.
inline std::unique_ptr<llvm::MachineFunction>
emptyFunctionLike(llvm::MachineFunction &MF) {
#if LLVM_VERSION_MAJOR >= 20
  return std::make_unique<llvm::MachineFunction>(
      MF.getFunction(), MF.getTarget(), MF.getSubtarget(), MF.getContext(),
      MF.getFunctionNumber());
#else
  return std::make_unique<llvm::MachineFunction>(
      MF.getFunction(), MF.getTarget(), MF.getSubtarget(),
      MF.getFunctionNumber(), MF.getMMI());
#endif
}

inline void printMIR(llvm::raw_ostream &OS, const llvm::MachineFunction &MF) {
#if LLVM_VERSION_MAJOR >= 20
  llvm::printMIR(OS, llvm::MachineModuleInfo(&MF.getTarget()), MF);
#else
  llvm::printMIR(OS, MF);
#endif
}

} // namespace refold::compat

#endif
