# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Flags that a batch may be compiled with, beyond those of its target and level."""
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

from .family import holds
from .intrinsics import ARM_A, ARM_M, X86


@dataclass(frozen=True)
class Variation:
    only: str
    """A condition on the macros of the target, as a family has."""
    clang: str = ""
    llc: str = ""
    executed: bool = True
    host_features: str = ""
    """What /proc/cpuinfo must list for the code to be executed."""
    since: int = 0
    """The first LLVM to have it."""

    @property
    def runs_here(self) -> bool:
        return self.executed and set(self.host_features.split()) <= cpuinfo_words()


@cache
def cpuinfo_words() -> set[str]:
    return set(Path("/proc/cpuinfo").read_text().split())


NONE = Variation("")
SYSTEM_X86 = "-mxsave -mpku -mrdpid -mfsgsbase -mrtm"
PROCESSORS = [
    Variation("__x86_64__", f"-march=x86-64-v3 {SYSTEM_X86}", host_features="avx2 fma bmi2"),
    Variation("__x86_64__", "-mfma", host_features="avx fma"),
    Variation("__x86_64__", "-mavx2 -mfma -DVECTOR_BYTES=32", host_features="avx2 fma"),
    Variation("__x86_64__", "-march=x86-64-v4 -DVECTOR_BYTES=32",
              host_features="avx512bw avx512cd avx512dq avx512vl"),
    Variation("__x86_64__", f"-msse4.2 {SYSTEM_X86}", host_features="sse4_2"),
    Variation("__x86_64__", "-march=x86-64-v3 -mapxf", executed=False),
    Variation("__i386__", "-msse4.2"),
    Variation("__i386__", "-mavx -mfma", executed=False),
    # The x87's results depend on what is spilled.
    Variation("__i386__", "-march=i686", executed=False),
    Variation("__aarch64__", "-march=armv8.2-a+rcpc"),
    Variation("__aarch64__", "-mstrict-align -mcpu=cortex-a53"),
    Variation("__aarch64__", "-march=armv8.2-a+sve -msve-vector-bits=256 -DVECTOR_BYTES=32",
              executed=False),
    Variation(ARM_A, "-mthumb"),
    Variation(ARM_A, "-mno-unaligned-access -mfpu=vfpv3-d16"),
    Variation(f"{ARM_M} __thumb2__", "-mno-unaligned-access"),
    Variation(f"{ARM_M} __ARM_FP", "-mcpu=cortex-m7", executed=False),
    Variation(f"{ARM_M} __ARM_FP", "-mcpu=cortex-m55", executed=False),
    Variation(f"{ARM_M} !__thumb2__", "-mcpu=cortex-m23", executed=False),
    Variation("__powerpc64__ __LITTLE_ENDIAN__", "-mcpu=power9"),
    Variation("__powerpc64__ __LITTLE_ENDIAN__", "-mcpu=power10", executed=False),
    Variation("__powerpc64__ __BIG_ENDIAN__", "-mcpu=power7"),
    Variation("__powerpc__ !__powerpc64__", "-mcpu=7400", executed=False),
    Variation("__riscv __LP64__", "-march=rv64gc_zba_zbb_zbs"),
    Variation("__riscv __LP64__", "-march=rv64gcv", executed=False),
    Variation("__riscv !__LP64__", "-march=rv32imac_zcb_zcmp", executed=False),
    Variation("__riscv !__LP64__", "-march=rv32imafc -msave-restore", executed=False),
    Variation("__mips__ !__mips64", "-mdsp", executed=False),
    Variation("__s390x__", "-march=z10"),
    Variation("__s390x__", "-march=z15", executed=False),
]
HARDENING = [
    *(Variation(f"{X86}|__aarch64__", f"-fzero-call-used-regs={which}")
      for which in ("used-gpr", "all")),
    Variation("__x86_64__|__aarch64__|__riscv", "-fsanitize=kcfi"),
    Variation("__arm__", "-fsanitize=kcfi", executed=False),  # Stock's code crashes.
    Variation(X86, "-fcf-protection=full"),
    Variation(X86, "-mretpoline"),
    Variation(X86, "-mharden-sls=all"),
    Variation("__x86_64__", "-mlvi-hardening"),
    Variation("__aarch64__", "-mbranch-protection=standard"),
    Variation(f"{ARM_M} __thumb2__", "-mcpu=cortex-m85 -mbranch-protection=pac-ret+bti",
              executed=False),
    Variation("__aarch64__|__ARM_ARCH_ISA_ARM", "-mharden-sls=all"),
    Variation("__x86_64__|__aarch64__", "-mspeculative-load-hardening"),
    Variation(f"{X86}|__aarch64__|__riscv", "-fpatchable-function-entry=4,2"),
    Variation("__x86_64__|__aarch64__", "-fxray-instrument -fxray-instruction-threshold=1"),
    Variation("__linux__", "-fstack-protector-all"),
    Variation("__aarch64__", "-fsanitize=shadow-call-stack -ffixed-x18", executed=False),
    Variation("__riscv", "-fsanitize=shadow-call-stack", executed=False),
    Variation("__x86_64__|__aarch64__", "-fexperimental-call-graph-section",
              "-call-graph-section", since=22),
    Variation("", "-fno-omit-frame-pointer"),
    Variation("__linux__|__riscv", "-fasynchronous-unwind-tables"),
]
GLOBAL_ISEL = "-global-isel -global-isel-abort=0"
SELECTORS = [
    Variation("__x86_64__|__aarch64__|__riscv", llc=GLOBAL_ISEL),
    Variation("__arm__", llc=GLOBAL_ISEL, executed=False),  # Stock's code crashes.
]


def draw(random: Random, macros: Collection[str], major: int) -> list[Variation]:
    def pick(choices: Sequence[Variation], probability: float) -> Variation:
        usable = [each for each in choices if holds(each.only, macros) and each.since <= major]
        return random.choice(usable) if usable and random.random() < probability else NONE

    return [pick(PROCESSORS, 0.6), pick(HARDENING, 0.4), pick(SELECTORS, 0.2)]
