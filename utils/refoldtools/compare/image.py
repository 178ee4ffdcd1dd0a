# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Linked images: making one for each side, or reading what two given ones say of themselves."""
import re
from collections.abc import Sequence
from pathlib import Path

from ..cli import Workspace
from ..process import Command, ToolError, attempt, parallel, run
from ..toolchain import Backend, Llvm
from . import gcc
from .units import Unit, environment

# The options of a compilation that its link needs too.
FOR_THE_LINK = re.compile(r"--(target|sysroot|gcc-toolchain)=.*|-m(?!llvm).*|-O.*|-f(no-)?lto.*"
                          r"|-fsanitize=.*|-stdlib=.*|-pthread")
STAMP = re.compile(rb"Refold (\d[\d.]*) for LLVM [^ \0\n]+([^\0\n]*)")


def link_command(side: Backend, units: Sequence[Unit], operands: Sequence[str]) -> Command:
    """A GCC cross compiler alone knows its start files and libraries."""
    first = next((unit for unit in units if not unit.is_ir), units[0])
    is_cxx = any(unit.is_cxx for unit in units)
    words = [*operands, *(word for unit in units for word in unit.arguments)]
    uses_lto = any(word.startswith("-flto") for word in words)
    load = [f"--load-pass-plugin={side.plugin}"] if side.plugin else []
    if first.cross_gcc:
        driver = next(unit.cross_gcc for unit in units if unit.is_cxx == is_cxx) or first.cross_gcc
        command = [driver, *gcc.multilib_flags(first.arguments), *operands, "-fno-lto"]
        if uses_lto:
            return [side.llvm.tool("ld.lld"), *load, *gcc.for_lld(command)]
        return command
    lto = ["-fuse-ld=lld", *(word for flag in load for word in ("-Xlinker", flag))]
    return [side.llvm.tool("clang"), *["--driver-mode=g++"] * is_cxx, "-Qunused-arguments",
            *([] if first.is_ir else filter(FOR_THE_LINK.fullmatch, first.arguments)), *operands,
            *(lto if uses_lto else [])]


def link(workspace: Workspace, side: Backend, units: Sequence[Unit], flags: Sequence[str]) -> Path:
    objects = [workspace.scratch / f"{side.name}-{number}.o" for number in range(len(units))]

    def compile_one(job: tuple[Unit, Path]) -> None:
        unit, output = job
        if not (outcome := unit.compile(side, output, allow_lto=True)).ok:
            raise ToolError(f"{unit.name} failed with {side.name}, so no image can be linked:\n"
                            f"{outcome.stderr.strip()[:4000] or outcome.ending}")

    parallel(f"Compiling with {side.name}", compile_one, zip(units, objects), workspace.jobs)
    image = workspace.scratch / f"{side.name}.elf"
    outcome = attempt(link_command(side, units, [*map(str, objects), *flags, "-o", str(image)]),
                      env=environment(side))
    if not outcome.ok:
        raise ToolError(f"the link failed with {side.name}; check --link, and choose one program's "
                        f"files with --only:\n{outcome.stderr.strip()[:4000] or outcome.ending}")
    return image


def loaded_bytes(llvm: Llvm, image: Path) -> int:
    """Code, constants and initial data: what goes into flash."""
    text, data, *_ = run([llvm.tool("llvm-size"), image]).stdout.splitlines()[1].split()
    return int(text) + int(data)


def file_format(llvm: Llvm, image: Path) -> str:
    outcome = attempt([llvm.tool("llvm-objdump"), "--file-headers", image])
    formats = re.findall(r"\tfile format (.*)", outcome.stdout)
    if len(formats) != 1:
        raise ToolError(f"{image} is not one image or object file\n{outcome.stderr}".strip())
    return str(formats[0])


def stamp(image: Path) -> tuple[str, list[str]]:
    """Refold's version and options, if -refold-stamp recorded them."""
    found = STAMP.findall(image.read_bytes())
    options = {word for _, text in found for word in text.decode(errors="replace").split()}
    return found[0][0].decode() if found else "", sorted(options)
