# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Compiles the duktape JavaScript engine with stock LLVM and with Refold, and runs a script."""
import platform
from pathlib import Path

from . import cli
from .bench import images
from .bench.corpus import CONFIGURATIONS, PROGRAMS
from .execution import prepare
from .measure import time_compilation
from .objects import code_bytes
from .process import ToolError, parallel, run
from .table import Table, ratio
from .targets import MICROCONTROLLERS, BareMetal, Configuration
from .toolchain import Backend

DUKTAPE = PROGRAMS["duktape"]

Side = tuple[str, dict[str, float]]
"""What the script printed, and figures by their names."""


def on_this_machine(workspace: cli.Workspace) -> tuple[Configuration, list[Side]]:
    if f"{platform.machine()}-O2" not in CONFIGURATIONS:
        raise ToolError(f"the demonstration does not run on {platform.machine()} machines")
    native = CONFIGURATIONS[f"{platform.machine()}-O2"]
    print("Compiling duktape to bitcode", flush=True)
    module = DUKTAPE.bitcode(workspace, native)

    def try_out(backend: Backend) -> Side:
        cost = time_compilation(backend, module)
        engine = DUKTAPE.link(backend, native.target, module,
                              Path(workspace.scratch, backend.name + "-duktape"))
        return (run([engine, "1", *DUKTAPE.inputs]).stdout.strip(),
                {"Code bytes": code_bytes(workspace.llvm, backend.object(module)),
                 "Pass time (s)": cost.pass_seconds})

    return native, parallel("Generating code with stock and with Refold", try_out,
                            workspace.sides, workspace.jobs)


def on_board(workspace: cli.Workspace, target: BareMetal) -> tuple[Configuration, list[Side]]:
    prepare(workspace, [target])
    configuration = Configuration(target, images.LEVEL)
    print("Compiling duktape to bitcode", flush=True)
    DUKTAPE.bitcode(workspace, configuration)

    def try_out(backend: Backend) -> Side:
        image = images.build(workspace, backend, DUKTAPE, target)
        return (images.output(backend, DUKTAPE, target, image).strip(),
                {"Code bytes": image.code_bytes, "Flash bytes": image.flash_bytes})

    return configuration, parallel("Building and running an image with stock and with Refold",
                                   try_out, workspace.sides, workspace.jobs)


def main() -> int:
    parser = cli.new_parser(__doc__)
    parser.add_argument("--target", choices=MICROCONTROLLERS,
                        help="build firmware for this core at -Oz, and run it on a board that "
                             "QEMU models (default: a program for this machine at -O2)")
    arguments = parser.parse_args()

    with cli.open_workspace(arguments) as workspace:
        configuration, sides = (on_board(workspace, MICROCONTROLLERS[arguments.target])
                                if arguments.target else on_this_machine(workspace))
    results, (stock, refold) = zip(*sides)
    agree = results[0] == results[1]
    table = Table(f"duktape, {configuration.name}, {workspace.llvm.version}",
                  ["", "Stock", "Refold", "Refold / stock"])
    table.add("Script's result", *results, "same" if agree else "DIFFERENT")
    for name in stock:
        table.add(name, stock[name], refold[name], ratio(refold[name], stock[name]))
    if arguments.target:
        table.method = ("Code bytes are the program's own functions in the linked image. "
                        "Flash bytes are the\nwhole image, with constants, picolibc and libgcc.")
    print("\n" + table.markdown())
    return 0 if agree else 1


if __name__ == "__main__":
    cli.launch(main)
