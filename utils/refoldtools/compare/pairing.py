# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Which of Refold's functions stands for which of stock's, and whether the two differ."""
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace

from .listing import Function

OUTLINED = re.compile(r"OUTLINED_FUNCTION_[\d_]*\d(#\d+)?")
# What shifts when other functions change: the assembler's labels, and offsets into sections.
SHIFTING = re.compile(r"\.L(pcrel_hi|tmp)\d+|(?<=\[)\.(text|rodata)[^]]*[+-]0x[0-9a-f]+")
# After linking, no relocation tells an address from any other number.
NUMBER = re.compile(r"<[^<>]*\+0x[0-9a-f]+>|-?0x[0-9a-f]+")


def content(function: Function, linked: bool) -> Hashable:
    text = SHIFTING.sub("", "\n".join(function.lines))
    return function.size, NUMBER.sub("", text) if linked else text


def pair_outlined(stock: Mapping[str, Function], refold: Mapping[str, Function],
                  linked: bool) -> dict[str, Function]:
    """Refold's functions, with each outlined one named like stock's of the same content. Their
    numbers only give the order in which the outliner made them."""
    new_names: dict[str, str] = {}
    ours = list(filter(OUTLINED.fullmatch, refold))

    def pair_by(key: Callable[[Function], Hashable]) -> None:
        taken = set(new_names.values())
        free = defaultdict(list)
        for name in filter(OUTLINED.fullmatch, stock):
            if name not in taken:
                free[key(stock[name])].append(name)
        for name in ours:
            if name not in new_names and (alike := free[key(refold[name])]):
                new_names[name] = alike.pop(0)

    pair_by(lambda function: content(function, linked=False))
    if linked:
        pair_by(lambda function: content(function, linked=True))

    def renamed(text: str) -> str:
        return OUTLINED.sub(lambda found: new_names.get(found[0], f"{found[0]} (new)"), text)

    return {renamed(name): replace(function, lines=list(map(renamed, function.lines)))
            for name, function in refold.items()}
