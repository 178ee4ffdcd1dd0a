# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Fuzzing with generated functions, many to a module."""
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ..process import Command, run
from ..targets import TARGETS, X86_64, Configuration, Target
from .batch import check_batch
from .dialect import Writer
from .ir import IrWriter, NoUnwindIrWriter
from .physical import PhysicalWriter
from .sketch import Sketch, sketch
from .trial import NO_FOLDING, NO_OUTLINER, Job, Trial
from .virtual import VirtualWriter

DRIVER = Path(__file__).with_name("driver.cpp")
LEVEL_ATTRIBUTES = {"O2": "", "Os": "optsize", "Oz": "minsize optsize"}


@dataclass(frozen=True)
class Mode:
    writer: type[Writer]
    flags: str
    reference: str | None = None
    """Stock's flags for the same module, if it is to be executed. They keep it from folding."""
    debug: bool = False
    """Also requires that debug information changes no instruction."""
    target: Target = X86_64
    level: str | None = None
    """Of every function. Without one, each function draws its own."""


def virtual_pipeline(flags: str, debug: bool = False) -> Mode:
    start = "-start-before=finalize-isel"
    return Mode(VirtualWriter, f"{start} {flags}", f"{start} -O0", debug)


def physical_pipeline(start: str, flags: str = "", debug: bool = False) -> Mode:
    return Mode(PhysicalWriter, f"-start-before={start} {flags}",
                "-start-before=prologepilog -O0", debug)


def lowering(passes: str) -> Mode:
    return Mode(VirtualWriter, f"-run-pass=processimpdefs,{passes},twoaddressinstruction")


# Successive batches take successive modes.
VIRTUAL_MODES = [
    virtual_pipeline("-O2"), lowering("livevars,phi-node-elimination"),
    virtual_pipeline("-O2 -early-live-intervals"), lowering("phi-node-elimination"),
    lowering("phi-node-elimination,liveintervals"), virtual_pipeline("-O2", debug=True),
    lowering("livevars,phi-node-elimination,liveintervals"), virtual_pipeline("-O0"),
]
PHYSICAL_MODES = [
    physical_pipeline("prologepilog"), Mode(PhysicalWriter, "-run-pass=branch-folder"),
    physical_pipeline("shrink-wrap", debug=True),
    Mode(PhysicalWriter, "-run-pass=branch-folder,block-placement -tail-merge-size=1"),
    physical_pipeline("shrink-wrap", "-tail-merge-size=1"),
]


def ir_mode(target: Target, level: str | None = None, debug: bool = False) -> Mode:
    flags = " ".join(target.code_flags)
    # In one section, a function that grows would move the literals of the next.
    comparable = f"{NO_OUTLINER} -function-sections" if debug else ""
    return Mode(IrWriter if target.has_exceptions else NoUnwindIrWriter,
                f"-O2 {flags} {comparable}", f"-O0 {flags}", debug, target, level)


IR_MODES = [ir_mode(target) for target in TARGETS]


def libraries(trial: Trial, target: Target) -> Command:
    llvm = trial.workspace.llvm
    flags = [*target.clang_flags, "-O1", *([] if target.has_exceptions else ["-fno-exceptions"])]
    driver = trial.workspace.cache.file(
        [llvm.identity, *flags, DRIVER], ".o",
        lambda output: run([llvm.tool("clang"), *flags, "-c", DRIVER, "-o", output]))
    return [driver, "-lstdc++"] if target.has_exceptions else [driver]


def without_phis(trial: Trial, module: Command) -> Command:
    """Stock can miscompile a phi in a landing pad that two calls share."""
    run([trial.workspace.llvm.tool("opt"), "-passes=reg2mem", *module, "-o", "reference.bc"],
        cwd=trial.directory)
    return ["reference.bc"]


def check(mode: Mode, sketches: Sequence[Sketch], trial: Trial) -> None:
    def write(stem: str, debug: bool) -> list[str]:
        name = stem + mode.writer.SUFFIX
        (trial.directory / name).write_text(mode.writer.module(sketches, debug))
        return [f"-mtriple={mode.target.triple}", name]

    module = write("input", debug=False)
    if mode.reference is None:
        trial.compile([*module, *mode.flags.split()], "/dev/null")
        return
    # x86's widening of byte moves takes a variable's location for a use.
    flags = ["-filetype=obj", "-fixup-byte-word-insts=0", *mode.flags.split()]
    trial.compile([*module, *flags], "refold.o")
    reference = without_phis(trial, module) if issubclass(mode.writer, IrWriter) else module
    # The first reference skips passes that can be wrong themselves: x86's peephole pass takes a
    # SUB of two low halves for a CMP of the whole registers.
    trial.require_behaviour(mode.target, libraries(trial, mode.target),
                            [*reference, "-filetype=obj", *mode.reference.split()],
                            [*module, *flags, *NO_FOLDING])
    if mode.debug:
        trial.require_same_code([*module, *flags], [*write("debug", debug=True), *flags])


def fuzz(mode: Mode, trial: Trial, seeds: range) -> None:
    sketches = [sketch(seed) for seed in seeds]
    if mode.level:
        sketches = [replace(each, attribute=LEVEL_ATTRIBUTES[mode.level]) for each in sketches]
    check_batch(trial, sketches, partial(check, mode))


def jobs(modes: Sequence[Mode], configurations: Sequence[Configuration]) -> list[Job]:
    targets = {each.target for each in configurations}
    return [Job(mode.target.name, partial(fuzz, mode)) for mode in modes if mode.target in targets]


def ir_jobs(configurations: Sequence[Configuration]) -> list[Job]:
    """Every other batch has debug information: first the odd configurations, then the even."""
    return jobs([ir_mode(each.target, each.level, debug=(index + turn) % 2 == 1)
                 for turn in (0, 1) for index, each in enumerate(configurations)], configurations)
