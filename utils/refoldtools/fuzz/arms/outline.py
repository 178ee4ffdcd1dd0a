# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""A random function in outline: one fork into arms that are near copies of one model."""
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from random import Random
from string import Template

from .family import Family, Kind, holds
from .intrinsics import INTRINSICS
from .promises import PLAIN, PROMISES

# What becomes of an expression's value. The first is for an arm that only sets a value.
USES = {
    Kind.STATEMENT: ["@"],
    Kind.INTEGER: ["r = @;", "r = @;", "s = @;", "r += @;", "s ^= @;", "m->i[$k] = @;",
                   "m->seen[$k] = @;"],
    Kind.REAL: ["w = @;", "w += @;", "m->d[$k] = @;"],
    Kind.REALS: ["vr = @;", "*(vf *)m->v[$k] = @;", "*(vf *)m->v[$k] = @;"],
    Kind.INTEGERS: ["ir = @;", "*(vi *)m->iv[$k] = @;"],
}
# Reads an operand once more. Whether it dies decides what a tied instruction may overwrite.
LATER_READS = {"a": "m->i[2] = a;", "b": "m->i[3] = b;", "c": "m->l[3] = c;", "x": "m->d[1] = x;",
               "y": "m->d[2] = y;", "f": "m->d[3] = f;", "g": "m->d[2] = g;",
               "va": "*(vf *)m->v[2] = va;", "vb": "*(vf *)m->v[3] = vb;",
               "ia": "*(vi *)m->iv[2] = ia;", "ib": "*(vi *)m->iv[3] = ib;"}
# Their pragmas would make an operation of a strict function less than strict.
NOT_STRICT = ("fast-math", "exceptions")


class Fork(Enum):
    CHAIN = auto()
    TREE = auto()
    SWITCH = auto()


class Exit(Enum):
    JOIN = auto()
    RETURN = auto()
    TAIL_CALL = auto()
    CALL_AND_RETURN = auto()
    NO_RETURN = auto()
    LEAVE_LOOP = auto()


@dataclass(frozen=True)
class Step:
    text: str
    needs: tuple[str, ...] = ()


@dataclass(frozen=True)
class Arm:
    selector: int
    steps: tuple[Step, ...]
    exit: Exit = Exit.JOIN
    nomerge: bool = False
    """Of the exit's call."""
    guard: str = ""
    """A condition, without which the arm joins the others instead of taking its exit."""
    expected: bool | None = None


@dataclass(frozen=True)
class Outline:
    seed: int
    promise: str
    signature: int
    fork: Fork
    before: tuple[Step, ...]
    arms: tuple[Arm, ...]
    after: tuple[Step, ...]
    loop: bool
    strict: bool
    attribute: str

    def smaller(self) -> Iterator["Outline"]:
        """The outline with one part less."""
        def without_one(steps: tuple[Step, ...]) -> list[tuple[Step, ...]]:
            return [steps[:at] + steps[at + 1:] for at in range(len(steps))]

        if self.loop:
            yield replace(self, loop=False)
        if len(self.arms) > 2:
            for at in range(len(self.arms)):
                yield replace(self, arms=self.arms[:at] + self.arms[at + 1:])
        yield from (replace(self, before=steps) for steps in without_one(self.before))
        yield from (replace(self, after=steps) for steps in without_one(self.after))
        for at, arm in enumerate(self.arms):
            for steps in without_one(arm.steps):
                yield replace(self, arms=(*self.arms[:at], replace(arm, steps=steps),
                                          *self.arms[at + 1:]))


class Vocabulary:
    """The families that a compiler which defines these macros can compile."""

    def __init__(self, macros: Collection[str]) -> None:
        def usable(families: Sequence[Family]) -> list[Family]:
            return [each for each in families if holds(each.only, macros)]

        self.plain = usable(PLAIN)
        self.promises = {name: found for name, families in (PROMISES | INTRINSICS).items()
                         if (found := usable(families))}


class Outliner:
    def __init__(self, seed: int, vocabulary: Vocabulary) -> None:
        self.seed, self.random, self.plain = seed, Random(seed), vocabulary.plain
        self.strict = self.chance(0.1)
        self.promises = {name: families for name, families in vocabulary.promises.items()
                         if not (self.strict and name in NOT_STRICT)}
        # A promise that more instructions can make is drawn more often.
        self.promise, = self.random.choices(
            list(self.promises), [len(families) ** 0.5 for families in self.promises.values()])
        families = self.promises[self.promise]
        kind = self.random.choice(list(dict.fromkeys(each.kind for each in families)))
        self.focus = self.random.choice([each for each in families if each.kind is kind])
        self.count = self.random.choice((2, 2, 2, 2, 3, 3, 4, 6))
        # An arm that is nothing but the focus. One that never runs matters only if it is lifted.
        never = any("NEVER" in member.needs for member in self.focus.members)
        has_short_arm = self.chance(0.7 if never else 0.15)
        self.short = self.random.randrange(self.count) if has_short_arm else None

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def twins(self, family: Family, use: str | None = None) -> list[Step]:
        """Each member of the family, on the same operands."""
        choice = self.random.choice
        operands = {"a": choice("aabrs"), "b": choice("abbrs"), "k": choice("0123"),
                    "n": choice("1234567"), "o": choice(("0", "0", "32", "64"))}
        use = (use or choice(USES[family.kind])).replace("$k", choice("0123"))
        return [Step(use.replace("@", Template(member.text).substitute(operands)), member.needs)
                for member in family.members]

    def filler(self) -> Step:
        """Often of the focus's type, so that the two compete for the same registers."""
        families = self.plain
        if self.chance(0.15):
            families = self.random.choice(list(self.promises.values()))
        elif self.chance(0.6):
            families = [each for each in families if each.kind is self.focus.kind]
        steps = self.twins(self.random.choice(families))
        return self.random.choice([step for step in steps if "NEVER" not in step.needs])

    def fillers(self, *lengths: int) -> list[Step]:
        return [self.filler() for _ in range(self.random.choice(lengths))]

    def near_copy(self, model: Sequence[Step]) -> list[Step]:
        steps = list(model)
        while self.chance(0.2):
            at = self.random.randrange(len(steps))
            steps.insert(self.random.randrange(len(steps)),
                         steps.pop(at) if self.chance(0.5) else self.filler())
        return steps

    def bodies(self) -> Iterator[list[Step]]:
        """What sets an arm apart comes first, so that tails match, or last, so that heads do."""
        twins = self.twins(self.focus)
        self.random.shuffle(twins)
        head, tail = self.fillers(0, 0, 1, 2), self.fillers(0, 0, 1, 2)
        if self.chance(0.4):
            operands = re.findall(r"(?<!>)\b\w+", twins[0].text)
            tail += [Step(read) for name, read in LATER_READS.items() if name in operands]
        own_first, own_last = self.random.choice(((1, 0), (1, 0), (0, 1), (0, 1), (1, 1), (0, 0)))
        for index in range(self.count):
            own = self.fillers(1, 2) if self.chance(0.5) else [Step(f"m->seen[{index}]++;")]
            twin = twins[index % len(twins)] if self.chance(0.8) else twins[0]
            yield own * own_first + self.near_copy([*head, twin, *tail]) + own * own_last

    def bodies_with_short_arm(self) -> Iterator[list[Step]]:
        """Each arm sets the same result. The long ones have an effect, so the branch stays."""
        twins = self.twins(self.focus, USES[self.focus.kind][0])
        boldest = max(twins, key=lambda twin: (len(twin.needs), self.random.random()))
        others = [twin for twin in twins if twin is not boldest]
        for index in range(self.count):
            yield [boldest] if index == self.short else [
                *self.fillers(0, 0, 1), Step(f"m->seen[{index}]++;"), self.random.choice(others)]

    def ending(self) -> Arm:
        exit, = self.random.choices(list(Exit), (12, 2, 3, 1, 1, 1))
        return Arm(0, (), exit, self.chance(0.4),
                   self.random.choice(("", "", "", "r & 4", "(int)s < 0", "z < x")))

    def arms(self) -> Iterator[Arm]:
        stride = self.random.choice((1, 1, 37))
        model, bodies = ((self.ending(), self.bodies()) if self.short is None else
                         (Arm(0, ()), self.bodies_with_short_arm()))
        for index, steps in enumerate(bodies):
            arm = self.ending() if self.chance(0.15) else model
            odds = (None, False, False) if index == self.short else (None, None, None, False, True)
            yield replace(arm, selector=1 + index * stride, steps=tuple(steps),
                          nomerge=arm.nomerge != self.chance(0.1),
                          expected=self.random.choice(odds))

    def join(self) -> list[Step]:
        """After a short arm, often too long to be copied into it."""
        steps = self.fillers(0, 0, 1, 2)
        if self.short is not None and self.chance(0.7):
            steps += [Step(f"m->seen[{slot}] = r * {slot + 1};") for slot in range(3)]
        return steps

    def outline(self) -> Outline:
        return Outline(self.seed, self.promise, self.random.randrange(720),
                       self.random.choice(list(Fork)), tuple(self.fillers(0, 0, 1, 2)),
                       tuple(self.arms()), tuple(self.join()), self.chance(0.2), self.strict,
                       self.random.choice(("",) * 9 + ("__attribute__((cold)) ",)))


def outline(seed: int, vocabulary: Vocabulary) -> Outline:
    return Outliner(seed, vocabulary).outline()
