# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""What one run of the benchmark measures."""
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from ..cli import Workspace
from ..measure import Cost
from ..process import parallel
from ..targets import BareMetal, Configuration
from ..toolchain import Backend
from .corpus import Program

Figure = TypeVar("Figure")
Figures = dict[Configuration, dict[Program, list[Figure]]]


@dataclass(frozen=True)
class Plan:
    workspace: Workspace
    configurations: list[Configuration]
    programs: list[Program]
    repeats: int
    compiles: int
    output: Path
    microcontrollers: list[BareMetal]

    def measure(self, label: str, probe: Callable[[Backend, Path], Figure],
                backends: Sequence[Backend], clang_flags: Sequence[str] = ()) -> Figures[Figure]:
        """Probes each program's bitcode in each configuration, once with each back end.

        The back ends follow each other directly, so they meet the same load on the machine.
        """
        def work(cell: tuple[Configuration, Program]) -> list[Figure]:
            module = cell[1].bitcode(self.workspace, cell[0], *clang_flags)
            return [probe(backend, module) for backend in backends]

        cells = [(configuration, program) for program in self.programs
                 for configuration in self.configurations]
        figures: Figures[Figure] = {configuration: {} for configuration in self.configurations}
        for (configuration, program), row in zip(cells, parallel(label, work, cells,
                                                                 self.workspace.jobs)):
            figures[configuration][program] = row
        return figures

    def time(self, label: str, probe: Callable[[Backend, Path], Cost],
             backends: Sequence[Backend]) -> Figures[Cost]:
        """Lets the back ends take turns, and keeps each one's fastest compilation."""
        figures = self.measure(label, probe, [*backends] * self.compiles)
        for programs in figures.values():
            for program, costs in programs.items():
                programs[program] = [
                    min(costs[side::len(backends)], key=lambda cost: cost.cpu_seconds)
                    for side in range(len(backends))]
        return figures


def totals(figures: Figures[int]) -> list[tuple[str, int, int]]:
    """Stock's and Refold's sum over the programs, for each configuration."""
    return [(configuration.name, sum(stock for stock, _ in programs.values()),
             sum(refold for _, refold in programs.values()))
            for configuration, programs in figures.items()]
