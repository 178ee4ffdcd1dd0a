# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Runs trials in parallel, keeps those that fail, and counts the results."""
import shutil
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock

from ..cli import Workspace
from ..table import Table
from .trial import Failure, Fault, Job, Trial, Unusable

PASSED, UNUSABLE = "Passed", "Unusable with stock"
FAULTS = [fault.value for fault in Fault]


@dataclass(frozen=True)
class Generator:
    jobs: Sequence[Job]
    batch: int = 1
    always_valid: bool = False
    """Stock should take every input, so it is worth saying why it did not."""

    def job(self, seeds: range) -> Job:
        return self.jobs[seeds.start // self.batch % len(self.jobs)]


def plan_trials(generators: Mapping[str, Generator], seed: int, count: int | None,
                seconds: int) -> Iterator[tuple[str, range]]:
    """Takes the generators in turn, until each has made `count` inputs or the time is up."""
    deadline = time.monotonic() + seconds
    made = dict.fromkeys(generators, 0)
    while due := [name for name in generators
                  if (made[name] < count if count else time.monotonic() < deadline)]:
        for name in due:
            start = seed + made[name]
            made[name] += generators[name].batch
            yield name, range(start, seed + made[name])


@dataclass
class Campaign:
    workspace: Workspace
    keep: Path
    generators: Mapping[str, Generator]
    trials: Iterator[tuple[str, range]]
    counts: Counter[tuple[str, str, str]] = field(default_factory=Counter)
    """By generator, target and result."""
    lock: Lock = field(default_factory=Lock)
    shown: float = field(default_factory=time.monotonic)

    def next_trial(self) -> tuple[str, range] | None:
        with self.lock:
            return next(self.trials, None)

    def record(self, name: str, target: str, results: Mapping[str, int]) -> None:
        with self.lock:
            self.counts.update({(name, target, result): n for result, n in results.items()})
            if time.monotonic() - self.shown > 15:
                self.shown = time.monotonic()
                print(f"{self.counts.total():,} inputs so far", flush=True)

    def try_once(self, name: str, seeds: range) -> None:
        generator = self.generators[name]
        job = generator.job(seeds)
        with self.workspace.directory() as directory:
            trial = Trial(self.workspace, directory)
            unusable = trial.set_aside
            try:
                trial.run(lambda _: job.fuzz(trial, seeds))
                results = {PASSED: len(seeds) - len(unusable), UNUSABLE: len(unusable)}
            except Unusable as error:
                results, unusable = {UNUSABLE: len(seeds)}, [error]
            except Failure as failure:
                results = {failure.fault.value: 1}
                report = f"{failure.fault.value} on {job.target}\n{failure}\n"
                (directory / "failure.txt").write_text(report)
                kept = shutil.copytree(directory, self.keep / f"{name}-{seeds.start}",
                                       dirs_exist_ok=True)
                print(f"FAILED: kept in {kept}\n{report}", flush=True)
        if unusable and generator.always_valid:
            print(f"UNUSABLE: stock fails in {name}-{seeds.start} on {job.target}\n"
                  f"{str(unusable[0])[:1000]}\n", flush=True)
        self.record(name, job.target, results)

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

    def total(self, results: Sequence[str], generator: str | None = None) -> int:
        return sum(count for (name, _, result), count in self.counts.items()
                   if result in results and generator in (None, name))

    def tables(self) -> list[Table]:
        by_target = Table("By target", ["Generator", "Target", PASSED, *FAULTS, UNUSABLE])
        for name, target in sorted({key[:2] for key in self.counts}):
            by_target.add(name, target,
                          *(self.counts[name, target, result] for result in by_target.columns[2:]))
        whole = Table("Fuzzing", ["Generator", PASSED, "Failed", UNUSABLE])
        for name in self.generators:
            whole.add(name, *(self.total(each, name) for each in ([PASSED], FAULTS, [UNUSABLE])))
        return [by_target, whole]
