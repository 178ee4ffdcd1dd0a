# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Fuzzing with generated functions, many to a module."""
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ..objects import functions
from ..process import Command, ToolError, run
from ..targets import AARCH64, PPC64LE, X86_64, Target
from .dialect import Writer
from .ir import IrWriter
from .physical import PhysicalWriter
from .sketch import Sketch, sketch
from .trial import Failure, Trial, Unusable
from .virtual import VirtualWriter

DRIVER = Path(__file__).with_name("driver.cpp")
NO_FOLDING = "-disable-branch-fold -enable-tail-merge=0"


@dataclass(frozen=True)
class Mode:
    writer: type[Writer]
    flags: str
    reference: str | None = None
    """Stock's flags for the same module, if it is to be executed. They keep it from folding."""
    debug: bool = False
    """Also requires that debug information changes no instruction."""
    target: Target = X86_64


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
IR_REFERENCE = "-O0 -relocation-model=pic"
# Debug instructions change how LLVM's outliner numbers its functions.
IR_MODES = [Mode(IrWriter, f"-O2 -relocation-model=pic {flags}", IR_REFERENCE, debug, target)
            for debug, flags in ((False, ""), (True, "-enable-machine-outliner=never"))
            for target in (X86_64, AARCH64, PPC64LE)]


def driver(trial: Trial, target: Target) -> Path:
    llvm = trial.workspace.llvm
    return trial.workspace.cache.file(
        [llvm.identity, target.triple, DRIVER], ".o",
        lambda output: run([llvm.tool("clang"), f"--target={target.triple}", "-O1", "-c", DRIVER,
                            "-o", output]))


def require_same_code(trial: Trial, plain: Command, debug: Command) -> None:
    """Some of LLVM's other passes heed debug information, so what stock changes is excused."""
    def differing(*names: str) -> set[str]:
        first, second = (functions(trial.workspace.llvm, trial.directory / name) for name in names)
        return {name for name in first if first[name] != second.get(name)}

    trial.compile(debug, "refold-debug.o")
    if changed := differing("refold.o", "refold-debug.o"):
        trial.stock_llc([*plain, "-o", "stock.o"])
        trial.stock_llc([*debug, "-o", "stock-debug.o"])
        if changed := changed - differing("stock.o", "stock-debug.o"):
            raise Failure(f"debug information changes the code of {', '.join(sorted(changed))}: "
                          "compare refold.o with refold-debug.o")


def without_phis(trial: Trial, module: Command) -> Command:
    """Stock can miscompile a phi in a landing pad that two calls share."""
    run([trial.workspace.llvm.tool("opt"), "-passes=reg2mem", *module, "-o", "reference.bc"],
        cwd=trial.directory)
    return ["reference.bc"]


def check(trial: Trial, mode: Mode, sketches: Sequence[Sketch]) -> None:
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
    compiled = trial.compile([*module, *flags], "refold.o")
    libraries = [str(driver(trial, mode.target)), "-lstdc++"]
    reference = without_phis(trial, module) if mode.writer is IrWriter else module
    expected = trial.reference_output(
        mode.target, [*reference, "-filetype=obj", *mode.reference.split()], libraries, timeout=60)
    try:
        trial.require_output(mode.target, [compiled, *libraries], expected)
    except Failure:
        # The reference skips passes that can be wrong themselves: x86's peephole pass takes a SUB
        # of two low halves for a CMP of the whole registers.
        expected = trial.reference_output(mode.target, [*module, *flags, *NO_FOLDING.split()],
                                          libraries, timeout=60)
        trial.require_output(mode.target, [compiled, *libraries], expected)
    if mode.debug:
        require_same_code(trial, [*module, *flags], [*write("debug", debug=True), *flags])


def smaller_sketches(original: Sketch) -> Iterator[Sketch]:
    """First without all the steps of a block, then without single ones."""
    cuts = [(block, 0, len(block.steps)) for block in original.blocks if len(block.steps) > 1]
    cuts += [(block, at, at + 1) for block in original.blocks for at in range(len(block.steps))]
    for block, start, end in cuts:
        blocks = list(original.blocks)
        blocks[block.index] = replace(block, steps=block.steps[:start] + block.steps[end:])
        yield replace(original, blocks=blocks)


def shrink(sketches: Sequence[Sketch],
           fails: Callable[[Sequence[Sketch]], bool]) -> Sequence[Sketch]:
    """Halves a failing module down to one function, then drops that function's steps."""
    while len(sketches) > 1:
        middle = len(sketches) // 2
        half = next(filter(fails, (sketches[:middle], sketches[middle:])), None)
        if not half:
            return sketches
        sketches = half
    needed = 0
    while candidates := list(smaller_sketches(sketches[0]))[needed:needed + 1]:
        if fails(candidates):
            sketches = candidates
        else:
            needed += 1
    return sketches


def fuzz(modes: Sequence[Mode], trial: Trial, seeds: range) -> None:
    mode = modes[seeds.start // len(seeds) % len(modes)]

    def fails(part: Sequence[Sketch]) -> bool:
        with suppress(Unusable), trial.workspace.directory() as directory:
            try:
                check(Trial(trial.workspace, directory), mode, part)
            except Failure:
                return True
        return False

    sketches = [sketch(seed) for seed in seeds]
    try:
        with trial.workspace.directory() as directory:
            check(Trial(trial.workspace, directory), mode, sketches)
    except Unusable as error:
        raise ToolError(f"stock fails on the functions of seeds {seeds.start} to {seeds[-1]}, "
                        f"which should all be valid:\n{error}") from None
    except Failure as failure:
        check(trial, mode, shrink(sketches, fails))
        raise failure
