# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Compiles your files with stock LLVM and with Refold, and shows what changed.

Nothing is written except the reports that you ask for.

  refold-compare build/compile_commands.json --html report.html
  refold-compare a.c b.cpp c.ll --clang-flags="-Oz -Iinclude" --json report.json
  refold-compare build --link="-T board.ld -Wl,--gc-sections" --max-ratio 0.99
  refold-compare --images stock.elf refold.elf --baseline last.json --max-growth 1%
"""
import argparse
import json
import os
import shlex
import sys
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from .. import cli
from ..process import ToolError, parallel, run
from ..toolchain import Llvm
from . import baseline, gate, image, page
from .adapt import adapt
from .results import Report, Setting, compare_files, compare_unit
from .units import Unit, read_units, without_outputs


def parse_arguments() -> argparse.Namespace:
    parser = cli.new_parser(__doc__, cached=False)
    parser.add_argument("inputs", nargs="*", type=Path, metavar="INPUT",
                        help="IR, C or C++ files, a compile_commands.json, or its directory")
    parser.add_argument("--only", action="append", metavar="PATTERN",
                        help="take only the files whose names match, as in '*/src/*'; repeatable")
    parser.add_argument("--clang-flags", type=shlex.split, default=[], metavar="TEXT",
                        help="for C and C++ files named directly; they follow -O2")
    parser.add_argument("--llc-flags", type=shlex.split, default=[], metavar="TEXT",
                        help="for IR files, as in --llc-flags=-mcpu=pwr9")
    parser.add_argument("--link", type=shlex.split, metavar="TEXT",
                        help="link the files with these flags, or none, and measure the image; "
                             "-flto then takes effect")
    parser.add_argument("--images", nargs=2, type=Path, default=[], metavar=("STOCK", "REFOLD"),
                        help="in place of INPUT, measure two images that you have built")
    parser.add_argument("--max-ratio", type=gate.parse_ratio, metavar="R",
                        help="fail if Refold's code bytes over stock's exceed R")
    parser.add_argument("--baseline", type=Path, metavar="FILE",
                        help="compare with a report that --json wrote earlier")
    parser.add_argument("--max-growth", type=gate.parse_growth, metavar="N[%]",
                        help="fail if Refold's code bytes exceed the baseline's by more")
    parser.add_argument("--json", type=Path, metavar="FILE", help="write the figures")
    parser.add_argument("--html", type=Path, metavar="FILE",
                        help="write a page with side-by-side assembly")
    parser.add_argument("--top", type=cli.positive, default=10, metavar="N",
                        help="winners and losers to print (default: %(default)s)")
    parser.add_argument("--diffs", type=cli.positive, default=300, metavar="N",
                        help="most functions on the page (default: %(default)s)")
    arguments = parser.parse_args()
    if bool(arguments.inputs) == bool(arguments.images):
        parser.error("give either INPUT or --images")
    if arguments.images and (arguments.link is not None or arguments.only or arguments.options
                             or arguments.clang_flags or arguments.llc_flags):
        parser.error("--images builds nothing, so it takes no option about building")
    if arguments.max_growth and not arguments.baseline:
        parser.error("--max-growth needs --baseline")
    return arguments


def check_outputs(arguments: argparse.Namespace) -> None:
    inputs = [path for path in (*arguments.inputs, *arguments.images, arguments.baseline)
              if path and path.exists()]
    for output in (path for path in (arguments.json, arguments.html) if path):
        if output.is_dir() or not output.parent.is_dir():
            raise ToolError(f"cannot write {output}: it must be a file in an existing directory")
        if output.exists() and any(map(output.samefile, inputs)):
            raise ToolError(f"{output} is an input, and would be overwritten")


def chosen_units(arguments: argparse.Namespace) -> list[Unit]:
    units = [unit for path in arguments.inputs
             for unit in read_units(path, arguments.clang_flags, arguments.llc_flags)]
    for pattern in arguments.only or ():
        if not any(fnmatchcase(unit.name, pattern) for unit in units):
            raise ToolError(f"--only '{pattern}' matches none of the {len(units)} files" +
                            "".join(f", such as {unit.name}" for unit in units[:1]))
    return [unit for unit in units
            if any(fnmatchcase(unit.name, pattern) for pattern in arguments.only or ["*"])]


def build_and_compare(arguments: argparse.Namespace) -> Report:
    units = chosen_units(arguments)
    if not units:
        raise ToolError("no file holds code")
    with cli.open_workspace(arguments) as workspace:
        llvm = workspace.llvm
        units = parallel("Reading commands", lambda unit: adapt(llvm, unit), units, workspace.jobs)
        dropped = sorted({flag for unit in units for flag in unit.dropped})
        notes = sorted({note for unit in units for note in unit.notes})
        for note in notes + [f"left out what Clang lacks: {' '.join(dropped)}"] * bool(dropped):
            print(f"note: {note}", file=sys.stderr)
        version = run(replace(workspace.refold, options=()).command("-refold-version")).stdout
        setting = Setting(llvm.version, version.split()[1],
                          [*os.environ.get("REFOLD_OPTIONS", "").split(), *arguments.options],
                          dropped)
        if arguments.link is None:
            return Report(setting, parallel("Compiling", lambda unit: compare_unit(workspace, unit),
                                            units, workspace.jobs))
        flags = without_outputs(arguments.link, Path.cwd())
        stock, refold = (image.link(workspace, side, units, flags) for side in workspace.sides)
        return Report(setting, [compare_files(llvm, "the image", units[0].target, stock, refold,
                                              linked=True)],
                      (image.loaded_bytes(llvm, stock), image.loaded_bytes(llvm, refold)))


def compare_images(llvm: Llvm, stock: Path, refold: Path) -> Report:
    formats = [image.file_format(llvm, each) for each in (stock, refold)]
    if formats[0] != formats[1]:
        raise ToolError(f"{stock} is {formats[0]}, but {refold} is {formats[1]}")
    version, options = image.stamp(refold)
    if not version and image.stamp(stock)[0]:
        raise ToolError(f"only {stock} has Refold's stamp; stock's image comes first")
    return Report(Setting(llvm.version, version, options, []),
                  [compare_files(llvm, str(refold), formats[1], stock, refold, linked=True)],
                  (image.loaded_bytes(llvm, stock), image.loaded_bytes(llvm, refold)))


def main() -> int:
    arguments = parse_arguments()
    check_outputs(arguments)
    measured = "image" if arguments.images or arguments.link is not None else "objects"
    earlier = baseline.read(arguments.baseline, measured) if arguments.baseline else None
    report = (compare_images(Llvm(arguments.llvm_bin.resolve()), *arguments.images)
              if arguments.images else build_and_compare(arguments))

    for failure in report.failed:
        print(f"{failure.file} failed {failure.error}\n", file=sys.stderr)
    if not report.compiled:
        raise ToolError("no file could be compiled")
    since = baseline.tables(earlier, report, arguments.top) if earlier else []
    verdicts = [gate.check_ratio(report, arguments.max_ratio)] if arguments.max_ratio else []
    if earlier and arguments.max_growth:
        verdicts.append(gate.check_growth(report, earlier, arguments.max_growth))

    print("\n".join(table.markdown() for table in report.tables(arguments.top) + since))
    for verdict in verdicts:
        print(verdict)
    if arguments.json:
        arguments.json.write_text(json.dumps(report.record(), indent=1) + "\n")
    if arguments.html:
        arguments.html.write_text(page.render(report, arguments.diffs, since, verdicts),
                                  "utf-8", "replace")
    return int(bool(report.failed) or not all(verdict.passed for verdict in verdicts))
