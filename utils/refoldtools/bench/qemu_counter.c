// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A plugin for QEMU 7.2's user mode that counts what a single-threaded program
// executes. At exit it prints "counted: INSTRUCTIONS TAKEN" to standard error.
// TAKEN is the number of jumps and calls taken; it leaves returns out only on
// AArch64. With stamp=on, each write to standard error is preceded by the
// instructions executed so far, between the bytes 1 and 2.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Debian does not install QEMU's header. These are of version 1 of its API.
int qemu_plugin_version = 1;
typedef uint64_t PluginId;
typedef void SyscallCallback(PluginId, unsigned, int64_t, uint64_t, uint64_t,
                             uint64_t, uint64_t, uint64_t, uint64_t, uint64_t,
                             uint64_t);
enum { NoRegisters = 0 };
size_t qemu_plugin_tb_n_insns(const void *);
uint64_t qemu_plugin_tb_vaddr(const void *);
void *qemu_plugin_tb_get_insn(const void *, size_t);
uint64_t qemu_plugin_insn_vaddr(const void *);
size_t qemu_plugin_insn_size(const void *);
const void *qemu_plugin_insn_data(const void *);
void qemu_plugin_register_vcpu_tb_trans_cb(PluginId,
                                           void (*)(PluginId, void *));
void qemu_plugin_register_vcpu_tb_exec_cb(void *, void (*)(unsigned, void *),
                                          int, void *);
void qemu_plugin_register_vcpu_syscall_cb(PluginId, SyscallCallback *);
void qemu_plugin_register_atexit_cb(PluginId, void (*)(PluginId, void *),
                                    void *);

struct Block {
  uint64_t Start, End, Instructions;
  bool MayBranch;
};

static uint64_t Instructions, Taken;
static const struct Block *Previous = &(struct Block){0};

static void onExecute(unsigned Cpu, void *Data) {
  const struct Block *Block = Data;
  Instructions += Block->Instructions;
  Taken += Previous->MayBranch & (Previous->End != Block->Start);
  Previous = Block;
}

static bool isAArch64Return(const void *Instruction) {
  static const unsigned char Ret[] = {0xc0, 0x03, 0x5f, 0xd6};
  return qemu_plugin_insn_size(Instruction) == sizeof Ret &&
         !memcmp(qemu_plugin_insn_data(Instruction), Ret, sizeof Ret);
}

static void onTranslate(PluginId Id, void *Translated) {
  size_t Count = qemu_plugin_tb_n_insns(Translated);
  const void *Last = qemu_plugin_tb_get_insn(Translated, Count - 1);
  struct Block *Block = malloc(sizeof *Block);
  *Block = (struct Block){.Start = qemu_plugin_tb_vaddr(Translated),
                          .End = qemu_plugin_insn_vaddr(Last) +
                                 qemu_plugin_insn_size(Last),
                          .Instructions = Count,
                          .MayBranch = !isAArch64Return(Last)};
  qemu_plugin_register_vcpu_tb_exec_cb(Translated, onExecute, NoRegisters,
                                       Block);
}

// The number of write() depends on the target, but its first argument does not.
static void onSyscall(PluginId Id, unsigned Cpu, int64_t Number, uint64_t File,
                      uint64_t A2, uint64_t A3, uint64_t A4, uint64_t A5,
                      uint64_t A6, uint64_t A7, uint64_t A8) {
  if (File == 2)
    fprintf(stderr, "\1%ju\2", (uintmax_t)Instructions);
}

static void onExit(PluginId Id, void *Data) {
  fprintf(stderr, "counted: %ju %ju\n", (uintmax_t)Instructions,
          (uintmax_t)Taken);
}

int qemu_plugin_install(PluginId Id, const void *Info, int Count,
                        char **Arguments) {
  qemu_plugin_register_vcpu_tb_trans_cb(Id, onTranslate);
  qemu_plugin_register_atexit_cb(Id, onExit, 0);
  if (Count && !strcmp(Arguments[0], "stamp=on"))
    qemu_plugin_register_vcpu_syscall_cb(Id, onSyscall);
  return 0;
}
