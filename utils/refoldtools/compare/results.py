# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Compiles a unit on both sides and finds the functions that differ."""
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..cli import Workspace
from ..objects import Function, code_bytes, functions
from ..process import ToolError, run
from ..table import Table, ratio
from .units import Unit


@dataclass(frozen=True)
class Change:
    file: str
    symbol: str
    name: str
    stock: Function
    refold: Function

    @property
    def growth(self) -> int:
        return self.refold.size - self.stock.size


@dataclass(frozen=True)
class FileResult:
    file: str
    stock_bytes: int = 0
    refold_bytes: int = 0
    functions: int = 0
    changes: list[Change] = field(default_factory=list)
    error: str = ""


def compare_unit(workspace: Workspace, unit: Unit) -> FileResult:
    llvm = workspace.llvm
    with workspace.directory() as directory:
        objects = [directory / f"{side.name}.o" for side in workspace.sides]
        for side, output in zip(workspace.sides, objects):
            outcome = unit.compile(side, output)
            if not outcome.ok:
                reason = outcome.stderr.strip()[:4000] or f"the compiler {outcome.ending}"
                return FileResult(unit.name, error=f"with {side.name}: {reason}")
        try:
            stock_bytes, refold_bytes = (code_bytes(llvm, each) for each in objects)
            stock, refold = (functions(llvm, each) for each in objects)
        except ToolError as error:
            return FileResult(unit.name, error=f"to give a readable object file: {error}")
    symbols = [symbol for symbol in stock | refold if stock.get(symbol) != refold.get(symbol)]
    names = run([llvm.tool("llvm-cxxfilt")], stdin="\n".join(symbols).encode()).stdout.splitlines()
    changes = [Change(unit.name, symbol, name, stock.get(symbol, Function(0)),
                      refold.get(symbol, Function(0))) for symbol, name in zip(symbols, names)]
    return FileResult(unit.name, stock_bytes, refold_bytes, len(stock | refold), changes)


class Report:
    def __init__(self, llvm: str, results: Sequence[FileResult]) -> None:
        self.llvm = llvm
        self.compiled = [each for each in results if not each.error]
        self.failed = [each for each in results if each.error]
        self.changes = sorted((change for each in results for change in each.changes),
                              key=lambda change: (change.growth, change.file, change.symbol))
        self.wins = [change for change in self.changes if change.growth < 0]
        self.losses = [change for change in reversed(self.changes) if change.growth > 0]
        self.stock_bytes = sum(each.stock_bytes for each in results)
        self.refold_bytes = sum(each.refold_bytes for each in results)
        self.functions = sum(each.functions for each in results)

    def summary(self) -> str:
        return (f"Files: {len(self.compiled):,} compared, {len(self.failed):,} failed. "
                f"Functions: {self.functions:,}, of which {len(self.wins):,} smaller, "
                f"{len(self.losses):,} larger and "
                f"{len(self.changes) - len(self.wins) - len(self.losses):,} changed at equal size.")

    def tables(self, top: int) -> list[Table]:
        totals = Table("Totals", ["", "Stock", "Refold", "Change", "Ratio"], method=self.summary())
        totals.add("Code bytes", self.stock_bytes, self.refold_bytes,
                   self.refold_bytes - self.stock_bytes, ratio(self.refold_bytes, self.stock_bytes))
        tables = [totals]
        for title, changes in (("Won most", self.wins), ("Lost most", self.losses)):
            table = Table(title, ["Change", "Stock", "Refold", "File", "Function"])
            for change in changes[:top]:
                name = change.name if len(change.name) <= 80 else change.name[:77] + "..."
                table.add(change.growth, change.stock.size, change.refold.size, change.file, name)
            tables += [table] if changes else []
        return tables

    def record(self) -> dict[str, object]:
        return {
            "llvm": self.llvm, "stock_bytes": self.stock_bytes, "refold_bytes": self.refold_bytes,
            "files": [{"file": each.file, "stock_bytes": each.stock_bytes,
                       "refold_bytes": each.refold_bytes, "functions": each.functions}
                      for each in self.compiled],
            "failed": [{"file": each.file, "error": each.error} for each in self.failed],
            "changed_functions": [{"file": each.file, "symbol": each.symbol, "name": each.name,
                                   "stock_bytes": each.stock.size, "refold_bytes": each.refold.size}
                                  for each in self.changes]}
