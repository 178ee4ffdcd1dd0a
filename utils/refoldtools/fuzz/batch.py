# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Checks many functions in one module, and shrinks a module that fails."""
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Protocol, Self, TypeVar

from .trial import Failure, Fault, Trial, Unusable

MAX_SET_ASIDE = 5


class Generated(Protocol):
    """A function, which is named `f` and its seed."""

    @property
    def seed(self) -> int: ...

    def smaller(self) -> Iterator[Self]: ...


Function = TypeVar("Function", bound=Generated)


def first_named(error: Exception, functions: Sequence[Function]) -> Function | None:
    by_name = {f"f{function.seed}": function for function in functions}
    return next(filter(None, map(by_name.get, re.findall(r"\w+", str(error)))), None)


def shrink(functions: Sequence[Function],
           fails: Callable[[Sequence[Function]], bool]) -> Sequence[Function]:
    """Halves a failing module down to one function, then drops that function's parts."""
    while len(functions) > 1:
        middle = len(functions) // 2
        half = next(filter(fails, (functions[:middle], functions[middle:])), None)
        if not half:
            return functions
        functions = half
    needed = 0
    while candidates := list(islice(functions[0].smaller(), needed, needed + 1)):
        if fails(candidates):
            functions = candidates
        else:
            needed += 1
    return functions


def check_batch(trial: Trial, functions: Sequence[Function],
                check: Callable[[Sequence[Function], Trial], None]) -> None:
    """Leaves the smallest module that fails in the same way in the trial's directory."""
    def check_apart(part: Sequence[Function], fault: Fault | None = None) -> None:
        with trial.workspace.directory() as directory:
            Trial(trial.workspace, directory, fault is Fault.CHECKER).run(
                lambda apart: check(part, apart))

    def fails(part: Sequence[Function], fault: Fault) -> bool:
        with suppress(Unusable):
            try:
                check_apart(part, fault)
            except Failure as failure:
                return failure.fault is fault
        return False

    try:
        check_apart(functions)
    except Unusable as error:
        culprit = first_named(error, functions)
        if not culprit or len(functions) == 1 or len(trial.set_aside) == MAX_SET_ASIDE:
            raise
        trial.set_aside.append(error)
        check_batch(trial, [each for each in functions if each is not culprit], check)
    except Failure as failure:
        fault, culprit = failure.fault, first_named(failure, functions)
        if culprit and fails([culprit], fault):
            functions = [culprit]
        # Each step towards a smaller time-out would wait for one.
        if fault is not Fault.TIMEOUT:
            functions = shrink(functions, lambda part: fails(part, fault))
        with suppress(Unusable):
            trial.run(lambda kept: check(functions, kept))
        raise
