# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""What a compilation costs in time and memory."""
import re
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from .process import Command, ToolError, run
from .toolchain import Backend

STOCK_PASSES = ("Two-Address instruction pass", "Control Flow Optimizer")
STOCK_PLACEMENT = "Branch Probability Basic Block Placement"

# The last two columns of -time-passes are user plus system time, and wall time.
TIMER_ROW = re.compile(r"([\d.]+) \( *[\d.]+%\) +[\d.]+ \( *[\d.]+%\) +([A-Za-z].*?)(?: #\d+)?$",
                       re.MULTILINE)


def is_compared(name: str) -> bool:
    """Whether this is a pass of Refold's, or one of stock's that Refold may replace."""
    return name.startswith("Refold") or name in (*STOCK_PASSES, STOCK_PLACEMENT)


def is_placement(name: str) -> bool:
    return is_compared(name) and name.lower().endswith(("placement", "layout"))


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    peak_kib: int
    seconds_by_pass: dict[str, float]
    log: str = ""

    @property
    def placement_seconds(self) -> float:
        return sum(seconds for name, seconds in self.seconds_by_pass.items() if is_placement(name))

    @property
    def seconds_with_placement(self) -> float:
        return sum(seconds for name, seconds in self.seconds_by_pass.items() if is_compared(name))

    @property
    def pass_seconds(self) -> float:
        """Time in stock's two passes, or in all that Refold runs instead, without placement."""
        return self.seconds_with_placement - self.placement_seconds


def parse_pass_times(report: str) -> dict[str, float]:
    """CPU seconds by pass, from the group of -time-passes that holds the passes."""
    group = report.partition("Pass execution timing report")[2].partition("  Total\n")[0]
    seconds: dict[str, float] = {}
    for time, name in TIMER_ROW.findall(group):
        seconds[name] = seconds.get(name, 0.0) + float(time)
    if not seconds:
        raise ToolError(f"llc printed no pass times:\n{report[:2000]}")
    return seconds


def time_llc(command: Command, by_pass: bool = True) -> Cost:
    # GNU time forks llc from a small process; a child of this one would inherit its peak memory.
    with tempfile.NamedTemporaryFile("r") as usage:
        log = run(["time", "-f", "%U %S %M", "-o", usage.name, *command,
                   *["-time-passes"] * by_pass]).stderr
        user, system, peak = usage.read().split()
    return Cost(float(user) + float(system), int(peak), parse_pass_times(log) if by_pass else {},
                log)


def time_compilation(backend: Backend, module: Path) -> Cost:
    """Compiles afresh, and leaves the object in the cache so that sizes need no second run."""
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "timed.o")
        cost = time_llc(backend.object_command(module, output))
        backend.cache.file(backend.key(module), ".o",
                           lambda path: path.write_bytes(output.read_bytes()))
    return cost


def total_cost(costs: list[Cost]) -> Cost:
    """Times add up; memory is the largest peak."""
    seconds: Counter[str] = Counter()
    for cost in costs:
        seconds.update(cost.seconds_by_pass)
    return Cost(sum(cost.cpu_seconds for cost in costs), max(cost.peak_kib for cost in costs),
                dict(seconds))
