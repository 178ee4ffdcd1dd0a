# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Runs GCC's gcc.c-torture/execute programs: what runs right with stock must with Refold.

Refold compiles each with -refold-verify and the machine verifier.
"""
import re
from collections import Counter
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

from . import cli
from .cache import Cache
from .execution import compile_checked, execute, prepare, verdicts
from .process import ToolError, parallel, run
from .table import Table
from .targets import CONFIGURATIONS, Configuration, Target

ARCHIVE = Path("/usr/src/gcc-12/gcc-12.2.0-dfsg.tar.xz")
CLANG_FLAGS = ("-std=gnu17", "-Wno-everything")
# Of the options that a program asks GCC for, those that change what it means.
REQUESTED_FLAG = re.compile(r"-fgnu89-inline|-fwrapv|-fno-strict-\w+|-fno-inline|-std=\w+"
                            r"|-finstrument-functions|-ffast-math")


class Verdict(Enum):
    PASSED = "Passed"
    FAILED = "Failed"
    STOCK_FAILS = "Fail with stock too"
    REJECTED = "Clang rejects"


@dataclass(frozen=True)
class Result:
    verdict: Verdict
    reason: str = ""
    checked: Counter[str] = field(default_factory=Counter)


def unpack(cache: Cache) -> dict[str, Path]:
    """The programs by name."""
    def extract(directory: Path) -> None:
        directory.mkdir()
        run(["tar", "--extract", "--file", ARCHIVE, "--directory", directory,
             "--strip-components=5", "--wildcards", "*/gcc.c-torture/execute/*"])

    if not ARCHIVE.exists():
        raise ToolError(f"{ARCHIVE} does not exist; run 'utils/setup test'")
    directory = cache.file([ARCHIVE], ".torture", extract)
    return {str(source.relative_to(directory).with_suffix("")): source
            for source in sorted([*directory.glob("*.c"), *directory.glob("ieee/*.c")])}


def bitcode(workspace: cli.Workspace, source: Path, configuration: Configuration) -> Path:
    directives = re.findall(r"dg-(?:additional-)?options.*", source.read_text("latin-1"))
    requested = REQUESTED_FLAG.findall(" ".join(directives))
    return workspace.llvm.bitcode(workspace.cache, source,
                                  [*configuration.clang_flags, *CLANG_FLAGS, *requested])


def require_success(workspace: cli.Workspace, target: Target, object_file: Path) -> None:
    """Only successes are remembered, since a failure may be a timeout on a busy machine."""
    def confirm(record: Path) -> None:
        outcome = execute(workspace, target, [object_file])
        if not outcome.ok:
            raise ToolError(outcome.describe())
        record.touch()
    workspace.cache.file([target.name, object_file], ".passed", confirm)


def compile_with_refold(workspace: cli.Workspace, target: Target,
                        module: Path) -> tuple[Path, Counter[str]]:
    """The object and the checker's verdicts. Programs with the same bitcode share them."""
    def make(output: Path) -> None:
        outcome = compile_checked(workspace, [*target.object_flags, module, "-o", output],
                                  workspace.scratch)
        if not outcome.ok:
            raise ToolError(outcome.describe())
        (workspace.scratch / f"{output.name}.log").write_text(outcome.stderr)
    compiled = workspace.refold.cache.file([target.name, module], ".o", make)
    return compiled, verdicts((workspace.scratch / f"{compiled.name}.log").read_text())


def judge(workspace: cli.Workspace, source: Path, configuration: Configuration) -> Result:
    try:
        module = bitcode(workspace, source, configuration)
    except ToolError:
        return Result(Verdict.REJECTED)
    try:
        compiled, checked = compile_with_refold(workspace, configuration.target, module)
        require_success(workspace, configuration.target, compiled)
        return Result(Verdict.PASSED, checked=checked)
    except ToolError as error:
        reason = f"bitcode: {module}\n{error}"
    try:
        require_success(workspace, configuration.target,
                        workspace.stock.for_target(configuration.target).object(module))
        return Result(Verdict.FAILED, reason)
    except ToolError:
        return Result(Verdict.STOCK_FAILS)


def report(cases: list[tuple[str, str]], results: list[Result]) -> int:
    counts: dict[str, Counter[Verdict]] = {}
    for (name, configuration), result in zip(cases, results):
        counts.setdefault(configuration, Counter())[result.verdict] += 1
        if result.verdict == Verdict.FAILED:
            print(f"FAILED: {name} on {configuration}\n{result.reason}\n")
    checked = sum((result.checked for result in results), Counter[str]())
    table = Table("gcc.c-torture/execute", ["Configuration", *(each.value for each in Verdict)],
                  method=f"-refold-verify proved {checked['proved']:,} changes to functions and "
                         f"left {checked['undecided']:,} undecided.")
    for configuration, count in counts.items():
        table.add(configuration, *(count[verdict] for verdict in Verdict))
    print(table.markdown())
    # A missing cross compiler or emulator fails both sides alike, which must not look like success.
    if idle := [name for name, count in counts.items()
                if not count[Verdict.PASSED] and not count[Verdict.FAILED]]:
        raise ToolError(f"no program runs on {', '.join(idle)}, even with stock; "
                        "'utils/setup test' installs the cross compilers")
    return int(any(count[Verdict.FAILED] for count in counts.values()))


def main() -> int:
    parser = cli.new_parser(__doc__)
    parser.add_argument("programs", nargs="*", metavar="PROGRAM",
                        help="names such as 20000112-1 or ieee/inf-1 (default: all)")
    parser.add_argument("--every", type=cli.positive, default=1, metavar="N",
                        help="run a fixed sample: every Nth pair of program and configuration")
    cli.add_selection(parser, "--configurations", CONFIGURATIONS)
    arguments = parser.parse_args()

    with cli.open_workspace(arguments) as workspace:
        prepare(workspace, (CONFIGURATIONS[name].target for name in arguments.configurations),
                "torture")
        sources = unpack(workspace.cache)
        if unknown := set(arguments.programs) - set(sources):
            raise ToolError(f"no such program: {', '.join(sorted(unknown))}")
        cases = [(name, configuration) for configuration in arguments.configurations
                 for name in arguments.programs or sources][::arguments.every]
        results = parallel("Torture programs",
                           lambda case: judge(workspace, sources[case[0]], CONFIGURATIONS[case[1]]),
                           cases, workspace.jobs)
    return report(cases, results)
