# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Breaks the rules in one place at a time, and reports what notices.

A mutant ignores one declineIf() or require(), or has one planted fault. All are built into one
plugin, outside the source and build trees, and each is tried on the inputs that reach it. The
plugin must come from a Ninja build.
"""
import os
import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import Enum
from pathlib import Path

from .. import cli
from ..execution import CHECKER_OBJECTS
from ..fuzz.functions import IR_MODES, PHYSICAL_MODES, VIRTUAL_MODES
from ..fuzz.sketch import sketch
from ..process import Command, Outcome, ToolError, attempt, parallel, run
from ..table import Table
from .sources import Mutant, mutate_sources

MODES = (PHYSICAL_MODES[1], PHYSICAL_MODES[3], PHYSICAL_MODES[4], VIRTUAL_MODES[0], IR_MODES[1],
         *(mode for mode in VIRTUAL_MODES if mode.reference is None))
TESTS = ("BranchFolding", "TwoAddress", "PowerPC", "Recolor", "Targets", "Plugin")
# Once a test has failed, the checker gets the generated inputs and only so many tests.
MAX_TESTS_ONCE_CAUGHT = 5
# A mutant may loop for ever, also in a process that lit started.
CPU_LIMIT = ("prlimit", "--cpu=30", "--core=0", "--as=8000000000")


class Fate(Enum):
    CHECKER = "caught by the checker"
    TEST = "caught by a test"
    SURVIVED = "SURVIVED"


def build_plugin(workspace: cli.Workspace, build: Path, texts: dict[Path, str]) -> Path:
    """Recompiles the changed files with the commands that built the plugin."""
    run(["ninja", "-C", build, "Refold"])
    *compilers, linker = run(["ninja", "-C", build, "-t", "commands", "Refold"]).stdout.splitlines()

    def compile_file(name: Path) -> tuple[str, Path]:
        words = next(words for words in map(shlex.split, compilers)
                     if words[-2:] == ["-c", str(cli.CHECKOUT / name)])
        original = words[words.index("-o") + 1]
        replacement = workspace.scratch / original
        replacement.parent.mkdir(parents=True, exist_ok=True)
        source = replacement.with_name(name.name)
        source.write_text(texts[name])
        run([*(word.replace(original, str(replacement)) for word in words[:-1]), source, "-w",
             "-include", Path(__file__).with_name("switch.h")], cwd=build)
        return original, replacement

    for original, replacement in parallel("Mutated files", compile_file, list(texts),
                                          workspace.jobs):
        linker = linker.replace(original, shlex.quote(str(replacement)))
    plugin = workspace.scratch / "Refold.so"
    run(["sh", "-c", linker.replace("-o lib/Refold.so", f"-o {shlex.quote(str(plugin))}")],
        cwd=build)
    return plugin


def generated_inputs(workspace: cli.Workspace, plugin: Path, functions: int) -> Iterator[Command]:
    """Whole pipelines get half as many functions."""
    for number, mode in enumerate(MODES):
        count = functions // 2 if mode.reference else functions
        path = workspace.scratch / f"generated-{number}{mode.writer.SUFFIX}"
        path.write_text(mode.writer.module([sketch(number * functions + offset)
                                            for offset in range(count)]))
        yield [workspace.llvm.tool("llc"), f"-load={plugin}", "-refold-verify",
               f"-mtriple={mode.target.triple}", *mode.flags.split(), path, "-o", "/dev/null"]


def tests(workspace: cli.Workspace, plugin: Path, build: Path) -> Iterator[Command]:
    lit: Command = [workspace.llvm.tool("lit"), "-sv", "-j1", f"--param=plugin={plugin}"]
    listing = run([*lit, "--show-tests", *(build / "test" / name for name in TESTS)]).stdout
    for name in re.findall(r" :: (\S+)$", listing, re.MULTILINE):
        yield [*lit, build / "test" / name]


def has_reproducer(directory: Path) -> bool:
    """Shows that the checker objected, even if a test sent its message into a pipe."""
    return any(directory.rglob("refold-verify-*/before.mir"))


class Campaign:
    def __init__(self, workspace: cli.Workspace, generated: list[Command],
                 tests: list[Command]) -> None:
        self.workspace = workspace
        self.generated = generated
        inputs = generated + tests
        self.reaching: dict[int, list[Command]] = defaultdict(list)
        logs = parallel("What each input reaches", self.survey, inputs, workspace.jobs)
        # An input that reaches few mutants is probably about those.
        for command, log in sorted(zip(inputs, logs), key=lambda pair: len(pair[1])):
            for number in log:
                self.reaching[number].append(command)

    def attempt(self, command: Command, directory: Path, **variables: str) -> Outcome:
        # Two runs of lit must not share their files, or a clash would pass for a catch.
        variables |= {"TMPDIR": str(directory), "LIT_OPTS": shlex.quote(f"-Doutput={directory}"),
                      "LIT_PRESERVES_TMP": "1", "LLVM_DISABLE_SYMBOLIZATION": "1"}
        return attempt([*CPU_LIMIT, *command], env=os.environ | variables)

    def survey(self, command: Command) -> set[int]:
        with self.workspace.directory() as directory:
            log = directory / "reached"
            log.touch()
            outcome = self.attempt(command, directory, REFOLD_REACHED=str(log))
            # What fails without a mutation would seem to catch every one.
            if not outcome.ok or has_reproducer(directory):
                raise ToolError(f"this fails without any mutation:\n{outcome.describe()}\n"
                                f"{outcome.stdout[-2000:]}")
            return set(map(int, log.read_text().split()))

    def fate(self, mutant: Mutant) -> Fate:
        result = Fate.SURVIVED
        for index, command in enumerate(self.reaching[mutant.number]):
            if (result is Fate.TEST and index >= MAX_TESTS_ONCE_CAUGHT
                    and command not in self.generated):
                continue
            result = self.judge(mutant, command) or result
            if result is Fate.CHECKER:
                break
        return result

    def judge(self, mutant: Mutant, command: Command) -> Fate | None:
        with self.workspace.directory() as directory:
            outcome = self.attempt(command, directory, REFOLD_MUTANT=str(mutant.number))
            reproducer = has_reproducer(directory)
        if outcome.ok:
            return None
        objection = re.search("error: .*" + CHECKER_OBJECTS, outcome.stdout + outcome.stderr)
        return Fate.CHECKER if objection or reproducer else Fate.TEST


def main() -> int:
    parser = cli.new_parser(__doc__, cached=False)
    parser.add_argument("places", nargs="*", metavar="PLACE",
                        help="only mutants whose FILE:LINE contains one of these")
    parser.add_argument("--list", action="store_true", help="only list the mutants")
    parser.add_argument("--functions", type=cli.positive, default=60, metavar="N",
                        help="generated functions in each of the checker's inputs "
                             "(default: %(default)s)")
    arguments = parser.parse_args()

    mutants, texts = mutate_sources()
    chosen = [mutant for mutant in mutants
              if any(place in mutant.place for place in arguments.places or [""])]
    if not chosen:
        raise ToolError("no mutant is at such a place; --list shows them all")
    if arguments.list:
        print("\n".join(f"{mutant.place}: {mutant.reason}" for mutant in chosen))
        return 0

    build = arguments.plugin.resolve().parents[1]
    fates: Counter[tuple[bool, Fate]] = Counter()
    with cli.open_workspace(arguments) as workspace:
        plugin = build_plugin(workspace, build, texts)
        campaign = Campaign(workspace,
                            list(generated_inputs(workspace, plugin, arguments.functions)),
                            list(tests(workspace, plugin, build)))
        for mutant, fate in zip(chosen, parallel("Mutants", campaign.fate, chosen, workspace.jobs)):
            fates[mutant.planted, fate] += 1
            print(f"{mutant.place}: {fate.value}: {mutant.reason}")
    print("\n" + Table("Mutation", ["Mutants", "Conditions ignored", "Faults planted"],
                       [[fate.value, fates[False, fate], fates[True, fate]]
                        for fate in Fate]).markdown())
    return int(any(fate is Fate.SURVIVED or (planted and fate is Fate.TEST)
                   for planted, fate in fates))
