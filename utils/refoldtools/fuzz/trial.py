# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""One try at making Refold fail, in a directory that is kept if it does."""
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from ..cli import Workspace
from ..execution import COMPILE_SECONDS, compile_checked, execute
from ..process import Command, Outcome, attempt
from ..targets import Target


class Failure(Exception):
    """Refold did something wrong."""


class Unusable(Exception):
    """Stock cannot compile or run the input, so it says nothing about Refold."""


@dataclass(frozen=True)
class Trial:
    workspace: Workspace
    directory: Path

    def stock_llc(self, arguments: Command) -> Outcome:
        return attempt(self.workspace.stock.command(*arguments), cwd=self.directory,
                       timeout=COMPILE_SECONDS)

    def compile(self, arguments: Command, output: str) -> Path:
        """Compiles with Refold and all checks on."""
        outcome = compile_checked(self.workspace, [*arguments, "-o", output], self.directory)
        if outcome.ok:
            return self.directory / output
        stock = self.stock_llc([*arguments, "-o", "/dev/null"])
        raise Failure(outcome.describe()) if stock.ok else Unusable(stock.describe())

    def reference_output(self, target: Target, arguments: Command, libraries: Command,
                         timeout: float) -> str:
        """What the program prints when stock compiles it."""
        outcome = self.stock_llc([*arguments, "-o", "stock.o"])
        if outcome.ok:
            outcome = execute(self.workspace, target, [self.directory / "stock.o", *libraries],
                              timeout)
        if not outcome.ok:
            raise Unusable(outcome.describe())
        return outcome.stdout

    def require_output(self, target: Target, inputs: Command, expected: str) -> None:
        outcome = execute(self.workspace, target, inputs)
        if not outcome.ok:
            raise Failure(f"wrong behaviour: {outcome.describe()}")
        for line, (got, wanted) in enumerate(zip_longest(outcome.stdout.splitlines(),
                                                         expected.splitlines()), 1):
            if got != wanted:
                raise Failure(f"wrong behaviour: line {line} of the output is {got}, "
                              f"but {wanted} with stock")
