# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Outlines as C. A module includes no header, so that it can be kept as one file."""
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from .outline import Arm, Exit, Fork, Outline

HEADERS = [Path(__file__).with_name(name) for name in ("interface.h", "prelude.h")]
INPUTS = {"arm": "u32", "a": "u32", "b": "u32", "c": "u64", "divisor": "u32", "x": "double",
          "y": "double", "z": "double", "f": "float", "g": "float", "va": "vf", "vb": "vf",
          "ia": "vi", "ib": "vi", "in": "const u8 *", "out": "u8 *", "word": "u32 *",
          "maybe": "u32 *", "alias": "u16 *"}
# The type of each result, the input that it starts from, and where it ends.
RESULTS = {"r": ("u32", "a", "m->i[0]"), "s": ("u32", "b", "m->seen[5]"),
           "w": ("double", "y", "m->d[0]"), "vr": ("vf", "vb", "*(vf *)m->v[0]"),
           "ir": ("vi", "ib", "*(vi *)m->iv[0]")}


def indent(lines: Iterable[str]) -> list[str]:
    return ["  " + line for line in lines]


def words(lines: Iterable[str]) -> set[str]:
    return set(re.findall(r"\w+", " ".join(lines)))


def load(name: str, inputs: str) -> str:
    return f"*({INPUTS[name]} *){inputs}->{name}" if INPUTS[name][0] == "v" else f"{inputs}->{name}"


@dataclass(frozen=True)
class Signature:
    """The inputs that are not parameters are loaded from memory."""

    result: str
    """The name of the result that is returned, if any."""
    tail_call: str
    parameters: str

    @property
    def name(self) -> str:
        return f"call_{self.result}_{self.parameters.replace(' ', '_')}"

    def declare(self, name: str) -> str:
        parameters = "".join(f", {INPUTS[each]} {each}" for each in self.parameters.split())
        result = RESULTS[self.result][0] if self.result else "void"
        return f"{result} {name}(struct Memory *m{parameters})"

    def caller(self) -> str:
        """In the module, since the way vectors are passed depends on its flags."""
        arguments = "".join(", " + load(each, "m->inputs") for each in self.parameters.split())
        call = f"(({self.declare('(*)')})code)(m{arguments})"
        record = {"": "", "r": "observe", "w": "observe_double"}[self.result]
        return (f"static void {self.name}(void (*code)(void), struct Memory *m) {{\n"
                f"  m->callback = callback;\n  {record}({call});\n}}")


SIGNATURES = [
    Signature("", "report()", "arm a word"),
    Signature("", "report()", "arm in out va vb"),
    Signature("r", "observe(r)", "arm a b"),
    Signature("r", "observe(3)", "arm a x y f"),
    Signature("r", "m->callback(s)", "arm a b c in out word alias maybe divisor"),
    Signature("w", "observe_double(w)", "x y z f g arm in"),
]


class Writer:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.name = f"f{outline.seed}"
        self.signature = SIGNATURES[outline.signature % len(SIGNATURES)]
        self.common = [*outline.before, *outline.after]
        steps = [*self.common, *(step for arm in outline.arms for step in arm.steps)]
        assigned = {step.text.split()[0] for step in steps} - {self.signature.result}
        self.finish = [f"{place} = {name};" for name, (_, _, place) in RESULTS.items()
                       if name in assigned]
        self.give_result = f"return {self.signature.result};"

    def exit(self, arm: Arm) -> list[str]:
        mark = "[[clang::nomerge]] " if arm.nomerge else ""
        exits: dict[Exit, list[str]] = {
            Exit.JOIN: [],
            Exit.RETURN: [*self.finish, self.give_result],
            Exit.TAIL_CALL: [*self.finish, f"{mark}return {self.signature.tail_call};"],
            Exit.CALL_AND_RETURN: [*self.finish, f"{mark}report();", self.give_result],
            Exit.NO_RETURN: [f"{mark}leave(r);"],
            Exit.LEAVE_LOOP: ["goto done;"],
        }
        lines = exits[arm.exit]
        return [f"if ({arm.guard}) {{", *indent(lines), "}"] if arm.guard and lines else lines

    def arm(self, arm: Arm) -> list[str]:
        return [*(step.text for step in arm.steps), *self.exit(arm)]

    def branches(self, arms: Sequence[Arm]) -> list[str]:
        if len(arms) == 1:
            return self.arm(arms[0])
        split = len(arms) // 2 if self.outline.fork is Fork.TREE else 1
        test = f"arm == {arms[0].selector}" if split == 1 else f"arm < {arms[split].selector}"
        if arms[0].expected is not None:
            test = f"__builtin_expect({test}, {int(arms[0].expected)})"
        elif arms[split].expected is not None:
            test = f"__builtin_expect({test}, {int(not arms[split].expected)})"
        return [f"if ({test}) {{", *indent(self.branches(arms[:split])),
                "} else {", *indent(self.branches(arms[split:])), "}"]

    def switch(self, arms: Sequence[Arm]) -> list[str]:
        lines = ["switch (arm) {"]
        for arm in arms:
            lines += ["default:" if arm is arms[-1] else f"case {arm.selector}:",
                      *indent([*self.arm(arm), "break;"])]
        return [*lines, "}"]

    def function(self) -> str:
        outline = self.outline
        fork = self.switch if outline.fork is Fork.SWITCH else self.branches
        body = [*(step.text for step in outline.before), *fork(outline.arms),
                *(step.text for step in outline.after)]
        if outline.loop:
            used = words(body)
            body = ["for (struct Inputs *t = m->inputs; t != m->inputs + m->rounds; ++t) {",
                    *indent(f"{name} = {load(name, 't')};" for name in INPUTS if name in used),
                    *indent(body), "}"]
        body += ["done:", *self.finish, self.give_result]
        used = words(body)
        body[:0] = [f"{kind} {name} = {start};" for name, (kind, start, _) in RESULTS.items()
                    if name in used]
        used = words(body) - set(self.signature.parameters.split())
        body[:0] = [f"{kind} {name} = {load(name, 'm->inputs')};" for name, kind in INPUTS.items()
                    if name in used]
        if outline.strict:
            body.insert(0, "#pragma clang fp exceptions(strict)")
        return "\n".join([f"// The arms differ in: {outline.promise}.",
                          f"{outline.attribute}{self.signature.declare(self.name)} {{",
                          *indent(body), "}"])

    def description(self) -> str:
        """The function's entry in the driver's table."""
        def needs(arm: Arm) -> str:
            return " | ".join(sorted({need for step in (*self.common, *arm.steps)
                                      for need in step.needs})) or "0"

        arms = ", ".join(f"{{{arm.selector}, {needs(arm)}}}" for arm in self.outline.arms)
        return (f'{{"{self.name}", (void (*)(void)){self.name}, {self.signature.name}, '
                f"{int(self.outline.strict)}, {{{arms}}}}},")


def module(outlines: Sequence[Outline]) -> str:
    writers = [Writer(outline) for outline in outlines]
    signatures = dict.fromkeys(writer.signature for writer in writers)
    return "\n\n".join([
        *(header.read_text() for header in HEADERS), *(each.caller() for each in signatures),
        *(writer.function() for writer in writers),
        "\n".join(["const struct Function functions[] = {",
                   *indent(writer.description() for writer in writers), "  {0}};\n"])])
