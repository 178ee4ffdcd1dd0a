# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""A random function in outline: a flow graph of steps on a few variables.

Successors begin alike and predecessors end alike, but seldom quite alike, so that a folding rule
meets both its chance and its near miss. Every back edge spends fuel, so every function ends.
A dialect turns the outline into text.
"""
from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from enum import Enum, auto
from random import Random

VARIABLES = 3
CHOICES = 720  # Has many divisors: a dialect takes it modulo the length of a table.


@dataclass(frozen=True)
class Step:
    """One or a few instructions. The members of a family differ only slightly."""

    family: int
    member: int
    result: int
    left: int
    right: int
    temporary: int
    constant: int


class Exit(Enum):
    RETURN = auto()
    TAIL_CALL = auto()
    NO_RETURN = auto()
    JUMP = auto()
    BRANCH = auto()
    LOOP = auto()
    SWITCH = auto()
    INVOKE = auto()


EXIT_WEIGHTS = {Exit.RETURN: 2, Exit.TAIL_CALL: 1, Exit.NO_RETURN: 1, Exit.JUMP: 9, Exit.BRANCH: 10,
                Exit.LOOP: 2, Exit.SWITCH: 1, Exit.INVOKE: 2}
FORWARD_EDGES = {Exit.JUMP: 1, Exit.BRANCH: 2, Exit.LOOP: 1, Exit.SWITCH: 3, Exit.INVOKE: 1}


@dataclass
class Block:
    index: int
    is_pad: bool = False
    flag_reader: Step | None = None
    """A first step that reads the flags which every predecessor's branch leaves."""
    steps: list[Step] = field(default_factory=list)
    exit: Exit = Exit.RETURN
    exit_operands: Step = Step(0, 0, 0, 0, 0, 0, 0)
    successors: list[int] = field(default_factory=list)


@dataclass
class Sketch:
    seed: int
    blocks: list[Block]
    layout: list[int]
    attribute: str

    def predecessors(self, index: int) -> list[int]:
        return [each for each, block in enumerate(self.blocks) if index in block.successors]

    def smaller(self) -> Iterator["Sketch"]:
        """First without all the steps of a block, then without single ones."""
        cuts = [(block, 0, len(block.steps)) for block in self.blocks if len(block.steps) > 1]
        cuts += [(block, at, at + 1) for block in self.blocks for at in range(len(block.steps))]
        for block, start, end in cuts:
            blocks = list(self.blocks)
            blocks[block.index] = replace(block, steps=block.steps[:start] + block.steps[end:])
            yield replace(self, blocks=blocks)


class Sketcher:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.budget = self.random.choice((1, 2, 3, 4, 4, 6, 10))
        self.blocks = [Block(0)]
        self.sketch = Sketch(seed, self.blocks, [],
                             self.random.choice(("", "", "optsize", "minsize optsize")))

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def step(self) -> Step:
        def below(limit: int) -> int:
            return int(self.random.random() * limit)
        return Step(below(CHOICES), below(CHOICES), below(VARIABLES), below(VARIABLES),
                    below(VARIABLES), below(VARIABLES), below(CHOICES))

    def steps(self, *lengths: int) -> list[Step]:
        return [self.step() for _ in range(self.random.choice(lengths))]

    def near_step(self, step: Step) -> Step:
        name = self.random.choice(["member", "member", *(each.name for each in fields(Step)[2:])])
        return replace(step, **{name: getattr(self.step(), name)})

    def near_steps(self, original: list[Step]) -> list[Step]:
        steps = list(original)
        while steps and self.chance(0.4):
            at = self.random.randrange(len(steps))
            change = self.random.randrange(4)
            if change == 0:
                steps.insert(at, self.step())
            elif change == 1:
                steps.insert(self.random.randrange(len(steps)), steps.pop(at))
            else:
                steps[at] = self.near_step(steps[at])
        return steps

    def pick_successor(self, index: int, *, is_pad: bool, fresh: float) -> None:
        taken = self.blocks[index].successors
        later = [each for each in range(index + 1, len(self.blocks))
                 if self.blocks[each].is_pad == is_pad and each not in taken]
        if later and (len(self.blocks) >= self.budget or not self.chance(fresh)):
            taken.append(self.random.choice(later))
        else:
            taken.append(len(self.blocks))
            self.blocks.append(Block(len(self.blocks), is_pad))

    def imitate(self, index: int) -> bool:
        """Makes the block a near copy of an earlier one, down to where it goes next."""
        block = self.blocks[index]
        models = [each for each in self.blocks[1:index] if each.is_pad == block.is_pad
                  and all(successor > index for successor in each.successors)]
        if not models or not self.chance(0.7 if block.is_pad else 0.2):
            return False
        model = self.random.choice(models)
        block.steps, block.exit = self.near_steps(model.steps), model.exit
        block.exit_operands = self.near_steps([model.exit_operands])[0]
        block.successors = list(model.successors)
        return True

    def fill(self, index: int) -> None:
        block = self.blocks[index]
        block.steps, block.exit_operands = self.steps(0, 0, 0, 1, 1, 2, 5), self.step()
        loop_heads = [each for each in range(1, index + 1) if not self.blocks[each].is_pad]
        exits = [each for each in Exit if each != Exit.LOOP or loop_heads]
        if len(self.blocks) >= self.budget and index + 1 == len(self.blocks):
            exits = [each for each in Exit if each not in FORWARD_EDGES]
        elif index == 0:
            exits = [Exit.BRANCH, Exit.SWITCH, Exit.INVOKE]
        elif len(self.blocks) >= self.budget + 3:
            exits = [Exit.JUMP, Exit.RETURN]
        block.exit, = self.random.choices(exits, [EXIT_WEIGHTS[each] for each in exits])
        if block.exit == Exit.LOOP:
            block.successors.append(self.random.choice(loop_heads))
        for _ in range(FORWARD_EDGES.get(block.exit, 0)):
            self.pick_successor(index, is_pad=False, fresh=0.3 if block.exit == Exit.JUMP else 0.8)
        if block.exit == Exit.INVOKE:
            self.pick_successor(index, is_pad=True, fresh=0.8)

    def add_likenesses(self) -> None:
        exits = [block for block in self.blocks if not block.successors]
        joins = [[self.blocks[each] for each in self.sketch.predecessors(index)]
                 for index in range(len(self.blocks))]
        for group in (exits, *joins):
            tail = self.steps(0, 1, 2, 3) if len(group) > 1 else []
            for block in group:
                block.steps += self.near_steps(tail)
        for block in self.blocks:
            head = self.steps(0, 1, 1, 2) if len(block.successors) > 1 else []
            for successor in block.successors:
                self.blocks[successor].steps[:0] = self.near_steps(head)
        reader = self.step()
        for block, predecessors in zip(self.blocks[1:], joins[1:]):
            if all(each.exit == Exit.BRANCH for each in predecessors) and self.chance(0.2):
                block.flag_reader = self.near_steps([reader])[0]

    def finish(self) -> Sketch:
        for index, _ in enumerate(self.blocks):  # The list grows meanwhile.
            if not self.imitate(index):
                self.fill(index)
        self.add_likenesses()
        rest = list(range(1, len(self.blocks)))
        if self.chance(0.5):
            self.random.shuffle(rest)
        self.sketch.layout = [0, *rest]
        return self.sketch


def sketch(seed: int) -> Sketch:
    return Sketcher(seed).finish()
