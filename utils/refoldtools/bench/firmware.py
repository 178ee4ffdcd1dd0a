# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The section on linked images for microcontrollers. An object's size would mislead: the linker
drops unused functions, and on RISC-V it shortens calls and branches."""
from collections.abc import Callable
from typing import NamedTuple

from ..cli import Workspace
from ..execution import prepare
from ..process import parallel
from ..table import Table, mean_ratio, ratio
from ..targets import BareMetal, Configuration
from . import images
from .corpus import Program
from .images import Image
from .plan import Plan
from .size import growing_functions


class Builds(NamedTuple):
    stock: Image
    refold: Image
    gcc: Image


def build_and_run(workspace: Workspace, program: Program, target: BareMetal) -> Builds:
    stock, refold = (images.build(workspace, side, program, target) for side in workspace.sides)
    program.require_same_output(target, images.output(workspace.stock, program, target, stock),
                                images.output(workspace.refold, program, target, refold))
    return Builds(stock, refold, images.build_with_gcc(workspace, program, target))


def size_table(title: str, builds: dict[str, dict[str, Builds]], size: Callable[[Image], int],
               method: str) -> Table:
    table = Table(title, ["Configuration", "Program", "Stock", "Refold", f"GCC {images.GCC_LEVEL}",
                          "Refold / stock", "GCC / stock"], method=method)
    for configuration, programs in builds.items():
        ratios = []
        for program, each in programs.items():
            stock, refold, gcc = map(size, each)
            ratios.append((ratio(refold, stock), ratio(gcc, stock)))
            table.add(configuration, program, stock, refold, gcc, *ratios[-1])
        table.add(configuration, "geometric mean", "", "", "", *map(mean_ratio, zip(*ratios)))
    return table


def tables(plan: Plan) -> list[Table]:
    workspace, targets = plan.workspace, plan.microcontrollers
    programs = [program for program in plan.programs if program.is_firmware]
    if not programs:
        return [Table("Firmware", ["Configuration"],
                      method="None of the chosen programs runs on a microcontroller.")]
    prepare(workspace, targets)
    cells = [(program, target) for target in targets for program in programs]
    builds: dict[str, dict[str, Builds]] = {}
    for (program, target), each in zip(cells, parallel(
            "Firmware images", lambda cell: build_and_run(workspace, *cell), cells,
            workspace.jobs)):
        builds.setdefault(Configuration(target, images.LEVEL).name, {})[program.name] = each

    gcc = " and ".join(sorted(set(map(images.gcc_version, targets))))
    return [
        size_table("Firmware code bytes", builds, lambda image: image.code_bytes,
                   "The programs' own functions with their literal pools, in images linked with "
                   "`--gc-sections`. Stock's and Refold's images ran under QEMU and printed the "
                   f"same. GCC {gcc} compiles the same files one by one, whereas llc gets them as "
                   "one module and so can outline across them."),
        size_table("Firmware flash bytes", builds, lambda image: image.flash_bytes,
                   "The same images whole: code, constants, initial data, picolibc and libgcc."),
        growing_functions(
            "Firmware functions that grow",
            {configuration: [(name, each.stock.functions, each.refold.functions)
                             for name, each in by_name.items()]
             for configuration, by_name in builds.items()},
            "By the sizes of the functions' sections in the linker's map.")]
