# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Compiles a unit on both sides and finds the functions that differ."""
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..cli import Workspace
from ..objects import code_bytes
from ..process import ToolError, run
from ..table import Table, ratio
from ..toolchain import Llvm
from .listing import Function, functions
from .pairing import OUTLINED, content, pair_outlined
from .units import Unit

FORMAT_VERSION = 2
"""Of the JSON report. Format 1 did not name itself, and its keys keep their meaning."""
NAME_WIDTH = 60


def shorten(name: str, keep_end: bool = False) -> str:
    if len(name) <= NAME_WIDTH:
        return name
    return "..." + name[3 - NAME_WIDTH:] if keep_end else name[:NAME_WIDTH - 3] + "..."


@dataclass(frozen=True)
class Setting:
    llvm: str
    refold: str
    """Empty for an image without a stamp."""
    options: list[str]
    dropped_flags: list[str]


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
    target: str = ""
    stock_bytes: int = 0
    refold_bytes: int = 0
    functions: int = 0
    changes: list[Change] = field(default_factory=list)
    refold_sizes: dict[str, int] = field(default_factory=dict)
    error: str = ""


def compare_files(llvm: Llvm, name: str, target: str, stock_file: Path, refold_file: Path,
                  linked: bool = False) -> FileResult:
    stock = functions(llvm, stock_file)
    refold = pair_outlined(stock, functions(llvm, refold_file), linked)
    keys = list(stock | refold)
    names = run([llvm.tool("llvm-cxxfilt")], stdin="\n".join(keys).encode()).stdout.splitlines()
    changes = []
    sizes: Counter[str] = Counter()
    for key, shown in zip(keys, names):
        before, after = (side.get(key, Function("")) for side in (stock, refold))
        if content(before, linked) != content(after, linked):
            changes.append(Change(name, after.symbol or before.symbol, shown, before, after))
        if key in refold:
            sizes["(outlined functions)" if OUTLINED.match(key) else shown] += after.size
    return FileResult(name, target, code_bytes(llvm, stock_file), code_bytes(llvm, refold_file),
                      len(keys), changes, dict(sizes))


def compare_unit(workspace: Workspace, unit: Unit) -> FileResult:
    with workspace.directory() as directory:
        stock, refold = (directory / f"{side.name}.o" for side in workspace.sides)
        for side, output in zip(workspace.sides, (stock, refold)):
            outcome = unit.compile(side, output)
            if not outcome.ok:
                reason = outcome.stderr.strip()[:4000] or f"the compiler {outcome.ending}"
                return FileResult(unit.name, error=f"with {side.name}: {reason}")
        try:
            return compare_files(workspace.llvm, unit.name, unit.target, stock, refold)
        except ToolError as error:
            return FileResult(unit.name, error=f"to give a readable object file: {error}")


class Report:
    def __init__(self, setting: Setting, results: Sequence[FileResult],
                 image_bytes: tuple[int, int] | None = None) -> None:
        self.setting = setting
        self.image_bytes = image_bytes
        self.compiled = [each for each in results if not each.error]
        self.failed = [each for each in results if each.error]
        self.changes = sorted((change for each in results for change in each.changes),
                              key=lambda change: (change.growth, change.file, change.symbol))
        self.wins = [change for change in self.changes if change.growth < 0]
        self.losses = [change for change in reversed(self.changes) if change.growth > 0]
        self.stock_bytes = sum(each.stock_bytes for each in results)
        self.refold_bytes = sum(each.refold_bytes for each in results)
        self.functions = sum(each.functions for each in results)
        self.target = ", ".join(sorted({each.target for each in self.compiled}))

    def summary(self) -> str:
        files = f"Files: {len(self.compiled):,} compared, {len(self.failed):,} failed."
        return (f"{'One linked image.' if self.image_bytes else files} "
                f"Functions: {self.functions:,}, of which {len(self.wins):,} smaller, "
                f"{len(self.losses):,} larger and "
                f"{len(self.changes) - len(self.wins) - len(self.losses):,} changed at equal size.")

    def tables(self, top: int) -> list[Table]:
        totals = Table("Totals", ["", "Stock", "Refold", "Change", "Ratio"], method=self.summary())
        totals.add("Code bytes", self.stock_bytes, self.refold_bytes,
                   self.refold_bytes - self.stock_bytes, ratio(self.refold_bytes, self.stock_bytes))
        if self.image_bytes:
            stock, refold = self.image_bytes
            totals.add("Image bytes", stock, refold, refold - stock, ratio(refold, stock))
        tables = [totals]
        for title, changes in (("Won most", self.wins), ("Lost most", self.losses)):
            table = Table(title, ["Change", "Stock", "Refold", "File", "Function"])
            for change in changes[:top]:
                table.add(change.growth, change.stock.size, change.refold.size,
                          shorten(change.file, keep_end=True), shorten(change.name))
            tables += [table] if changes else []
        return tables

    def record(self) -> dict[str, object]:
        image = zip(("stock_image_bytes", "refold_image_bytes"), self.image_bytes or ())
        return {
            "format_version": FORMAT_VERSION, "refold": self.setting.refold or None,
            "llvm": self.setting.llvm, "options": self.setting.options, "target": self.target,
            "measured": "image" if self.image_bytes else "objects",
            "dropped_flags": self.setting.dropped_flags,
            "stock_bytes": self.stock_bytes, "refold_bytes": self.refold_bytes, **dict(image),
            "files": [{"file": each.file, "target": each.target, "stock_bytes": each.stock_bytes,
                       "refold_bytes": each.refold_bytes, "functions": each.functions,
                       "refold_sizes": each.refold_sizes}
                      for each in self.compiled],
            "failed": [{"file": each.file, "error": each.error} for each in self.failed],
            "changed_functions": [{"file": each.file, "symbol": each.symbol, "name": each.name,
                                   "stock_bytes": each.stock.size, "refold_bytes": each.refold.size}
                                  for each in self.changes]}
