# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Compiles a batch of the functions, and applies each oracle."""
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from random import Random

from ...process import Command, attempt, run
from ...targets import Configuration, Target
from ...toolchain import Llvm
from ..batch import check_batch
from ..trial import NO_FOLDING, NO_OUTLINER, Job, Trial, Unusable
from . import source, variations
from .family import holds
from .nomerge import require_calls_apart
from .outline import Outline, Vocabulary, outline

DRIVER = Path(__file__).with_name("driver.c")
# Elsewhere, LLVM does not keep to strict floating point, or there are no flags to read.
KEEPS_EXCEPTIONS = "__linux__ __x86_64__|__aarch64__|__VSX__|__riscv|__s390x__"

# The optimiser would merge most arms before the back end saw them.
KEEP_ARMS = ("-simplifycfg-hoist-common=false", "-simplifycfg-sink-common=false")
FEW_PASSES = ("always-inline,function(lower-expect,sroa,early-cse,simplifycfg,"
              "instcombine<no-verify-fixpoint>,tailcallelim)")


@dataclass(frozen=True)
class Mode:
    target: Target
    clang_flags: Sequence[str]
    passes: str
    pass_options: Sequence[str]
    llc_flags: Sequence[str]
    executed: bool
    debug: bool
    outlines: bool
    """LLVM's outliner may run, which merges calls and heeds debug information."""


@cache
def macros(llvm: Llvm, *flags: str) -> dict[str, str]:
    listing = run([llvm.tool("clang"), *flags, "-dM", "-E", "-x", "c", "-"]).stdout
    return dict(re.findall(r"#define (\w+) (.*)", listing))


def draw_mode(llvm: Llvm, configuration: Configuration, seed: int) -> Mode:
    random, target = Random(seed), configuration.target
    defined = macros(llvm, *target.clang_flags)
    drawn = variations.draw(random, defined, int(defined["__clang_major__"]))
    whole = f"default<{configuration.level}>"
    passes, options = random.choice([(whole, ()), (whole, KEEP_ARMS), (FEW_PASSES, KEEP_ARMS)])
    debug, outlines = random.choice([(False, False), (False, False), (True, False), (False, True)])
    # GlobalISel picks other register classes for values that debug instructions name.
    debug = debug and all(each.llc != variations.GLOBAL_ISEL for each in drawn)
    return Mode(
        target,
        [*configuration.clang_flags, *(flag for each in drawn for flag in each.clang.split())],
        passes, options,
        [*target.object_flags, *options, "-function-sections", *([] if outlines else [NO_OUTLINER]),
         *(flag for each in drawn for flag in each.llc.split())],
        all(each.runs_here for each in drawn), debug, outlines)


def driver(trial: Trial, target: Target) -> Path:
    llvm = trial.workspace.llvm
    flags = [*target.clang_flags, "-O1"]
    if holds(KEEPS_EXCEPTIONS, macros(llvm, *target.clang_flags)):
        flags.append("-DOBSERVE_EXCEPTIONS")
    return trial.workspace.cache.file(
        [llvm.identity, *flags, DRIVER, *source.HEADERS], ".o",
        lambda output: run([llvm.tool("clang"), *flags, "-c", DRIVER, "-o", output]))


def make_ir(trial: Trial, mode: Mode) -> None:
    """Turns input.c into input.ll. Where there is a debug.ll, input.ll is that, stripped."""
    clang, opt = map(trial.workspace.llvm.tool, ("clang", "opt"))
    optimised = "debug.ll" if mode.debug else "input.ll"
    commands: list[Command] = [
        [clang, *mode.clang_flags, *(["-g"] if mode.debug else []), "-std=gnu23", "-w",
         "-fno-math-errno", "-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c", "input.c"],
        [opt, f"-passes={mode.passes}", *mode.pass_options, "-S", "input.bc", "-o", optimised]]
    if mode.debug:
        commands.append([opt, "-strip-debug", "-S", optimised, "-o", "input.ll"])
    for command in commands:
        outcome = attempt(command, cwd=trial.directory)
        if not outcome.ok:
            raise Unusable(outcome.describe())
    commands.append(trial.workspace.refold.command(*mode.llc_flags, "input.ll", "-o", "refold.o"))
    (trial.directory / "compile.sh").write_text(
        "".join(shlex.join(map(str, command)) + "\n" for command in commands))


def check(mode: Mode, outlines: Sequence[Outline], trial: Trial) -> None:
    (trial.directory / "input.c").write_text(source.module(outlines))
    make_ir(trial, mode)
    arguments = [*mode.llc_flags, "input.ll"]
    trial.compile(arguments, "refold.o")
    if mode.executed:
        trial.require_behaviour(mode.target, [driver(trial, mode.target)],
                                [*arguments, *NO_FOLDING], arguments)
    if not mode.outlines:
        require_calls_apart(trial, (trial.directory / "input.ll").read_text(), arguments)
    if mode.debug:
        trial.require_same_code(arguments, [*mode.llc_flags, "debug.ll"])


def fuzz(configuration: Configuration, trial: Trial, seeds: range) -> None:
    llvm = trial.workspace.llvm
    mode = draw_mode(llvm, configuration, seeds.start)
    vocabulary = Vocabulary(macros(llvm, *mode.clang_flags))
    check_batch(trial, [outline(seed, vocabulary) for seed in seeds], partial(check, mode))


def jobs(configurations: Sequence[Configuration]) -> list[Job]:
    return [Job(each.target.name, partial(fuzz, each)) for each in configurations]
