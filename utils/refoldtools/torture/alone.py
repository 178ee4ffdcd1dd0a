# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The verdict on one program, compiled and run by itself."""
from collections import Counter
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

from ..cli import Workspace
from ..execution import (CHECKER_OBJECTS, COMPILE_SECONDS, compile_checked, compile_verified,
                         execute, verdicts)
from ..process import attempt
from ..targets import Target


class Verdict(Enum):
    PASSED = "Passed"
    FAILED = "Failed"
    STOCK_FAILS = "Fail with stock too"
    REJECTED = "Clang rejects"
    CHECKER_OBJECTS = "Checker objects"


@dataclass(frozen=True)
class Result:
    verdict: Verdict
    reason: str = ""
    checked: Counter[str] = field(default_factory=Counter)


def judge(workspace: Workspace, target: Target, module: Path) -> Result:
    with workspace.directory() as directory:
        code = directory / "program.o"
        arguments: list[str | Path] = [*target.object_flags, module, "-o", code]

        def stock_compiles() -> bool:
            return attempt(workspace.stock.command(*arguments), timeout=COMPILE_SECONDS).ok

        compiled = checked = compile_checked(workspace, arguments, directory)
        objects = CHECKER_OBJECTS in checked.stderr
        if objects:
            compiled = compile_verified(workspace, workspace.refold, arguments, directory)
        if not compiled.ok:
            return Result(Verdict.FAILED if stock_compiles() else Verdict.STOCK_FAILS,
                          compiled.describe())

        ran = execute(workspace, target, [code])
        if not ran.ok and stock_compiles() and execute(workspace, target, [code]).ok:
            return Result(Verdict.FAILED,
                          f"{checked.describe()}\n{ran.describe()}\n{ran.stdout[-1000:]}")
        if objects:
            behaviour = "runs right" if ran.ok else "fails with stock too"
            return Result(Verdict.CHECKER_OBJECTS,
                          f"{checked.describe()}\nWithout the checker, the program {behaviour}.")
        if not ran.ok:
            return Result(Verdict.STOCK_FAILS, ran.describe())
        return Result(Verdict.PASSED, checked=verdicts(checked.stderr))
