# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""An earlier JSON report, and what has changed since."""
import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from ..process import ToolError
from ..table import Table, ratio
from .results import FORMAT_VERSION, Report, shorten

SETTINGS = {"llvm": "LLVM", "refold": "Refold", "options": "options", "target": "target"}


@dataclass(frozen=True)
class Figures:
    stock_bytes: int
    refold_bytes: int
    by_file: Counter[str]
    by_function: Counter[str]
    """Empty in a report of format 1."""
    record: Mapping[str, object]

    @property
    def measured(self) -> object:
        return self.record.get("measured", "objects")


def figures(record: object) -> Figures:
    by_file: Counter[str] = Counter()
    by_function: Counter[str] = Counter()
    match record:
        case {"format_version": version} if version not in (1, FORMAT_VERSION):
            raise ValueError(f"it has format {version!r}, and this command reads 1 to "
                             f"{FORMAT_VERSION}")
        case {"stock_bytes": int(stock), "refold_bytes": int(refold), "files": list(files)}:
            pass
        case _:
            raise ValueError('it needs the numbers "stock_bytes" and "refold_bytes", and "files"')
    for number, entry in enumerate(files, 1):
        match entry:
            case {"file": str(file), "refold_bytes": int(size)}:
                by_file[file] += size
            case _:
                raise ValueError(f'file {number} needs "file" and the number "refold_bytes"')
        sizes = entry.get("refold_sizes", {})
        if not isinstance(sizes, dict) or not all(isinstance(each, int) for each in sizes.values()):
            raise ValueError(f'file {number} has "refold_sizes" that are not numbers by name')
        by_function.update(sizes)
    return Figures(stock, refold, by_file, by_function, cast(dict[str, object], record))


def read(path: Path, measured: str) -> Figures:
    try:
        earlier = figures(json.loads(path.read_bytes()))
    except ValueError as error:
        raise ToolError(f"{path} is not a report of refold-compare: {error}") from None
    if earlier.measured != measured:
        raise ToolError(f"{path} measured '{earlier.measured}', and this run would measure "
                        f"'{measured}'; their bytes cannot be compared")
    return earlier


def differences(before: Figures, now: Figures) -> list[str]:
    """Other causes of a change in size than the source."""
    def shown(value: object) -> str:
        return str(" ".join(map(str, value)) if isinstance(value, list) else value or "") or "none"

    notes = [f"The baseline's {name}: {shown(before.record[key])}. Now: {shown(now.record[key])}."
             for key, name in SETTINGS.items()
             if key in before.record and before.record[key] != now.record[key]]
    if before.record.get("failed"):
        notes.append("Some of the baseline's files failed to compile, and are not in its totals.")
    return notes


def movers(subject: str, before: Counter[str], now: Counter[str], top: int) -> Table:
    table = Table(f"{subject}s that changed most since the baseline",
                  ["Change", "Baseline", "Now", subject])
    changed = [name for name in {*before, *now} if before[name] != now[name]]
    for name in sorted(changed, key=lambda name: (-abs(now[name] - before[name]), name))[:top]:
        table.add(now[name] - before[name], before[name], now[name],
                  shorten(name, keep_end=subject == "File"))
    return table


def tables(before: Figures, report: Report, top: int) -> list[Table]:
    now = figures(report.record())
    totals = Table("Against the baseline", ["Code bytes", "Baseline", "Now", "Change", "Ratio"],
                   method="\n".join(differences(before, now)))
    for side, old, new in (("Stock", before.stock_bytes, now.stock_bytes),
                           ("Refold", before.refold_bytes, now.refold_bytes)):
        totals.add(side, old, new, new - old, ratio(new, old))
    details = []
    if now.measured == "objects":
        details.append(movers("File", before.by_file, now.by_file, top))
    if before.by_function:
        details.append(movers("Function", before.by_function, now.by_function, top))
    return [totals, *(table for table in details if table.rows)]
