# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""A copy of lib/ in which an environment variable turns on any one mutant."""
import re
from dataclasses import dataclass
from pathlib import Path

from ..cli import CHECKOUT
from ..process import ToolError
from .faults import FAULTS

CONDITION = re.compile(r"\b(declineIf|require)\(")
TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[(),]')


@dataclass(frozen=True)
class Mutant:
    number: int
    place: str
    reason: str
    planted: bool


def reason_of(arguments: str) -> str:
    """The string that ends the argument list with which `arguments` begins."""
    depth, pieces = 1, list[str]()
    for token in TOKEN.findall(arguments):
        depth += (token == "(") - (token == ")")
        if not depth:
            break
        pieces = [*pieces, token[1:-1]] if token[0] == '"' else []
    return "".join(pieces)


def mutate_sources() -> tuple[list[Mutant], dict[Path, str]]:
    """The mutants, and the new text of each file that has any."""
    mutants: list[Mutant] = []
    texts: dict[Path, str] = {}

    def add(name: Path, found: re.Match[str], reason: str, planted: bool) -> int:
        line = found.string.count("\n", 0, found.start()) + 1
        mutants.append(Mutant(len(mutants), f"{name}:{line}", reason, planted))
        return len(mutants) - 1

    for fault in FAULTS:
        name = Path("lib", fault.file)
        text = texts.get(name) or (CHECKOUT / name).read_text()
        # However clang-format has broken the lines.
        pattern = r"\s*".join(map(re.escape, re.findall(r"\w+|\S", fault.right)))
        found = list(re.finditer(pattern, text))
        if len(found) != 1:
            raise ToolError(f"{name} has '{fault.right}' {len(found)} times, and not once")
        number = add(name, found[0], fault.reason, planted=True)
        texts[name] = (f"{text[:found[0].start()]}(isMutant({number}) ? ({fault.wrong}) : "
                       f"({found[0][0]})){text[found[0].end():]}")

    for source in sorted(CHECKOUT.glob("lib/**/*.cpp")):
        name = source.relative_to(CHECKOUT)

        def switch(found: re.Match[str]) -> str:
            number = add(name, found, reason_of(found.string[found.end():]), planted=False)
            return f"::{found[1]}<{number}>("
        text, count = CONDITION.subn(switch, texts.get(name) or source.read_text())
        if count:
            texts[name] = text
    return mutants, texts
