# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""GCC's torture programs, and their optimised IR."""
import functools
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from ..cache import Cache
from ..cli import Workspace
from ..process import ToolError, attempt, run
from ..targets import Configuration

ARCHIVE = Path("/usr/src/gcc-12/gcc-12.2.0-dfsg.tar.xz")
# LLVM cannot read back the address of a block that has no name.
CLANG_FLAGS = ("-std=gnu17", "-Wno-everything", "-Wfatal-errors", "-fno-discard-value-names")
# These pass 64 KiB or more by value, which takes stock LLVM minutes to compile for MIPS.
TOO_SLOW_FOR_MIPS = ("pr20621-1", "pr23135", "pr28982b")
# Of the options that a program asks GCC for, those that change what it means.
REQUESTED_FLAG = re.compile(r"-fgnu89-inline|-fwrapv|-fno-strict-\w+|-fno-inline|-std=\w+"
                            r"|-finstrument-functions|-ffast-math")


@dataclass(frozen=True)
class Program:
    name: str
    source: Path

    @functools.cached_property
    def flags(self) -> tuple[str, ...]:
        directives = re.findall(r"dg-(?:additional-)?options.*", self.source.read_text("latin-1"))
        return ("-iquote", str(self.source.parent), *REQUESTED_FLAG.findall(" ".join(directives)))

    @property
    def stem(self) -> str:
        return self.name.replace("/", "-")


def unpack(cache: Cache) -> dict[str, Program]:
    def extract(directory: Path) -> None:
        directory.mkdir()
        run(["tar", "--extract", "--file", ARCHIVE, "--directory", directory,
             "--strip-components=5", "--wildcards", "*/gcc.c-torture/execute/*"])

    if not ARCHIVE.exists():
        raise ToolError(f"{ARCHIVE} does not exist; run 'utils/setup torture'")
    directory = cache.file([ARCHIVE], ".torture", extract)
    programs = (Program(str(source.relative_to(directory).with_suffix("")), source)
                for source in sorted([*directory.glob("*.c"), *directory.glob("ieee/*.c")]))
    return {program.name: program for program in programs}


@functools.cache
def front_end(clang: Path, *flags: str) -> list[str]:
    """The command without its inputs. Clang's driver would start one process for each."""
    job = run([clang, "-###", *flags, "-S", "-emit-llvm", "-o", "-", "-x", "c", "-"]).stderr
    words = shlex.split(job.splitlines()[-1])
    del words[words.index("-o"):words.index("-o") + 2]
    return words[:-1]


def translate(command: Sequence[str], programs: list[Program], directory: Path) -> None:
    """Writes STEM.ll for each program that Clang accepts."""
    def output(program: Program) -> Path:
        return directory / f"{program.stem}.ll"

    # Clang writes each module beside its source, and writes none after an error.
    for program in programs:
        output(program).with_suffix(".in").symlink_to(program.source)
    while programs:
        attempt([*command, *(f"{program.stem}.in" for program in programs)], cwd=directory)
        programs = [program for program in programs if not output(program).exists()][1:]
    for link in directory.glob("*.in"):
        link.unlink()


def modules(workspace: Workspace, programs: Sequence[Program],
            configuration: Configuration) -> dict[Program, Path]:
    """The IR of those programs that Clang accepts."""
    flags = [*configuration.clang_flags, *CLANG_FLAGS]
    if configuration.target.name.startswith("mips"):
        programs = [program for program in programs if program.name not in TOO_SLOW_FOR_MIPS]

    def make(directory: Path) -> None:
        directory.mkdir()
        for requested, alike in groupby(programs, lambda program: program.flags):
            translate(front_end(workspace.llvm.tool("clang"), *flags, *requested), list(alike),
                      directory)

    directory = workspace.cache.file(
        [workspace.llvm.identity, *flags,
         *(word for program in programs for word in (str(program.source), *program.flags))],
        ".modules", make)
    paths = {program: directory / f"{program.stem}.ll" for program in programs}
    return {program: path for program, path in paths.items() if path.exists()}
