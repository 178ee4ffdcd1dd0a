# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Fuzzing with other people's generators: csmith and llvm-stress."""
import re
from collections.abc import Sequence
from functools import partial

from ..process import attempt, run
from ..targets import Configuration
from .trial import Job, Trial, Unusable

CSMITH_FLAGS = ("--max-funcs 4 --max-block-depth 3 --max-expr-complexity 5 --max-array-dim 2 "
                "--max-array-len-per-dim 4 --max-struct-fields 4 --concise").split()
# About one csmith program in ten does not end.
CSMITH_SECONDS = 1

EXECUTED_STRESS_TARGETS = {
    "x86_64": "x86_64-linux-gnu", "x86_64-avx512": "x86_64-linux-gnu -mattr=+avx512f",
    "i686": "i686-linux-gnu", "aarch64": "aarch64-linux-gnu", "armhf": "armv7-linux-gnueabihf",
    "thumbv7": "thumbv7-linux-gnueabihf", "thumbv6m": "thumbv6m-none-eabi",
    "powerpc": "powerpc-linux-gnu", "ppc64le": "powerpc64le-linux-gnu -mcpu=pwr9",
    "rv64": "riscv64-linux-gnu -mattr=+m,+d,+v", "s390x": "s390x-linux-gnu -mcpu=z15"}
STRESS_TARGETS = EXECUTED_STRESS_TARGETS | {
    "x86_64-windows": "x86_64-windows-msvc", "mips": "mips-linux-gnu", "hexagon": "hexagon",
    "loongarch64": "loongarch64-linux-gnu", "amdgcn": "amdgcn -mcpu=gfx900", "nvptx64": "nvptx64",
    "wasm32": "wasm32", "sparc": "sparc-linux-gnu", "m68k": "m68k-linux-gnu", "msp430": "msp430",
    "lanai": "lanai", "aarch64-darwin": "aarch64-apple-macos", "xcore": "xcore"}
# Their number is coprime with the targets', so that successive seeds go through every combination.
STRESS_MODES = ("-O2", "-O0", "-O1", "-O3", "-O2 -early-live-intervals")


def csmith(configuration: Configuration, trial: Trial, seeds: range) -> None:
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


def stress(target: str, trial: Trial, seeds: range) -> None:
    seed = seeds.start
    module = run([trial.workspace.llvm.tool("llvm-stress"), f"-seed={seed}", "-size=150"]).stdout
    if target == "amdgcn":  # Its stack is in an address space of its own.
        module = re.sub(r"(%\w+) = (alloca .*)", r"\1.slot = \2, addrspace(5)\n"
                        r"  \1 = addrspacecast ptr addrspace(5) \1.slot to ptr", module)
    (trial.directory / "input.ll").write_text(module)
    flags = f"-mtriple={STRESS_TARGETS[target]} {STRESS_MODES[seed % len(STRESS_MODES)]}"
    arguments = [*flags.split(), "input.ll"]
    trial.compile(arguments, "/dev/null")
    if target not in EXECUTED_STRESS_TARGETS:
        trial.with_options("-refold-force-bold").compile(arguments, "/dev/null")


def csmith_jobs(configurations: Sequence[Configuration]) -> list[Job]:
    return [Job(each.target.name, partial(csmith, each)) for each in configurations]


def stress_jobs(targets: Sequence[str]) -> list[Job]:
    return [Job(target, partial(stress, target)) for target in targets]
