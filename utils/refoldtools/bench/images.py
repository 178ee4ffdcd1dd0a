# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Building a program's image for a microcontroller, and running it."""
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from ..cli import Workspace
from ..process import ToolError, attempt, run
from ..targets import BareMetal, Configuration
from ..toolchain import Backend
from .corpus import Program

LEVEL = "Oz"
GCC_LEVEL = "-Os"
SEPARATE_SECTIONS = ("-function-sections", "-data-sections")
MAPPED_CODE = re.compile(r"^ (\.text\S*)\s+0x\w+ +(0x\w+) (.*)$", re.MULTILINE)
BOARD_SECONDS = 300


@dataclass(frozen=True)
class Image:
    path: Path
    functions: dict[str, int]
    """The bytes of the program's own functions, with their literal pools."""
    flash_bytes: int

    @property
    def code_bytes(self) -> int:
        return sum(self.functions.values())


def mapped_functions(link_map: str, objects: list[Path]) -> dict[str, int]:
    """The code sections of `objects` that the linker kept. Those of one name are summed."""
    files = set(map(str, objects))
    sizes: Counter[str] = Counter()
    for section, size, file in MAPPED_CODE.findall(
            link_map.partition("Linker script and memory map")[2]):
        if file in files and int(size, 16):
            sizes[section.removeprefix(".text.")] += int(size, 16)
    return sizes


def link(workspace: Workspace, compiler: str, program: Program, target: BareMetal,
         objects: list[Path]) -> Image:
    image = workspace.scratch / f"{program.name}-{target.name}-{compiler}.elf"
    link_map, flash = image.with_suffix(".map"), image.with_suffix(".bin")
    libraries = program.cross_libraries(workspace, Configuration(target, LEVEL), *SEPARATE_SECTIONS)
    run(target.link_command(["--gc-sections", f"-Map={link_map}", *objects, *libraries], image))
    # llvm-objcopy rejects the empty .rela.dyn that this linker can leave on RISC-V.
    run([f"{target.prefix}-objcopy", "-O", "binary", image, flash])
    return Image(image, mapped_functions(link_map.read_text(), objects), flash.stat().st_size)


def build(workspace: Workspace, backend: Backend, program: Program, target: BareMetal) -> Image:
    module = program.bitcode(workspace, Configuration(target, LEVEL))
    code = backend.for_target(target).with_options(*SEPARATE_SECTIONS).object(module)
    return link(workspace, backend.name, program, target, [code])


def gcc_version(target: BareMetal) -> str:
    return run([f"{target.prefix}-gcc", "-dumpfullversion"]).stdout.strip()


def build_with_gcc(workspace: Workspace, program: Program, target: BareMetal) -> Image:
    cache = workspace.cache
    command = [f"{target.prefix}-gcc", *target.clang_options.split(), GCC_LEVEL, "-w", "-c",
               "-ffunction-sections", "-fdata-sections", "-isystem",
               str(target.picolibc / "include"), *program.preprocessor_flags(cache)]
    key = [gcc_version(target), *command, program.headers(cache)]

    def compiled(source: Path) -> Path:
        return cache.file([*key, source], ".o",
                          lambda output: run([*command, source, "-o", output]))

    return link(workspace, "GCC", program, target, list(map(compiled, program.sources(cache))))


def output(backend: Backend, program: Program, target: BareMetal, image: Image) -> str:
    """What one round of the workload prints on the target's board."""
    def execute() -> str:
        # Inputs go by their names alone, since semihosting splits the command line at spaces.
        ran = attempt(target.run_command(image.path, *program.arguments(1)), timeout=BOARD_SECONDS,
                      cwd=(program.inputs or [image.path])[0].parent)
        if not ran.ok:
            raise ToolError(f"{backend.name}'s image of {program.name} fails on {target.name}:\n"
                            f"{ran.describe()}\n{ran.stdout}")
        return ran.stdout

    return backend.cache.text(["output", target.emulator, image.path, *program.inputs], execute)
