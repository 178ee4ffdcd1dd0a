# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Runs GCC's gcc.c-torture/execute programs: what runs right with stock must with Refold.

Refold compiles each with -refold-verify and the machine verifier. A program that the checker
objects to is counted apart, and run all the same.
"""
from collections import Counter
from dataclasses import dataclass

from .. import cli
from ..execution import prepare
from ..process import ToolError, parallel
from ..table import Table
from ..targets import CONFIGURATIONS, TARGETS, Configuration
from . import sources, together
from .alone import Verdict
from .sources import Program

FINDINGS = (Verdict.FAILED, Verdict.CHECKER_OBJECTS)


@dataclass(frozen=True)
class Tally:
    configuration: Configuration
    verdicts: Counter[Verdict]
    checked: Counter[str]


def judge(workspace: cli.Workspace, configuration: Configuration, programs: list[Program],
          verbose: bool) -> Tally:
    """Prints what it finds at once, since the whole run is long."""
    modules = sources.modules(workspace, programs, configuration)
    found = together.judge(workspace, configuration.target, list(modules.values()))
    verdicts = Counter({Verdict.REJECTED: len(programs) - len(modules)})
    for program, module in modules.items():
        result = found.results[module]
        verdicts[result.verdict] += 1
        if result.verdict in FINDINGS or verbose and result.verdict == Verdict.STOCK_FAILS:
            print(f"{result.verdict.value.upper()}: {program.name} on {configuration.name}\n"
                  f"{result.reason}\n", flush=True)
    return Tally(configuration, verdicts, found.checked)


def report(tallies: list[Tally]) -> int:
    counts: dict[str, Counter[Verdict]] = {}
    for tally in tallies:
        counts.setdefault(tally.configuration.name, Counter()).update(tally.verdicts)
    checked = sum((tally.checked for tally in tallies), Counter[str]())
    table = Table("gcc.c-torture/execute", ["Configuration", *(each.value for each in Verdict)],
                  method=f"-refold-verify proved {checked['proved']:,} changes to functions and "
                         f"left {checked['undecided']:,} undecided.")
    for configuration, count in counts.items():
        table.add(configuration, *(count[verdict] for verdict in Verdict))
    print(table.markdown())
    # A missing library or emulator fails both sides alike, which must not look like success.
    if idle := [name for name, count in counts.items()
                if not any(count[verdict] for verdict in (Verdict.PASSED, *FINDINGS))]:
        raise ToolError(f"no program runs on {', '.join(idle)}, even with stock")
    return int(any(count[verdict] for count in counts.values() for verdict in FINDINGS))


def main() -> int:
    parser = cli.new_parser(__doc__)
    parser.add_argument("programs", nargs="*", metavar="PROGRAM",
                        help="names such as 20000112-1 or ieee/inf-1 (default: all)")
    parser.add_argument("--every", type=cli.positive, default=1, metavar="N",
                        help="run a fixed sample: every Nth pair of program and configuration")
    parser.add_argument("--batch", type=cli.positive, default=40, metavar="N",
                        help="programs in one module (default: %(default)s)")
    parser.add_argument("--verbose", action="store_true",
                        help="also show the programs that fail with stock too")
    cli.add_selection(parser, "--targets", [target.name for target in TARGETS])
    cli.add_selection(parser, "--configurations", CONFIGURATIONS)
    arguments = parser.parse_args()
    configurations = [CONFIGURATIONS[name] for name in arguments.configurations
                      if CONFIGURATIONS[name].target.name in arguments.targets]
    if not configurations:
        raise ToolError("none of --configurations is for one of --targets")

    with cli.open_workspace(arguments) as workspace:
        prepare(workspace, (each.target for each in configurations), "torture")
        known = sources.unpack(workspace.cache)
        if unknown := set(arguments.programs) - set(known):
            raise ToolError(f"no such program: {', '.join(sorted(unknown))}")
        programs = [known[name] for name in dict.fromkeys(arguments.programs or known)]
        batches = []
        for position, configuration in enumerate(configurations):
            first = -position * len(programs) % arguments.every
            # Programs with the same flags can share a process of Clang's.
            sample = sorted(programs[first::arguments.every], key=lambda program: program.flags)
            batches += [(configuration, sample[start:start + arguments.batch])
                        for start in range(0, len(sample), arguments.batch)]
        tallies = parallel("Batches of torture programs",
                           lambda batch: judge(workspace, *batch, arguments.verbose),
                           batches, workspace.jobs)
    return report(tallies)
