# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Programs linked for Linux and ready to run."""
import json
import platform
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

from ..cli import Workspace
from ..process import Command, ToolError, run
from ..targets import X86_64, Configuration, Target
from ..toolchain import Backend
from . import counters
from .corpus import Program
from .counters import Counts

NATIVE = Configuration(X86_64, "O2")


@dataclass(frozen=True)
class Workload:
    """A program linked by one side. Names and paths are the same length on both."""

    program: Program
    target: Target
    backend: Backend
    directory: Path

    def command(self, runs: int = 1) -> Command:
        return ["./program", *self.program.arguments(runs * self.program.rounds)]

    def count(self, workspace: Workspace) -> Counts:
        def counted() -> Counts:
            if self.target == X86_64:
                return counters.by_callgrind(self.command(), self.directory)
            return counters.by_qemu_aarch64(workspace.cache, self.command(), self.directory)

        key = [Path(counters.__file__), counters.COUNTER_SOURCE, self.directory / "program",
               *self.command(), *self.program.inputs]
        return Counts(**json.loads(
            self.backend.cache.text(key, lambda: json.dumps(asdict(counted())))))


def link(workspace: Workspace, backend: Backend, program: Program, configuration: Configuration,
         module: Path, *driver_flags: str) -> Workload:
    """For x86-64 as users link, and for other targets statically and without `driver_flags`."""
    if platform.machine() != X86_64.name:
        raise ToolError("the workloads need an x86-64 machine")
    directory = Path(tempfile.mkdtemp(dir=workspace.scratch))
    for path in program.inputs:
        (directory / path.name).symlink_to(path)
    target, output = configuration.target, directory / "program"
    if target == X86_64:
        program.link(backend, target, module, output, *driver_flags)
    else:
        libraries = program.cross_libraries(workspace, configuration) or program.link_flags
        run(target.link_command([backend.object(module), *libraries], output))
    return Workload(program, target, backend, directory)


def count_both(workspace: Workspace, program: Program, configuration: Configuration,
               module: Path) -> tuple[Counts, Counts]:
    """What stock's and Refold's build execute. They must print the same."""
    stock, refold = (link(workspace, side, program, configuration, module).count(workspace)
                     for side in workspace.sides)
    program.require_same_output(configuration.target, stock.output, refold.output)
    return stock, refold
