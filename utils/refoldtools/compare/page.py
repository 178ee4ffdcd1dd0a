# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The report as one HTML page that needs no other file."""
import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from html import escape
from itertools import zip_longest
from pathlib import Path
from string import Template

from ..table import Table, show
from .gate import Verdict
from .pairing import SHIFTING
from .results import Change, FileResult, Report

CONTEXT_LINES = 4
# One block more or less renumbers the labels that follow it.
LABEL = re.compile(rf"<L\d+>|{SHIFTING.pattern}")
LABEL_OR_ADDRESS = re.compile(rf"{LABEL.pattern}|<[^<>]*\+0x[0-9a-f]+>|-?0x[0-9a-f]{{3,}}")


def diff_rows(change: Change, linked: bool) -> Iterator[str]:
    left, right = change.stock.lines, change.refold.lines
    position = LABEL_OR_ADDRESS if linked else LABEL
    before, after = ([position.sub("", line) for line in side] for side in (left, right))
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


def function_html(change: Change, linked: bool) -> str:
    verdict = "smaller" if change.growth < 0 else "larger" if change.growth else "equal"
    return (f'<details class="{verdict}"><summary><b>{change.growth:+,}</b>'
            f'<span class="sizes">{change.stock.size:,} → {change.refold.size:,}</span>'
            f'<span class="where"><code>{escape(change.name)}</code> '
            f'<small>{"" if linked else escape(change.file)}</small></span></summary>'
            f'<table class="diff"><tr><th>Stock</th><th>Refold</th></tr>\n' +
            "\n".join(diff_rows(change, linked)) + "</table></details>")


def file_html(result: FileResult) -> str:
    return (f"<tr><td>{escape(result.file)}</td><td>{result.stock_bytes:,}</td>"
            f"<td>{result.refold_bytes:,}</td>"
            f"<td>{result.refold_bytes - result.stock_bytes:+,}</td></tr>")


def table_html(table: Table) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(
            f'<{tag} class="{"text" if isinstance(like, str) else "number"}">{escape(cell)}</{tag}>'
            for cell, like in zip(cells, table.rows[0])) + "</tr>"

    rows = (row("td", [cell if isinstance(cell, str) else show(cell) for cell in cells])
            for cells in table.rows)
    return (f'<h2>{escape(table.title)}</h2><table class="figures">{row("th", table.columns)}'
            f'{"".join(rows)}</table><p class="note">{escape(table.method)}</p>')


def setting_text(report: Report) -> str:
    setting = report.setting
    parts = [report.target, setting.llvm,
             " ".join(["Refold", setting.refold, *setting.options]) if setting.refold else "",
             f"without {' '.join(setting.dropped_flags)}" if setting.dropped_flags else ""]
    return " · ".join(filter(None, parts))


def render(report: Report, diffs: int, since_baseline: Sequence[Table],
           verdicts: Sequence[Verdict]) -> str:
    largest = sorted(report.changes, key=lambda change: -abs(change.growth))[:diffs]
    growth = report.refold_bytes - report.stock_bytes
    failures = "".join(f"<h3>{escape(each.file)}</h3><pre>{escape(each.error)}</pre>"
                       for each in report.failed)
    return Template(Path(__file__).with_name("page.html").read_text("utf-8")).substitute(
        setting=escape(setting_text(report)),
        image="<div><dt>Whole image</dt><dd>{:,} → {:,}</dd></div>".format(*report.image_bytes)
              if report.image_bytes else "",
        verdicts="".join(f'<p class="{"passed" if each.passed else "failed"}">{escape(str(each))}'
                         "</p>" for each in verdicts),
        baseline="".join(map(table_html, since_baseline)),
        stock=f"{report.stock_bytes:,}", refold=f"{report.refold_bytes:,}",
        change=f"{growth:+,} ({growth / (report.stock_bytes or 1):+.2%})", summary=report.summary(),
        failures=f'<section id="failures"><h2>Failed to compile</h2>{failures}</section>'
                 if failures else "",
        scope=f"The {len(largest):,} whose size changed most, of {len(report.changes):,}."
              if len(largest) < len(report.changes) else "",
        functions="\n".join(function_html(change, linked=bool(report.image_bytes))
                            for change in sorted(largest, key=lambda each: each.growth)),
        files="\n".join(map(file_html, sorted(
            report.compiled, key=lambda each: each.refold_bytes - each.stock_bytes))))
