# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Sizes of linked images for microcontrollers. An object's size would mislead: the linker drops
unused functions, and on RISC-V it shortens calls and branches."""
import re
from dataclasses import dataclass
from pathlib import Path

from ..cli import Workspace
from ..execution import prepare
from ..process import parallel, run
from ..table import Table, comparison, ratio
from ..targets import Configuration, Target
from ..toolchain import Backend
from .corpus import STB, Program
from .plan import Plan

LEVEL = "Oz"
SEPARATE_SECTIONS = ("-function-sections", "-data-sections")
MAPPED_CODE = re.compile(r"^ \.text\S*\s+0x\w+ +(0x\w+) (.*)$", re.MULTILINE)


@dataclass(frozen=True)
class Image:
    path: Path
    code_bytes: int
    """Of the program's own functions, with their literal pools."""
    flash_bytes: int


def mapped_code_bytes(link_map: str, object_file: Path) -> int:
    kept = link_map.partition("Linker script and memory map")[2]
    return sum(int(size, 16) for size, file in MAPPED_CODE.findall(kept)
               if file == str(object_file))


def libraries(workspace: Workspace, program: Program, configuration: Configuration) -> list[Path]:
    """Debian has no libstb for these cores, so stock compiles the part that is used."""
    if "-lstb" not in program.link_flags:
        return []
    source = Path(STB, "stb_image_write.h")
    module = workspace.llvm.bitcode(
        workspace.cache, source, [*configuration.clang_flags, "-DSTB_IMAGE_WRITE_IMPLEMENTATION"])
    llc = workspace.stock.for_target(configuration.target).with_options(*SEPARATE_SECTIONS)
    return [llc.object(module)]


def build(workspace: Workspace, backend: Backend, program: Program, target: Target) -> Image:
    configuration = Configuration(target, LEVEL)
    module = program.bitcode(workspace, configuration)
    code = backend.for_target(target).with_options(*SEPARATE_SECTIONS).object(module)
    image = workspace.scratch / f"{program.name}-{target.name}-{backend.name}.elf"
    link_map, flash = image.with_suffix(".map"), image.with_suffix(".bin")
    run(target.link_command(["--gc-sections", f"-Map={link_map}", code,
                             *libraries(workspace, program, configuration)], image))
    run([workspace.llvm.tool("llvm-objcopy"), "-O", "binary", image, flash])
    return Image(image, mapped_code_bytes(link_map.read_text(), code), flash.stat().st_size)


def tables(plan: Plan) -> list[Table]:
    workspace, targets = plan.workspace, plan.microcontrollers
    programs = [program for program in plan.programs if program.file.endswith(".c")]
    if not programs:
        return [Table("Firmware", ["Configuration"], method="It takes C programs; none is chosen.")]
    prepare(workspace, targets)
    cells = [(target, program) for target in targets for program in programs]
    images = dict(zip(cells, parallel(
        "Firmware images",
        lambda cell: [build(workspace, side, cell[1], cell[0]) for side in workspace.sides],
        cells, workspace.jobs)))

    def sizes(title: str, field: str, method: str) -> list[Table]:
        pairs = {cell: [getattr(image, field) for image in both] for cell, both in images.items()}
        names = {target: Configuration(target, LEVEL).name for target in targets}
        by_program = Table(f"{title}, by program", ["Refold / stock", *names.values()])
        for program in programs:
            row = (pairs[target, program] for target in targets)
            by_program.add(program.name, *(ratio(refold, stock) for stock, refold in row))
        totals = [(name, sum(pairs[target, program][0] for program in programs),
                   sum(pairs[target, program][1] for program in programs))
                  for target, name in names.items()]
        return [comparison(title, "Configuration", totals, method), by_program]

    return [*sizes("Firmware code bytes", "code_bytes",
                   "The C programs' own functions, in images linked with --gc-sections."),
            *sizes("Firmware flash bytes", "flash_bytes",
                   "The same images whole: code, constants, initial data, picolibc and libgcc.")]
