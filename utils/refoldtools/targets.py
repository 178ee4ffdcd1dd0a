# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The targets whose programs are executed: how to compile, link and run for each."""
import platform
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from .process import Command


@dataclass(frozen=True)
class Target(ABC):
    name: str
    """Also its group in utils/packages.txt."""
    triple: str
    pointer_bits: int
    emulator: str
    clang_options: str = ""
    llc_options: str = ""
    """What `clang_options` would put into a function's attributes, for IR that has none."""
    big_endian: bool = False

    has_exceptions: ClassVar[bool]
    """Whether there is a C++ library, to link with -lstdc++."""
    relocation_model: ClassVar[str]

    @property
    def clang_flags(self) -> list[str]:
        return [f"--target={self.triple}", *self.clang_options.split()]

    @property
    def llc_flags(self) -> list[str]:
        return [f"-mtriple={self.triple}", *self.code_flags]

    @property
    def code_flags(self) -> list[str]:
        """`llc_flags` for a module that names its triple."""
        return [f"-relocation-model={self.relocation_model}", *self.llc_options.split()]

    @property
    def object_flags(self) -> list[str]:
        return ["-O2", *self.code_flags, "-filetype=obj"]

    @abstractmethod
    def link_command(self, inputs: Command, output: Path) -> Command:
        """Links objects and -l options with the C library. A compiler driver would cost as much
        as the link, so this is the linker itself."""

    @abstractmethod
    def run_command(self, program: Path, *arguments: str) -> Command:
        """Passes on the program's standard output and exit status."""


@dataclass(frozen=True)
class Linux(Target):
    """Programs are static, which halves the time that QEMU's user mode takes to start them."""

    debian_triple: str = ""
    """Debian's name for the target, where that is not `triple`."""
    linker: str = "ld.gold"

    has_exceptions = True
    relocation_model = "pic"

    @property
    def prefix(self) -> str:
        return self.debian_triple or self.triple

    @property
    def is_native(self) -> bool:
        return platform.machine() == self.name

    def link_command(self, inputs: Command, output: Path) -> Command:
        libc, libgcc = ((f"/usr/lib/{self.prefix}", f"/usr/lib/gcc/{self.prefix}/12")
                        if self.is_native else
                        (f"/usr/{self.prefix}/lib", f"/usr/lib/gcc-cross/{self.prefix}/12"))
        return [f"{self.prefix}-{self.linker}", "-static", "--eh-frame-hdr", f"-L{libgcc}",
                f"-L{libc}", f"{libc}/crt1.o", f"{libc}/crti.o", f"{libgcc}/crtbeginT.o", *inputs,
                "--start-group", "-lm", "-latomic", "-lgcc", "-lgcc_eh", "-lc", "--end-group",
                f"{libgcc}/crtend.o", f"{libc}/crtn.o", "-o", output]

    def run_command(self, program: Path, *arguments: str) -> Command:
        return [*([] if self.is_native else self.emulator.split()), program, *arguments]


@dataclass(frozen=True, kw_only=True)
class BareMetal(Target):
    """A microcontroller on one of QEMU's boards, with picolibc's start-up code and linker script.

    Arguments, files, the exit status and the one console, which is both stdout and stderr, go by
    semihosting. QEMU 7.2's user mode cannot start a Cortex-M.
    """

    multilib: str
    """Where below picolibc's and libgcc's directories the libraries for this core are."""
    flash: int
    ram: int

    FLASH_BYTES: ClassVar = 4 << 20
    RAM_BYTES: ClassVar = 16 << 20
    STACK_BYTES: ClassVar = 1 << 20

    has_exceptions = False
    relocation_model = "static"

    @property
    def is_arm(self) -> bool:
        return self.triple.startswith("thumb")

    @property
    def prefix(self) -> str:
        return "arm-none-eabi" if self.is_arm else "riscv64-unknown-elf"

    @property
    def picolibc(self) -> Path:
        return Path("/usr/lib/picolibc", self.prefix)

    @property
    def clang_flags(self) -> list[str]:
        return [*super().clang_flags, "-nostdlibinc", "-isystem", str(self.picolibc / "include")]

    def link_command(self, inputs: Command, output: Path) -> Command:
        libc = self.picolibc / "lib" / self.multilib
        libgcc = Path("/usr/lib/gcc", self.prefix).glob(f"*/{self.multilib}")
        memory = {"flash": self.flash, "flash_size": self.FLASH_BYTES, "ram": self.ram,
                  "ram_size": self.RAM_BYTES, "stack_size": self.STACK_BYTES}
        # Clang's enums are wider than those of Arm's libraries, whose interfaces have none.
        flag = "--no-enum-size-warning" if self.is_arm else "-melf32lriscv"
        return [f"{self.prefix}-ld", flag, "-z", "noexecstack",
                *(f"--defsym=__{name}={value:#x}" for name, value in memory.items()),
                "-T", self.picolibc / "lib/picolibc.ld", *(f"-L{each}" for each in (libc, *libgcc)),
                libc / "crt0-semihost.o", *inputs,
                "--start-group", "-lc", "-lsemihost", "-lgcc", "--end-group", "-o", output]

    def run_command(self, program: Path, *arguments: str) -> Command:
        # picolibc supplies argv[0]. Given no argument, QEMU would pass the image's name as one.
        line = " ".join(arguments).replace(",", ",,")
        return [*self.emulator.split(), "-nodefaults", "-display", "none",
                "-chardev", "stdio,id=console",
                "-semihosting-config", f"enable=on,chardev=console,arg={line}", "-kernel", program]


X86_64 = Linux("x86_64", "x86_64-linux-gnu", 64, "qemu-x86_64")
AARCH64 = Linux("aarch64", "aarch64-linux-gnu", 64, "qemu-aarch64")
PPC64LE = Linux("ppc64le", "powerpc64le-linux-gnu", 64, "qemu-ppc64le")
# The micro:bit's Cortex-M0 has the same instructions, and faults on unaligned accesses too.
CORTEX_M0PLUS = BareMetal(
    "cortex-m0plus", "thumbv6m-none-eabi", 32,
    f"qemu-system-arm -M microbit -global nrf51-soc.flash-size={BareMetal.FLASH_BYTES} "
    f"-global nrf51-soc.sram-size={BareMetal.RAM_BYTES}",
    "-mcpu=cortex-m0plus", "-mcpu=cortex-m0plus -float-abi=soft -mattr=+strict-align",
    multilib="thumb/v6-m/nofp", flash=0, ram=0x2000_0000)
CORTEX_M4 = BareMetal(
    "cortex-m4", "thumbv7em-none-eabi", 32, "qemu-system-arm -M mps2-an386",
    "-mcpu=cortex-m4 -mfloat-abi=soft",
    "-mcpu=cortex-m4 -float-abi=soft -mattr=+soft-float,-fpregs",
    multilib="thumb/v7e-m/nofp", flash=0, ram=0x2100_0000)
CORTEX_M4F = BareMetal(
    "cortex-m4f", "thumbv7em-none-eabihf", 32, "qemu-system-arm -M mps2-an386",
    "-mcpu=cortex-m4 -mfloat-abi=hard", "-mcpu=cortex-m4 -float-abi=hard",
    multilib="thumb/v7e-m+fp/hard", flash=0, ram=0x2100_0000)
RV32 = BareMetal(
    "rv32", "riscv32-unknown-elf", 32, "qemu-system-riscv32 -M virt -cpu sifive-e31 -bios none",
    "-march=rv32imac -mabi=ilp32", "-mattr=+m,+a,+c,+relax -target-abi=ilp32",
    multilib="rv32imac/ilp32", flash=0x8000_0000, ram=0x8040_0000)
MICROCONTROLLERS = {target.name: target for target in (CORTEX_M0PLUS, CORTEX_M4, CORTEX_M4F, RV32)}

TARGETS: tuple[Target, ...] = (
    X86_64, AARCH64, PPC64LE,
    # With SSE2, as the x87's excess precision would make results depend on what is spilled.
    Linux("i686", "i686-linux-gnu", 32, "qemu-i386", "-march=pentium4", "-mcpu=pentium4"),
    Linux("armhf", "armv7a-linux-gnueabihf", 32, "qemu-arm -cpu cortex-a9",
          "-mcpu=cortex-a9 -mfpu=neon -marm", "-mcpu=cortex-a9 -float-abi=hard",
          debian_triple="arm-linux-gnueabihf"),
    *MICROCONTROLLERS.values(),
    Linux("rv64", "riscv64-linux-gnu", 64, "qemu-riscv64", "-march=rv64gc -mabi=lp64d",
          "-mattr=+m,+a,+f,+d,+c,+relax -target-abi=lp64d", linker="ld"),
    Linux("powerpc", "powerpc-linux-gnu", 32, "qemu-ppc", big_endian=True),
    Linux("ppc64", "powerpc64-linux-gnu", 64, "qemu-ppc64", big_endian=True),
    Linux("mipsel", "mipsel-linux-gnu", 32, "qemu-mipsel", "-march=mips32r2",
          "-mcpu=mips32r2 -mattr=+fpxx,+nooddspreg"),
    Linux("mips64el", "mips64el-linux-gnuabi64", 64, "qemu-mips64el", "-march=mips64r2",
          "-mcpu=mips64r2 -target-abi=n64"),
    Linux("s390x", "s390x-linux-gnu", 64, "qemu-s390x", "-march=z13", "-mcpu=z13",
          big_endian=True),
)


@dataclass(frozen=True)
class Configuration:
    target: Target
    level: str

    @property
    def name(self) -> str:
        return f"{self.target.name}-{self.level}"

    @property
    def clang_flags(self) -> list[str]:
        return [*self.target.clang_flags, f"-{self.level}"]


CONFIGURATIONS = {configuration.name: configuration for configuration in
                  (Configuration(target, level) for target in TARGETS
                   for level in ("O2", "Os", "Oz"))}
