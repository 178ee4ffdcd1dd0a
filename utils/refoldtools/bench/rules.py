# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The section on what each rule beyond stock's contributes to code size."""
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from ..cli import CHECKOUT
from ..objects import code_bytes
from ..process import run
from ..table import Table
from ..toolchain import Backend
from .chart import bar_chart
from .plan import Plan
from .size import compiled_bytes

BOLD_RULE = re.compile(r'^REFOLD_RULE\(\w+,\s*"([^"]+)",\s*Bold', re.MULTILINE)
COUNT = re.compile(r"^refold: (\S+) (\d+)$", re.MULTILINE)
# These change other rules' decisions, and have no count of their own.
POLICIES = ("weigh-bytes",)


@dataclass(frozen=True)
class Contributions:
    stock_bytes: int
    refold_bytes: int
    fired: dict[str, int]
    saved: dict[str, int]


def bold_rules() -> list[str]:
    return [name for table in sorted(CHECKOUT.glob("lib/Support/*Rules.def"))
            for name in BOLD_RULE.findall(table.read_text())]


def tables(plan: Plan) -> list[Table]:
    workspace, rules = plan.workspace, bold_rules()

    def probe(refold: Backend, module: Path) -> Contributions:
        with workspace.directory() as directory:
            output = directory / "all-rules.o"
            log = run(refold.with_options("-refold-stats").object_command(module, output)).stderr
            size = code_bytes(workspace.llvm, output)
        fired = {name: int(count) for name, count in COUNT.findall(log) if name in rules}
        saved = {name: compiled_bytes(refold.with_options(f"-refold-disable={name}"), module) - size
                 for name in (*fired, *POLICIES)}
        return Contributions(compiled_bytes(workspace.stock, module), size, fired, saved)

    figures = plan.measure("Each rule off in turn", probe, [workspace.refold])
    found = [each for programs in figures.values() for each, in programs.values()]
    fired: Counter[str] = Counter()
    saved = Counter(dict.fromkeys(rules, 0))
    for each in found:
        fired.update(each.fired)
        saved.update(each.saved)
    stock = sum(each.stock_bytes for each in found)
    gain = stock - sum(each.refold_bytes for each in found)
    where = ", ".join(configuration.name for configuration in plan.configurations)

    table = Table("Each rule's share of the gain",
                  ["Rule", "Times applied", "Bytes saved", "% of stock's", "Share of the gain"],
                  method=f"How much the code grows with that rule alone turned off, on {where}. "
                         f"Refold saves {gain:,} of stock's {stock:,} bytes there. Rules overlap "
                         "and feed each other, so the shares do not add up to one.")
    for name, size in saved.most_common():
        table.add(name, None if name in POLICIES else fired[name], size, 100 * size / stock,
                  size / gain if gain > 0 else None)
    (plan.output / "rules.svg").write_text(bar_chart(
        "Code bytes that each rule saves, as a share of stock's",
        [(name, 100 * size / stock) for name, size in saved.most_common() if size]))
    return [table]
