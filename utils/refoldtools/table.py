# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Tables of results, printed as Markdown that also reads well in a terminal."""
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from statistics import geometric_mean

Cell = str | int | float | None


def ratio(refold: float, stock: float) -> float | None:
    return refold / stock if stock else None


def mean_ratio(ratios: Iterable[float | None]) -> float | None:
    known = [value for value in ratios if value]
    return geometric_mean(known) if known else None


def show(cell: Cell) -> str:
    if cell is None:
        return "-"
    if isinstance(cell, float):
        return f"{cell:.4f}"
    return f"{cell:,}" if isinstance(cell, int) else cell.replace("|", "\\|")


@dataclass
class Table:
    title: str
    columns: list[str]
    rows: list[list[Cell]] = field(default_factory=list)
    method: str = ""

    def add(self, *cells: Cell) -> None:
        self.rows.append(list(cells))

    def markdown(self) -> str:
        text = [self.columns, *([show(cell) for cell in row] for row in self.rows)]
        widths = [max(3, *map(len, column)) for column in zip(*text)]
        numeric = [any(isinstance(row[index], int | float) for row in self.rows)
                   for index in range(len(widths))]
        lines = [[cell.rjust(width) if right else cell.ljust(width)
                  for cell, width, right in zip(row, widths, numeric)] for row in text]
        lines.insert(1, ["-" * (width - 1) + (":" if right else "-")
                         for width, right in zip(widths, numeric)])
        grid = "\n".join(f"| {' | '.join(line)} |" for line in lines)
        return "\n\n".join(filter(None, [f"## {self.title}", grid, self.method])) + "\n"


def comparison(title: str, subject: str, pairs: Iterable[tuple[str, float, float]],
               method: str = "") -> Table:
    """One row for each (name, stock's figure, Refold's figure), and the mean of their ratios."""
    figures = list(pairs)
    table = Table(title, [subject, "Stock", "Refold", "Ratio"], method=method)
    for name, stock, refold in figures:
        table.add(name, stock, refold, ratio(refold, stock))
    if len(figures) > 1:
        table.add("geometric mean", "", "",
                  mean_ratio(ratio(refold, stock) for _, stock, refold in figures))
    return table


def ratio_grid(title: str, subject: str, columns: Mapping[str, Mapping[str, float | None]],
               method: str) -> Table:
    """Ratios by column and row, and each column's mean."""
    table = Table(title, [subject, *columns], method=method)
    for name in next(iter(columns.values())):
        table.add(name, *(column[name] for column in columns.values()))
    table.add("geometric mean", *(mean_ratio(column.values()) for column in columns.values()))
    return table
