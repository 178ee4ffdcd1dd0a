# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""One try at making Refold fail, in a directory that is kept if it does."""
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum
from itertools import zip_longest
from pathlib import Path

from ..cli import Workspace
from ..execution import CHECKER_OBJECTS, COMPILE_SECONDS, compile_checked, execute
from ..objects import functions
from ..process import Command, Outcome, attempt
from ..targets import Target

NO_FOLDING = ("-disable-branch-fold", "-enable-tail-merge=0")
# Debug instructions change how LLVM's outliner numbers its functions.
NO_OUTLINER = "-enable-machine-outliner=never"


class Fault(Enum):
    CRASH = "Crash"
    TIMEOUT = "Timeout"
    VERIFIER = "Verifier"
    BEHAVIOUR = "Behaviour"
    NOMERGE = "Nomerge"
    DEBUG = "Debug"
    CHECKER = "Checker"


class Failure(Exception):
    """Refold did something wrong."""

    def __init__(self, fault: Fault, message: str) -> None:
        super().__init__(message)
        self.fault = fault


class Unusable(Exception):
    """Stock cannot compile or run the input, so it says nothing about Refold."""


def compile_failure(outcome: Outcome) -> Failure:
    if outcome.status is None:
        return Failure(Fault.TIMEOUT, outcome.describe())
    # The verifier prints the whole function before it says what is wrong.
    if (start := outcome.stderr.find("*** Bad machine code")) >= 0:
        return Failure(Fault.VERIFIER, replace(outcome, stderr=outcome.stderr[start:]).describe())
    errors = re.findall(r"error: .*", outcome.stderr, re.IGNORECASE)
    rejected = outcome.status == 1 and errors and all(CHECKER_OBJECTS in each for each in errors)
    return Failure(Fault.CHECKER if rejected else Fault.CRASH, outcome.describe())


def describe_run(outcome: Outcome) -> str:
    """A driver may print each function's name before it calls it."""
    names = re.findall(r"^f\d+", outcome.stdout, re.MULTILINE)
    return outcome.describe() + (f"\nin {names[-1]}" if names else "")


@dataclass(frozen=True)
class Trial:
    workspace: Workspace
    directory: Path
    stops_at_rejection: bool = False
    rejections: list[Failure] = field(default_factory=list)
    set_aside: list[Unusable] = field(default_factory=list)
    """One for each function that was left out of a batch."""

    def run(self, check: Callable[["Trial"], None]) -> None:
        """The checker can be wrong, so its rejection counts only if nothing worse follows."""
        check(self)
        if self.rejections:
            raise self.rejections[0]

    def with_options(self, *options: str) -> "Trial":
        """The same trial, with more options on Refold's side."""
        refold = self.workspace.refold.with_options(*options)
        return replace(self, workspace=replace(self.workspace, refold=refold))

    def stock_llc(self, arguments: Command) -> Outcome:
        return attempt(self.workspace.stock.command(*arguments), cwd=self.directory,
                       timeout=COMPILE_SECONDS)

    def compile(self, arguments: Command, output: str) -> Path:
        """Compiles with Refold and all checks on."""
        outcome = compile_checked(self.workspace, [*arguments, "-o", output], self.directory)
        if not outcome.ok and (failure := compile_failure(outcome)).fault is Fault.CHECKER:
            if self.stops_at_rejection:
                raise failure
            self.rejections.append(failure)
            outcome = attempt(self.workspace.refold.command(*arguments, "-o", output),
                              cwd=self.directory, timeout=COMPILE_SECONDS)
        if outcome.ok:
            return self.directory / output
        stock = self.stock_llc([*arguments, "-o", "/dev/null"])
        raise compile_failure(outcome) if stock.ok else Unusable(stock.describe())

    def compile_stock(self, arguments: Command, output: str = "stock.o") -> Path:
        outcome = self.stock_llc([*arguments, "-o", output])
        if not outcome.ok:
            raise Unusable(outcome.describe())
        return self.directory / output

    def reference_output(self, target: Target, arguments: Command, libraries: Command,
                         timeout: float) -> str:
        """What the program prints when stock compiles it."""
        outcome = execute(self.workspace, target, [self.compile_stock(arguments), *libraries],
                          timeout)
        if not outcome.ok:
            raise Unusable(describe_run(outcome))
        return outcome.stdout

    def require_output(self, target: Target, inputs: Command, *expected: str) -> None:
        """Each line must be as in one of the `expected`."""
        outcome = execute(self.workspace, target, inputs)
        if not outcome.ok:
            raise Failure(Fault.BEHAVIOUR, f"wrong behaviour: {describe_run(outcome)}")
        for line, (got, *wanted) in enumerate(zip_longest(
                *(text.splitlines() for text in (outcome.stdout, *expected))), 1):
            if got not in wanted:
                raise Failure(Fault.BEHAVIOUR, f"wrong behaviour: line {line} of the output is "
                                               f"{got}, but {wanted[-1]} with stock")

    def require_behaviour(self, target: Target, libraries: Command, first: Command,
                          second: Command) -> None:
        """Each function must behave as in one of two builds by stock, since either can be wrong."""
        expected = []

        def compare(reference: Command) -> None:
            expected.append(self.reference_output(target, reference, libraries, timeout=60))
            self.require_output(target, [self.directory / "refold.o", *libraries], *expected)

        try:
            compare(first)
        except (Failure, Unusable):
            compare(second)

    def require_same_code(self, plain: Command, debug: Command) -> None:
        """Some of LLVM's other passes heed debug information, so what stock changes is excused."""
        def differing(*objects: Path) -> set[str]:
            first, second = (functions(self.workspace.llvm, each) for each in objects)
            return {name for name in first if first[name] != second.get(name)}

        if changed := differing(self.directory / "refold.o", self.compile(debug, "refold-debug.o")):
            changed -= differing(self.compile_stock(plain),
                                 self.compile_stock(debug, "stock-debug.o"))
        if changed:
            raise Failure(Fault.DEBUG, "debug information changes the code of "
                          f"{', '.join(sorted(changed))}: compare refold.o with refold-debug.o")


@dataclass(frozen=True)
class Job:
    """One way to make and check inputs. Successive inputs, or batches, take successive jobs."""

    target: str
    fuzz: Callable[[Trial, range], None]
