# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Compiles your files with stock LLVM and with Refold, and shows what changed.

Nothing is written except the reports that you ask for.

  refold-compare build/compile_commands.json --html report.html
  refold-compare a.c b.cpp c.ll --clang-flags="-Oz -Iinclude" --json report.json
"""
import json
import shlex
import sys
from pathlib import Path

from .. import cli
from ..process import ToolError, parallel
from . import page
from .results import Report, compare_unit
from .units import read_units


def main() -> int:
    parser = cli.new_parser(__doc__, cached=False)
    parser.add_argument("inputs", nargs="+", type=Path, metavar="INPUT",
                        help="IR, C or C++ files, a compile_commands.json, or its directory")
    parser.add_argument("--clang-flags", type=shlex.split, default=[], metavar="TEXT",
                        help="for C and C++ files named directly; they follow -O2")
    parser.add_argument("--llc-flags", type=shlex.split, default=[], metavar="TEXT",
                        help="for IR files, as in --llc-flags=-mcpu=pwr9")
    parser.add_argument("--json", type=Path, metavar="FILE", help="write the figures")
    parser.add_argument("--html", type=Path, metavar="FILE",
                        help="write a page with side-by-side assembly")
    parser.add_argument("--top", type=cli.positive, default=10, metavar="N",
                        help="winners and losers to print (default: %(default)s)")
    parser.add_argument("--diffs", type=cli.positive, default=300, metavar="N",
                        help="most functions on the page (default: %(default)s)")
    arguments = parser.parse_args()

    units = [unit for path in arguments.inputs
             for unit in read_units(path, arguments.clang_flags, arguments.llc_flags)]
    for output in (path for path in (arguments.json, arguments.html) if path):
        if output.is_dir() or not output.parent.is_dir():
            raise ToolError(f"cannot write {output}: it must be a file in an existing directory")
        if output.exists() and any(map(output.samefile, arguments.inputs)):
            raise ToolError(f"{output} is an input, and would be overwritten")
    with cli.open_workspace(arguments) as workspace:
        report = Report(workspace.llvm.version,
                        parallel("Compiling", lambda unit: compare_unit(workspace, unit), units,
                                 workspace.jobs))

    for failure in report.failed:
        print(f"{failure.file} failed {failure.error}\n", file=sys.stderr)
    if not report.compiled:
        raise ToolError("no file could be compiled")
    print("\n".join(table.markdown() for table in report.tables(arguments.top)))
    if arguments.json:
        arguments.json.write_text(json.dumps(report.record(), indent=1) + "\n")
    if arguments.html:
        arguments.html.write_text(page.render(report, arguments.diffs), "utf-8", "replace")
    return int(bool(report.failed))
