# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Fits a command that was written for another compiler to Clang, and finds its target."""
import re
import shutil
from dataclasses import replace

from ..process import attempt
from ..toolchain import Llvm
from . import gcc
from .units import Unit

REFUSED = re.compile(r"error: (?:unknown argument:?|unsupported option|.* does not support) "
                     r"'(-[^']*)'")
# Without one of these, the figures would be for another machine.
ESSENTIAL = re.compile(r"-m(cpu|arch|abi|float-abi)=.*")
CC1_TRIPLE = re.compile(r'"-triple" "([^"]*)"')
IR_TRIPLE = re.compile(r'^target triple = "([^"]+)"', re.MULTILINE)


def ir_target(llvm: Llvm, unit: Unit) -> str:
    *flags, file = unit.arguments
    if given := re.findall(r"-mtriple[= ](\S+)", " ".join(flags)):
        return str(given[-1])
    text = attempt([llvm.tool("opt"), "-S", "--disable-verify", file]).stdout
    if named := IR_TRIPLE.search(text):
        return named[1]
    return attempt([llvm.tool("clang"), "-print-effective-triple"]).stdout.strip()


def with_gcc_defaults(unit: Unit) -> Unit:
    if not shutil.which(unit.cross_gcc):
        return replace(unit, cross_gcc="", notes=(
            f"{unit.cross_gcc} is not installed, so Clang looks for headers by itself",))
    implied = gcc.implied_flags(unit.cross_gcc, gcc.multilib_flags(unit.arguments), unit.is_cxx,
                                unit.directory)
    return unit.with_flags(implied)


def adapt(llvm: Llvm, unit: Unit) -> Unit:
    if unit.is_ir:
        return replace(unit, target=ir_target(llvm, unit))
    if not unit.directory.is_dir():
        return unit
    if unit.cross_gcc:
        unit = with_gcc_defaults(unit)
    if unit.is_foreign:
        # Clang makes errors of what GCC only warns of, such as a call without a declaration.
        unit = unit.with_flags(["-Wno-everything"])
    while True:
        plan = attempt([llvm.tool("clang"), "-###", "-c", *unit.arguments],
                       cwd=unit.directory).stderr
        refused = [flag for flag in REFUSED.findall(plan)
                   if unit.is_foreign and flag in unit.arguments and not ESSENTIAL.fullmatch(flag)]
        if not refused:
            triple = CC1_TRIPLE.search(plan)
            return replace(unit, target=triple[1] if triple else "")
        unit = replace(unit, arguments=[each for each in unit.arguments if each not in refused],
                       dropped=(*unit.dropped, *refused))
