# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Fuzzing with other people's generators: csmith and llvm-stress."""
import re

from ..process import attempt, run
from ..targets import CONFIGURATIONS
from .trial import Trial, Unusable

CSMITH_FLAGS = ("--max-funcs 4 --max-block-depth 3 --max-expr-complexity 5 --max-array-dim 2 "
                "--max-array-len-per-dim 4 --max-struct-fields 4 --concise").split()
# About one csmith program in ten does not end.
CSMITH_SECONDS = 1

# Coprime lengths, so that successive seeds go through every combination.
STRESS_TARGETS = (
    "x86_64-linux-gnu", "x86_64-linux-gnu -mattr=+avx512f", "x86_64-windows-msvc", "i686-linux-gnu",
    "aarch64-linux-gnu", "armv7-linux-gnueabihf", "thumbv7-linux-gnueabihf", "powerpc-linux-gnu",
    "powerpc64le-linux-gnu -mcpu=pwr9", "riscv64-linux-gnu -mattr=+m,+d,+v",
    "s390x-linux-gnu -mcpu=z15", "mips-linux-gnu", "hexagon", "loongarch64-linux-gnu",
    "amdgcn -mcpu=gfx900", "nvptx64", "wasm32")
STRESS_MODES = ("-O2", "-O0", "-O1", "-O3", "-O2 -early-live-intervals")


def csmith(trial: Trial, seeds: range) -> None:
    """Successive seeds take successive configurations."""
    configuration = list(CONFIGURATIONS.values())[seeds.start % len(CONFIGURATIONS)]
    run(["csmith", "--seed", str(seeds.start), *CSMITH_FLAGS, "--output", "input.c"],
        cwd=trial.directory)
    front_end = attempt([trial.workspace.llvm.tool("clang"), *configuration.clang_flags,
                         "-Wno-everything", "-I/usr/include/csmith", "-c", "-emit-llvm", "input.c"],
                        cwd=trial.directory)
    if not front_end.ok:
        raise Unusable(front_end.describe())
    arguments = [*configuration.target.object_flags, "input.bc"]
    compiled = trial.compile(arguments, "refold.o")
    expected = trial.reference_output(configuration.target, arguments, [], CSMITH_SECONDS)
    trial.require_output(configuration.target, [compiled], expected)


def stress(trial: Trial, seeds: range) -> None:
    seed = seeds.start
    module = run([trial.workspace.llvm.tool("llvm-stress"), f"-seed={seed}", "-size=150"]).stdout
    flags = (f"-mtriple={STRESS_TARGETS[seed % len(STRESS_TARGETS)]} "
             f"{STRESS_MODES[seed % len(STRESS_MODES)]}")
    if "amdgcn" in flags:  # Its stack is in an address space of its own.
        module = re.sub(r"(%\w+) = (alloca .*)", r"\1.slot = \2, addrspace(5)\n"
                        r"  \1 = addrspacecast ptr addrspace(5) \1.slot to ptr", module)
    (trial.directory / "input.ll").write_text(module)
    trial.compile([*flags.split(), "input.ll"], "/dev/null")
