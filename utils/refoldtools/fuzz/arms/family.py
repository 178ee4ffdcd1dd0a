# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Pieces of C that differ in one promise.

Their text names the inputs of interface.h, the results `r`, `s`, `w`, `vr` and `ir`, and the
memory `m`. In it, `$a` and `$b` stand for any integer variable, `$k` for a slot of memory, `$n`
for a number from 1 to 7 and `$o` for an offset that keeps every alignment.
"""
from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum, auto


class Kind(Enum):
    """A statement, or the type of an expression."""

    STATEMENT = auto()
    INTEGER = auto()
    REAL = auto()
    REALS = auto()
    INTEGERS = auto()


STATEMENT, INTEGER, REAL = Kind.STATEMENT, Kind.INTEGER, Kind.REAL
REALS, INTEGERS = Kind.REALS, Kind.INTEGERS


@dataclass(frozen=True)
class Member:
    text: str
    needs: tuple[str, ...] = ()
    """Names from interface.h's `enum Need`."""


@dataclass(frozen=True)
class Family:
    kind: Kind
    members: tuple[Member, ...]
    only: str
    """A condition on the target, for `holds`."""


def holds(condition: str, macros: Collection[str]) -> bool:
    """Each word must hold: `A|B` if the compiler defines either macro, `!A` unless it does."""
    return all(any((name.lstrip("!") in macros) != name.startswith("!") for name in word.split("|"))
               for word in condition.split())


def family(kind: Kind, template: str, *choices: str, only: str = "") -> Family:
    """One member for each choice, put in place of `@`. A choice may end in `# ITS NEEDS`."""
    parts = [choice.partition("#") for choice in choices or [""]]
    return Family(kind, tuple(Member(template.replace("@", text.strip()), tuple(needs.split()))
                              for text, _, needs in parts), only)
