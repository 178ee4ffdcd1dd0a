# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The report as one HTML page that needs no other file."""
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from html import escape
from itertools import zip_longest
from pathlib import Path
from string import Template

from .results import Change, FileResult, Report

CONTEXT_LINES = 4
# One block more or less renumbers the labels and shifts the offsets that follow it.
POSITION = re.compile(r"<L\d+>|0x[0-9a-f]+ <.*>")


def diff_rows(change: Change) -> Iterator[str]:
    left, right = change.stock.lines, change.refold.lines
    before, after = ([POSITION.sub("", line) for line in side] for side in (left, right))
    groups = list(SequenceMatcher(None, before, after).get_grouped_opcodes(CONTEXT_LINES))
    if not groups:
        yield '<tr class="gap"><td colspan="2">Only branch targets differ.</td></tr>'
    for group in groups:
        _, left_start, _, right_start, _ = group[0]
        yield f'<tr class="gap"><td>line {left_start + 1}</td><td>line {right_start + 1}</td></tr>'
        for kind, left_start, left_end, right_start, right_end in group:
            marks = ("span", "span") if kind == "equal" else ("del", "ins")
            for pair in zip_longest(left[left_start:left_end], right[right_start:right_end]):
                cells = (f"<{mark}>{escape(line)}</{mark}>" if line else ""
                         for mark, line in zip(marks, pair))
                yield "<tr><td>" + "</td><td>".join(cells) + "</td></tr>"


def function_html(change: Change) -> str:
    verdict = "smaller" if change.growth < 0 else "larger" if change.growth else "equal"
    return (f'<details class="{verdict}"><summary><b>{change.growth:+,}</b>'
            f'<span class="sizes">{change.stock.size:,} → {change.refold.size:,}</span>'
            f'<span class="where"><code>{escape(change.name)}</code> '
            f'<small>{escape(change.file)}</small></span></summary>'
            f'<table class="diff"><tr><th>Stock</th><th>Refold</th></tr>\n' +
            "\n".join(diff_rows(change)) + "</table></details>")


def file_html(result: FileResult) -> str:
    return (f"<tr><td>{escape(result.file)}</td><td>{result.stock_bytes:,}</td>"
            f"<td>{result.refold_bytes:,}</td>"
            f"<td>{result.refold_bytes - result.stock_bytes:+,}</td></tr>")


def render(report: Report, diffs: int) -> str:
    largest = sorted(report.changes, key=lambda change: -abs(change.growth))[:diffs]
    growth = report.refold_bytes - report.stock_bytes
    failures = "".join(f"<h3>{escape(each.file)}</h3><pre>{escape(each.error)}</pre>"
                       for each in report.failed)
    return Template(Path(__file__).with_name("page.html").read_text("utf-8")).substitute(
        llvm=escape(report.llvm),
        stock=f"{report.stock_bytes:,}", refold=f"{report.refold_bytes:,}",
        change=f"{growth:+,} ({growth / (report.stock_bytes or 1):+.2%})", summary=report.summary(),
        failures=f'<section id="failures"><h2>Failed to compile</h2>{failures}</section>'
                 if failures else "",
        scope=f"The {len(largest):,} whose size changed most, of {len(report.changes):,}."
              if len(largest) < len(report.changes) else "",
        functions="\n".join(map(function_html, sorted(largest, key=lambda each: each.growth))),
        files="\n".join(map(file_html, sorted(
            report.compiled, key=lambda each: each.refold_bytes - each.stock_bytes))))
