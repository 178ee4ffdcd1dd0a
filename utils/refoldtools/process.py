# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Running programs, one at a time or in parallel."""
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

Command = Sequence[str | Path]
Item = TypeVar("Item")
Result = TypeVar("Result")


class ToolError(Exception):
    """A failure whose message is fit to show to the user."""


@dataclass(frozen=True)
class Outcome:
    command: str
    status: int | None
    """The exit status, negative for a signal, or None if time ran out."""
    stdout: str
    stderr: str

    @property
    def ok(self) -> bool:
        return self.status == 0

    @property
    def ending(self) -> str:
        if self.status is None:
            return "timed out"
        return f"died of signal {-self.status}" if self.status < 0 else f"exited with {self.status}"

    def describe(self) -> str:
        return f"{self.command}\n{self.ending}\n{self.stderr[:4000]}".rstrip()


def attempt(command: Command, *, stdin: bytes = b"", cwd: Path | None = None,
            env: Mapping[str, str] | None = None, timeout: float | None = None) -> Outcome:
    """Runs a command whose failure is an answer rather than an error."""
    words = [str(word) for word in command]
    try:
        done = subprocess.run(words, input=stdin, capture_output=True, cwd=cwd, env=env,
                              timeout=timeout)
    except subprocess.TimeoutExpired as expired:
        return Outcome(shlex.join(words), None, (expired.stdout or b"").decode(errors="replace"),
                       "")
    return Outcome(shlex.join(words), done.returncode, done.stdout.decode(errors="replace"),
                   done.stderr.decode(errors="replace"))


def run(command: Command, *, stdin: bytes = b"", cwd: Path | None = None,
        env: Mapping[str, str] | None = None) -> Outcome:
    """Runs a command that must succeed."""
    outcome = attempt(command, stdin=stdin, cwd=cwd, env=env)
    if not outcome.ok:
        raise ToolError(outcome.describe())
    return outcome


class Progress:
    """A bar on a terminal; elsewhere, a line every few seconds."""

    WIDTH = 30

    def __init__(self, label: str, total: int) -> None:
        self.label, self.total, self.done = label, total, 0
        self.started = self.shown = time.monotonic()

    def advance(self) -> None:
        self.done += 1
        now = time.monotonic()
        finished = self.done == self.total
        count = f"{self.done}/{self.total} ({now - self.started:.0f} s)"
        if sys.stderr.isatty():
            bar = "#" * (self.WIDTH * self.done // self.total)
            print(f"\r{self.label} [{bar:.<{self.WIDTH}}] {count}", end="\n" if finished else "",
                  file=sys.stderr, flush=True)
        elif finished or now - self.shown > 15:
            self.shown = now
            print(f"{self.label}: {count}", file=sys.stderr, flush=True)


def parallel(label: str, work: Callable[[Item], Result], items: Iterable[Item],
             jobs: int) -> list[Result]:
    """Maps `work` over `items` with progress shown. The first exception cancels the rest."""
    pool = ThreadPoolExecutor(jobs)
    try:
        futures = [pool.submit(work, item) for item in items]
        progress = Progress(label, len(futures))
        for future in as_completed(futures):
            future.result()
            progress.advance()
        return [future.result() for future in futures]
    finally:
        pool.shutdown(cancel_futures=True)
