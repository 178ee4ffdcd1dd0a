# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Feeds Refold random inputs, with -refold-verify and the machine verifier on.

  virtual   x86-64 machine functions before allocation, in every liveness mode
  physical  x86-64 machine functions after allocation
  ir        IR functions that throw and catch, on x86-64, AArch64 and ppc64le
  csmith    C programs, on the same three targets
  stress    llvm-stress modules, on every target

All but the last are also executed, and must behave as they do with stock.
"""
import shutil
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from threading import Lock

from .. import cli
from ..process import ToolError
from ..table import Table
from . import functions, programs
from .trial import Failure, Trial, Unusable


@dataclass(frozen=True)
class Generator:
    fuzz: Callable[[Trial, range], None]
    batched: bool


GENERATORS = {
    "virtual": Generator(partial(functions.fuzz, functions.VIRTUAL_MODES), batched=True),
    "physical": Generator(partial(functions.fuzz, functions.PHYSICAL_MODES), batched=True),
    "ir": Generator(partial(functions.fuzz, functions.IR_MODES), batched=True),
    "csmith": Generator(programs.csmith, batched=False),
    "stress": Generator(programs.stress, batched=False),
}
RESULTS = ("Passed", "Failed", "Unusable with stock")


@dataclass
class Campaign:
    workspace: cli.Workspace
    keep: Path
    trials: Iterator[tuple[str, range]]
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)
    lock: Lock = field(default_factory=Lock)
    shown: float = field(default_factory=time.monotonic)

    def next_trial(self) -> tuple[str, range] | None:
        with self.lock:
            return next(self.trials, None)

    def record(self, name: str, result: str, inputs: int) -> None:
        with self.lock:
            self.counts[name, result] += inputs
            if time.monotonic() - self.shown > 15:
                self.shown = time.monotonic()
                print(f"{self.counts.total():,} inputs so far", flush=True)

    def try_once(self, name: str, seeds: range) -> None:
        with self.workspace.directory() as directory:
            try:
                GENERATORS[name].fuzz(Trial(self.workspace, directory), seeds)
                self.record(name, "Passed", len(seeds))
            except Unusable:
                self.record(name, "Unusable with stock", len(seeds))
            except Failure as failure:
                (directory / "failure.txt").write_text(f"{failure}\n")
                kept = shutil.copytree(directory, self.keep / f"{name}-{seeds.start}",
                                       dirs_exist_ok=True)
                print(f"FAILED: kept in {kept}\n{failure}\n", flush=True)
                self.record(name, "Failed", 1)

    def work(self) -> None:
        while trial := self.next_trial():
            self.try_once(*trial)

    def run(self) -> None:
        with ThreadPoolExecutor(self.workspace.jobs) as pool:
            try:
                for worker in [pool.submit(self.work) for _ in range(self.workspace.jobs)]:
                    worker.result()
            finally:
                self.trials = iter(())


def plan_trials(sizes: dict[str, int], seed: int, count: int | None,
                seconds: int) -> Iterator[tuple[str, range]]:
    """Takes the generators in turn, until each has made `count` inputs or the time is up."""
    deadline = time.monotonic() + seconds
    made = dict.fromkeys(sizes, 0)
    while due := [name for name in sizes
                  if (made[name] < count if count else time.monotonic() < deadline)]:
        for name in due:
            yield name, range(seed + made[name], seed + made[name] + sizes[name])
            made[name] += sizes[name]


def main() -> int:
    parser = cli.new_parser(__doc__)
    cli.add_selection(parser, "--generators", GENERATORS)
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
    arguments = parser.parse_args()

    sizes = {name: arguments.batch if GENERATORS[name].batched else 1
             for name in arguments.generators}
    with cli.open_workspace(arguments) as workspace:
        campaign = Campaign(workspace, arguments.keep,
                            plan_trials(sizes, arguments.seed, arguments.count, arguments.seconds))
        campaign.run()
    counts = campaign.counts
    table = Table("Fuzzing", ["Generator", *RESULTS])
    for name in sizes:
        table.add(name, *(counts[name, result] for result in RESULTS))
    print(table.markdown())
    if not any(counts[name, "Passed"] or counts[name, "Failed"] for name in sizes):
        raise ToolError("stock could use none of the inputs, so nothing was tested")
    return int(any(counts[name, "Failed"] for name in sizes))
