# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Feeds Refold random inputs, with -refold-verify and the machine verifier on.

  virtual   x86-64 machine functions before allocation, in every liveness mode
  physical  x86-64 machine functions after allocation
  ir        IR functions that throw and catch, on every executed target
  arms      C functions whose arms differ in one promise, on the same targets
  csmith    C programs, on the same targets
  stress    llvm-stress modules, also on targets that are not executed

All but the last are also executed, and must behave as they do with stock.
"""
import argparse
import os
from pathlib import Path

from .. import cli
from ..execution import prepare
from ..process import ToolError
from ..targets import CONFIGURATIONS, TARGETS, Configuration
from . import functions, programs
from .arms import check as arms
from .campaign import FAULTS, PASSED, Campaign, Generator, plan_trials

GENERATORS = ("virtual", "physical", "ir", "arms", "csmith", "stress")


def parse_arguments() -> argparse.Namespace:
    parser = cli.new_parser(__doc__)
    cli.add_selection(parser, "--generators", GENERATORS)
    cli.add_selection(parser, "--targets", [target.name for target in TARGETS])
    cli.add_selection(parser, "--configurations", CONFIGURATIONS)
    cli.add_selection(parser, "--stress-targets", programs.STRESS_TARGETS)
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--seconds", type=cli.positive, default=60, metavar="N",
                        help="how long to run (default: %(default)s)")
    length.add_argument("--count", type=cli.positive, metavar="N",
                        help="inputs from each generator, rounded up to whole batches")
    parser.add_argument("--seed", type=cli.positive, default=1, metavar="N",
                        help="of the first input; later ones count up (default: %(default)s)")
    parser.add_argument("--batch", type=cli.positive, default=200, metavar="N",
                        help="functions in one module (default: %(default)s)")
    parser.add_argument("--keep", type=Path, default=cli.CHECKOUT / "build/fuzz", metavar="DIR",
                        help="receives what fails (default: build/fuzz)")
    return parser.parse_args()


def select_configurations(arguments: argparse.Namespace) -> list[Configuration]:
    """In an order that visits every target, at mixed levels, before it visits one again."""
    named = [CONFIGURATIONS[name] for name in arguments.configurations]
    by_target = [[each for each in named if each.target.name == name] for name in arguments.targets]
    return [levels[(index + turn) % len(levels)] for turn in range(max(map(len, by_target)))
            for index, levels in enumerate(by_target) if turn < len(levels)]


def select_generators(arguments: argparse.Namespace) -> dict[str, Generator]:
    configurations = select_configurations(arguments)
    batched = {"virtual": functions.jobs(functions.VIRTUAL_MODES, configurations),
               "physical": functions.jobs(functions.PHYSICAL_MODES, configurations),
               "ir": functions.ir_jobs(configurations), "arms": arms.jobs(configurations)}
    known = {name: Generator(jobs, arguments.batch, always_valid=True)
             for name, jobs in batched.items()}
    known["csmith"] = Generator(programs.csmith_jobs(configurations))
    known["stress"] = Generator(programs.stress_jobs(arguments.stress_targets))
    selected = {name: known[name] for name in arguments.generators if known[name].jobs}
    if not selected:
        raise ToolError("none of these generators runs on any of these targets and configurations")
    return selected


def main() -> int:
    arguments = parse_arguments()
    generators = select_generators(arguments)
    executed = {job.target for name, each in generators.items() if name != "stress"
                for job in each.jobs}
    # Shrinking a crash would spend most of its time on naming the frames.
    os.environ["LLVM_DISABLE_SYMBOLIZATION"] = "1"
    with cli.open_workspace(arguments) as workspace:
        prepare(workspace, [target for target in TARGETS if target.name in executed], "fuzz")
        campaign = Campaign(workspace, arguments.keep, generators, plan_trials(
            generators, arguments.seed, arguments.count, arguments.seconds))
        try:
            campaign.run()
        finally:
            print("\n".join(table.markdown() for table in campaign.tables()))
    if not campaign.total([PASSED, *FAULTS]):
        raise ToolError("stock could use none of the inputs, so nothing was tested")
    return int(campaign.total(FAULTS) > 0)
