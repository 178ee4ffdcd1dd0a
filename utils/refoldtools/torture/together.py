# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Many programs as one module, since starting llc, the linker and QEMU costs more than most do.

Only success is taken from here. A program that is suspected of a failure is judged alone.
"""
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from ..cli import Workspace
from ..execution import MACHINE_VERIFIER, OUTLINER_FAULT, RUN_SECONDS, VERIFY, run_llc, verdicts
from ..process import ToolError, attempt, run
from ..targets import Target
from ..toolchain import Backend
from . import alone
from .alone import Result, Verdict

DRIVER = Path(__file__).with_name("driver.c")

DEFINITION = re.compile(r"^define [^@\n]*@([\w.$]+)|^@(?!llvm\.)([\w.$]+) = (?!extern)",
                        re.MULTILINE)
STRING_OR_SYMBOL = re.compile(r'"[^"]*"|@([\w.$]+)')
# Code that runs before main or after it would not run with its own program.
NEEDS_OWN_PROCESS = re.compile(r"@llvm\.global_[cd]tors|@atexit")
RENAMED = re.compile(r"\bprogram(\d+)\.")
UNDEFINED = re.compile(r"undefined reference to `([\w.$]+)'")


def renamed(text: str, index: int) -> str:
    """The module with its number before the name of all that it defines."""
    names = {"exit": "endProgram"}
    names |= {name: f"program{index}.{name}" for name in map("".join, DEFINITION.findall(text))}
    return STRING_OR_SYMBOL.sub(
        lambda match: f"@{names[match[1]]}" if match[1] in names else match[0], text)


@dataclass(frozen=True)
class Failure:
    suspects: list[Path]
    reason: str


@dataclass(frozen=True)
class Attempt:
    passed: list[Path]
    failures: list[Failure]
    checked: Counter[str] | None = None
    """The checker's verdicts, if the programs got as far as running."""


@dataclass
class Findings:
    results: dict[Path, Result] = field(default_factory=dict)
    checked: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Findings") -> None:
        self.results |= other.results
        self.checked += other.checked


@dataclass(frozen=True)
class Batch:
    workspace: Workspace
    target: Target
    members: Sequence[Path]

    def merge(self, output: Path) -> None:
        parts = [renamed(member.read_text("latin-1"), index)
                 for index, member in enumerate(self.members)]
        mains = [f"@program{index}.main" for index in range(len(parts))]
        parts.append("".join(f"declare i32 {main}()\n" for main in mains) +
                     f"@Mains = constant [{len(mains) + 1} x ptr] "
                     f"[{''.join(f'ptr {main}, ' for main in mains)}ptr null]\n")
        with self.workspace.directory() as directory:
            paths = [directory / f"program{index}.ll" for index in range(len(parts))]
            for path, text in zip(paths, parts):
                path.write_text(text, "latin-1")
            run([self.workspace.llvm.tool("llvm-link"), *paths, "-o", output])

    def module(self) -> Path:
        return self.workspace.cache.file(
            [self.workspace.llvm.identity, Path(__file__), *map(str, self.members)], ".bc",
            self.merge)

    def driver(self) -> Path:
        llvm, flags = self.workspace.llvm, self.target.clang_flags
        return self.workspace.cache.file(
            [llvm.identity, *flags, DRIVER], ".o",
            lambda output: run([llvm.tool("clang"), *flags, "-c", DRIVER, "-o", output]))

    def not_built(self, message: str, log: str) -> Attempt:
        """Most messages name the function at fault, and so its program."""
        named = set(map(int, RENAMED.findall(log)))
        # After relaxation, RISC-V's linker may name the function next to the right one.
        named |= {index for symbol in set(UNDEFINED.findall(log))
                  for index, member in enumerate(self.members)
                  if f"@{symbol}(" in member.read_text("latin-1")}
        suspects = [self.members[index] for index in sorted(named)] or list(self.members)
        return Attempt([], [Failure(suspects, message)])

    def attempt(self, backend: Backend) -> Attempt:
        try:
            module = self.module()
        except ToolError as error:
            return self.not_built(str(error), "")
        with self.workspace.directory() as directory:
            code, program = directory / "programs.o", directory / "programs"
            compiled = run_llc(backend.command(MACHINE_VERIFIER, *self.target.object_flags,
                                               module, "-o", code), directory)
            if not compiled.ok and OUTLINER_FAULT.search(compiled.stderr):
                compiled = run_llc(backend.command(*self.target.object_flags, module, "-o", code),
                                   directory)
            if not compiled.ok:
                return self.not_built(compiled.describe(), compiled.stderr)
            linked = attempt(self.target.link_command([code, self.driver()], program))
            if not linked.ok:
                return self.not_built(linked.describe(), linked.stderr)

            passed: list[Path] = []
            failures: list[Failure] = []
            while (index := len(passed) + len(failures)) < len(self.members):
                ran = attempt(self.target.run_command(program, str(index)), cwd=directory,
                              timeout=RUN_SECONDS)
                while f"\nprogram {index} passed\n" in ran.stdout:
                    passed.append(self.members[index])
                    index += 1
                if index < len(self.members):
                    failures.append(Failure([self.members[index]],
                                            f"{compiled.command}\n{ran.describe()}"))
            return Attempt(passed, failures, verdicts(compiled.stderr))

    @cached_property
    def suspects_with_stock(self) -> set[Path]:
        return {suspect for failure in self.attempt(self.workspace.stock).failures
                for suspect in failure.suspects}

    def explain(self, failure: Failure) -> Findings:
        """Judges the suspects in halves. If they all pass, the failure counts even so, unless
        stock's build of the batch has it too."""
        found, suspects = Findings(), failure.suspects
        for half in (suspects[:len(suspects) // 2], suspects[len(suspects) // 2:]):
            found.add(replace(self, members=half).judge())
        if all(result.verdict == Verdict.PASSED for result in found.results.values()) and \
                self.suspects_with_stock.isdisjoint(suspects):
            found.results[suspects[0]] = Result(
                Verdict.FAILED, f"Its batch fails, but no part of it does:\n{failure.reason}")
        return found

    def judge(self) -> Findings:
        found = Findings()
        if len(self.members) <= 1:
            for module in self.members:
                result = alone.judge(self.workspace, self.target, module)
                found.add(Findings({module: result}, result.checked))
            return found

        outcome = self.attempt(self.workspace.refold.with_options(*VERIFY))
        found.results = dict.fromkeys(outcome.passed, Result(Verdict.PASSED))
        for failure in outcome.failures:
            found.add(self.explain(failure))
        if outcome.checked is not None:
            return Findings(found.results, outcome.checked)
        others = [module for module in self.members if module not in found.results]
        found.add(replace(self, members=others).judge())
        return found


def judge(workspace: Workspace, target: Target, modules: Sequence[Path]) -> Findings:
    apart = [each for each in modules if NEEDS_OWN_PROCESS.search(each.read_text("latin-1"))]
    found = Batch(workspace, target, [each for each in modules if each not in apart]).judge()
    for module in apart:
        found.add(Batch(workspace, target, [module]).judge())
    return found
