# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Removes each legality condition of the passes in turn, and reports what notices.

A condition is the `if` below a `// Legality: why` comment, which is made false, or the `return`
below a `// Legality (true): why` or `(false)`, which is made to give that value. Only that file is
recompiled, outside the source and build trees. The plugin must come from a Ninja build.
"""
import os
import re
import shlex
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from itertools import chain
from pathlib import Path

from . import cli
from .execution import CHECKER_OBJECTS
from .fuzz.functions import IR_MODES, PHYSICAL_MODES, VIRTUAL_MODES
from .fuzz.sketch import sketch
from .process import Command, Outcome, ToolError, attempt, run
from .table import Table

MARKER = re.compile(r"// Legality(?: \((true|false)\))?: (.*\n(?: *//.*\n)*) *(?:else )?")
# What each component's mutants are tried on, besides its tests. Shared code gets both.
MODES = {
    "BranchFolding": [PHYSICAL_MODES[1], PHYSICAL_MODES[3], PHYSICAL_MODES[4], VIRTUAL_MODES[0],
                      IR_MODES[1]],
    "TwoAddress": [mode for mode in VIRTUAL_MODES if mode.reference is None],
}
# A mutant may loop for ever, also in a process that lit started.
CPU_LIMIT = ("prlimit", "--cpu=30", "--core=0", "--as=8000000000")


class Fate(Enum):
    CHECKER = "caught by the checker"
    TEST = "caught by a test"
    SURVIVED = "SURVIVED"


@dataclass(frozen=True)
class Mutant:
    source: Path
    line: int
    reason: str
    text: str

    @property
    def place(self) -> str:
        return f"{self.source.relative_to(cli.CHECKOUT)}:{self.line}"


def mutants(source: Path) -> Iterator[Mutant]:
    text = source.read_text()
    for marker in MARKER.finditer(text):
        before, statement = text[:marker.end()], text[marker.end():]
        line = before.count("\n") + 1
        if source.suffix != ".cpp" or not statement.startswith("return" if marker[1] else "if ("):
            raise ToolError(f"{source}:{line}: a legality comment must be in a .cpp file, above an "
                            "`if`, or with (true) or (false) above a `return`")
        guard = f"if (true) return {marker[1]}; else " if marker[1] else "if (false) "
        yield Mutant(source, line, " ".join(marker[2].replace("//", "").split()),
                     before + guard + statement)


class Laboratory:
    """Builds mutants with the commands that built the plugin, and tries them."""

    def __init__(self, workspace: cli.Workspace, build: Path, functions: int) -> None:
        self.workspace, self.build = workspace, build
        self.plugin = workspace.scratch / "Refold.so"
        run(["ninja", "-C", build, "Refold"])
        self.commands = run(["ninja", "-C", build, "-t", "commands", "Refold"]).stdout.splitlines()
        self.inputs = {name: list(self.generate_inputs(name, functions)) for name in MODES}

    def generate_inputs(self, component: str, functions: int) -> Iterator[Command]:
        """llc's arguments for generated functions. Whole pipelines get half as many."""
        for number, mode in enumerate(MODES[component]):
            count = functions // 2 if mode.reference else functions
            path = self.workspace.scratch / f"{component}-{number}{mode.writer.SUFFIX}"
            path.write_text(mode.writer.module([sketch(number * functions + offset)
                                                for offset in range(count)]))
            yield [f"-mtriple={mode.target.triple}", *mode.flags.split(), path, "-o", "/dev/null"]

    def link(self, mutant: Mutant) -> None:
        compiler = next(words for words in map(shlex.split, self.commands)
                        if words[-2:] == ["-c", str(mutant.source)])
        original = compiler[compiler.index("-o") + 1]
        replacement = self.workspace.scratch / original
        replacement.parent.mkdir(parents=True, exist_ok=True)
        source = replacement.with_name(mutant.source.name)
        source.write_text(mutant.text)
        run([*(word.replace(original, str(replacement)) for word in compiler[:-1]), source, "-w",
             "-iquote", mutant.source.parent], cwd=self.build)
        linker = self.commands[-1].replace(original, shlex.quote(str(replacement)))
        run(["sh", "-c", linker.replace("-o lib/Refold.so", f"-o {shlex.quote(str(self.plugin))}")],
            cwd=self.build)

    def attempt(self, command: Command) -> Outcome:
        return attempt([*CPU_LIMIT, *command],
                       env=os.environ | {"TMPDIR": str(self.workspace.scratch),
                                         "LLVM_DISABLE_SYMBOLIZATION": "1"})

    def try_generated(self, plugin: Path, components: list[str]) -> Iterator[Outcome]:
        for arguments in chain.from_iterable(map(self.inputs.__getitem__, components)):
            yield self.attempt([self.workspace.llvm.tool("llc"), f"-load={plugin}",
                                "-refold-verify", *arguments])

    def try_tests(self, plugin: Path, components: list[str]) -> Outcome:
        return self.attempt([self.workspace.llvm.tool("lit"), "-sv", f"-j{self.workspace.jobs}",
                             f"--param=plugin={plugin}",
                             *(self.build / "test" / name for name in components)])

    def require_clean_start(self, plugin: Path) -> None:
        """What fails without a mutation would seem to catch every one."""
        for outcome in (*self.try_generated(plugin, list(MODES)),
                        self.try_tests(plugin, list(MODES))):
            if not outcome.ok:
                raise ToolError(f"this fails without any mutation:\n{outcome.describe()}\n"
                                f"{outcome.stdout[-2000:]}")

    def fate(self, mutant: Mutant) -> Fate:
        self.link(mutant)
        owner = mutant.source.relative_to(cli.CHECKOUT / "lib").parts[0]
        components = [owner] if owner in MODES else list(MODES)
        if any(CHECKER_OBJECTS in outcome.stderr
               for outcome in self.try_generated(self.plugin, components)):
            return Fate.CHECKER
        tests = self.try_tests(self.plugin, components)
        if tests.ok:
            return Fate.SURVIVED
        return Fate.CHECKER if re.search("error: .*" + CHECKER_OBJECTS, tests.stdout) else Fate.TEST


def main() -> int:
    parser = cli.new_parser(__doc__, cached=False)
    parser.add_argument("places", nargs="*", metavar="PLACE",
                        help="only conditions whose FILE:LINE contains one of these")
    parser.add_argument("--list", action="store_true", help="only list the conditions")
    parser.add_argument("--functions", type=cli.positive, default=150, metavar="N",
                        help="generated functions in each of the checker's inputs "
                             "(default: %(default)s)")
    arguments = parser.parse_args()

    chosen = [mutant for source in sorted(cli.CHECKOUT.glob("lib/**/*.*"))
              for mutant in mutants(source)
              if any(place in mutant.place for place in arguments.places or [""])]
    if not chosen:
        raise ToolError("no legality condition is at such a place; --list shows them all")
    if arguments.list:
        print("\n".join(f"{mutant.place}: {mutant.reason}" for mutant in chosen))
        return 0

    plugin = arguments.plugin.resolve()
    fates: Counter[Fate] = Counter()
    with cli.open_workspace(arguments) as workspace:
        laboratory = Laboratory(workspace, plugin.parents[1], arguments.functions)
        laboratory.require_clean_start(plugin)
        for mutant in chosen:
            fate = laboratory.fate(mutant)
            fates[fate] += 1
            print(f"[{fates.total()}/{len(chosen)}] {mutant.place}: {fate.value}: {mutant.reason}",
                  flush=True)
    print("\n" + Table("Mutation", ["Mutants", "Count"],
                       [[fate.value, fates[fate]] for fate in Fate]).markdown())
    return int(fates[Fate.SURVIVED] > 0)
