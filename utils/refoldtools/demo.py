# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Compiles the duktape JavaScript engine with stock LLVM and with Refold, and runs a script."""
import platform
from pathlib import Path

from . import cli
from .bench.corpus import CONFIGURATIONS, PROGRAMS
from .measure import time_compilation
from .objects import code_bytes
from .process import ToolError, parallel, run
from .table import Table, ratio
from .toolchain import Backend


def main() -> int:
    arguments = cli.new_parser(__doc__).parse_args()
    duktape = PROGRAMS["duktape"]
    if f"{platform.machine()}-O2" not in CONFIGURATIONS:
        raise ToolError(f"the demonstration does not run on {platform.machine()} machines")
    native = CONFIGURATIONS[f"{platform.machine()}-O2"]

    with cli.open_workspace(arguments) as workspace:
        print("Compiling duktape to bitcode", flush=True)
        module = duktape.bitcode(workspace, native)

        def try_out(backend: Backend) -> tuple[str, int, float]:
            cost = time_compilation(backend, module)
            engine = duktape.link(backend, native.target, module,
                                  Path(workspace.scratch, backend.name + "-duktape"))
            return (run([engine, "1", *duktape.inputs]).stdout.strip(),
                    code_bytes(workspace.llvm, backend.object(module)), cost.pass_seconds)

        results, sizes, seconds = zip(*parallel("Generating code with stock and with Refold",
                                                try_out, workspace.sides, workspace.jobs))
    agree = results[0] == results[1]
    table = Table(f"duktape, {native.name}, {workspace.llvm.version}",
                  ["", "Stock", "Refold", "Refold / stock"])
    table.add("Script's result", *results, "same" if agree else "DIFFERENT")
    table.add("Code bytes", *sizes, ratio(sizes[1], sizes[0]))
    table.add("Pass time (s)", *seconds, ratio(seconds[1], seconds[0]))
    print("\n" + table.markdown())
    return 0 if agree else 1


if __name__ == "__main__":
    cli.launch(main)
