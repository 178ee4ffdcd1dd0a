# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Turns what the user names into compilations that write nothing but one object file."""
import json
import os
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..process import Outcome, ToolError, attempt
from ..toolchain import Backend

IR_SUFFIXES = (".ll", ".bc")
SOURCE_SUFFIXES = (".c", ".i", ".C", ".cc", ".cpp", ".cxx", ".c++", ".ii")
CXX_SUFFIXES = SOURCE_SUFFIXES[2:]
HEADER_LANGUAGE = re.compile(r"(-x)?c(\+\+)?-header")
LAUNCHERS = ("ccache", "sccache", "distcc", "icecc")

# Options that would write into the user's build, give no object file, or load Refold already.
DROPPED_WITH_VALUE = re.compile(r"-o|--output|-M[FTQJ]|--?serialize-diagnostics|-dependency-file")
DROPPED = re.compile(r"-o.+|--output=.*|-M.*|-Wp,-M.*|--?save-(temps|stats).*|-ftime-trace.*|-[SE]"
                     r"|-fsyntax-only|-emit-llvm|-fmodule-output.*|-foptimization-record-file=.*"
                     r"|-fproc-stat-report.*|-f(pass-)?plugin=.*Refold[^/]*"
                     r"|-fthin-link-bitcode=.*|-mllvm=-refold-.*|-ffat-lto-objects"
                     r"|-Wl,--load-pass-plugin=.*Refold[^/]*|--ld-path=.*/refold-linkers/.*"
                     r"|-Wl,--thinlto-cache-dir=.*")
JOINED_FORMS = {"-target": "--target=", "--sysroot": "--sysroot=", "-specs": "-specs=",
                "--specs": "--specs="}
ADDED = ("-c", "-w", "-Qunused-arguments", "-fno-crash-diagnostics")


def environment(backend: Backend) -> dict[str, str]:
    options = " ".join([os.environ.get("REFOLD_OPTIONS", ""), shlex.join(backend.options)])
    return os.environ | {"REFOLD_OPTIONS": options}


@dataclass(frozen=True)
class Unit:
    name: str
    directory: Path
    arguments: Sequence[str]
    is_ir: bool = False
    is_foreign: bool = False
    """Whether the command was written for another compiler than Clang."""
    cross_gcc: str = ""
    # What adapt() finds out.
    target: str = ""
    dropped: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def is_cxx(self) -> bool:
        return self.name.endswith(CXX_SUFFIXES) or "--driver-mode=g++" in self.arguments

    def with_flags(self, flags: Sequence[str | Path]) -> "Unit":
        end = self.arguments.index("--") if "--" in self.arguments else len(self.arguments)
        return replace(self, arguments=[*self.arguments[:end], *map(str, flags),
                                        *self.arguments[end:]])

    def compile(self, backend: Backend, output: Path, allow_lto: bool = False) -> Outcome:
        if self.is_ir:
            return attempt(backend.command(*Backend.OBJECT_FLAGS, *self.arguments, "-o", output))
        if not self.directory.is_dir():
            return Outcome("", 1, "", f"its directory, {self.directory}, does not exist")
        load = [f"-fpass-plugin={backend.plugin}"] if backend.plugin else []
        whole = self.with_flags([*ADDED, *([] if allow_lto else ["-fno-lto"]), *load, "-o", output])
        return attempt([backend.llvm.tool("clang"), *whole.arguments], cwd=self.directory,
                       env=environment(backend))


def expand_response_files(words: Sequence[str], directory: Path,
                          within: Sequence[str] = ()) -> Iterator[str]:
    """Leaves a file that is missing, or that names itself, for the compiler to complain of."""
    for word in words:
        if word.startswith("@") and word not in within and (file := directory / word[1:]).is_file():
            yield from expand_response_files(shlex.split(os.fsdecode(file.read_bytes())),
                                             directory, [*within, word])
        else:
            yield word


def without_outputs(arguments: Sequence[str], directory: Path) -> list[str]:
    kept: list[str] = []
    words = expand_response_files(arguments, directory)
    for word in words:
        if word in ("-Xclang", "-mllvm") or word.startswith("-Xclang="):
            word, joined, value = word.partition("=")
            value = value if joined else next(words, "")
            if value == "-include-pch":
                # Another clang may have made it. CMake also includes the header itself.
                next(words, None), next(words, None)
            elif not value.startswith(("-refold-", "--refold-")):
                kept += [word, value]
            elif kept[-2:] == ["-Xclang", "-mllvm"]:
                del kept[-2:]
        elif word in JOINED_FORMS:
            kept.append(JOINED_FORMS[word] + next(words, ""))
        elif DROPPED_WITH_VALUE.fullmatch(word):
            next(words, None)
        elif not DROPPED.fullmatch(word):
            kept.append(word)
    return kept


def command_unit(file: str, command: Sequence[str], directory: Path) -> Unit:
    """Replaces the compiler by what its name implies: C++, or a cross compiler's target."""
    while len(command) > 1 and Path(command[0]).name in LAUNCHERS:
        command = command[1:]
    compiler, *arguments = command
    name = Path(compiler).name
    implied = ["--driver-mode=g++"] if "++" in name else []
    if cross := re.match(r"(\w+-.+)-(?:gcc|g\+\+|cc|c\+\+|clang)", name):
        implied.append(f"--target={cross[1]}")
    is_foreign = "clang" not in name
    path = os.path.abspath(directory / compiler) if "/" in compiler else compiler
    return Unit(file, directory, implied + without_outputs(arguments, directory),
                is_foreign=is_foreign, cross_gcc=path if cross and is_foreign else "")


def database_unit(entry: object, base: Path) -> Unit:
    match entry:
        case {"directory": str(directory), "file": str(file), "arguments": [_, *_] as words}:
            command = [str(word) for word in words]
        case {"directory": str(directory), "file": str(file), "command": str(line)} if line.strip():
            command = shlex.split(line)
        case _:
            raise ValueError('it needs "directory", "file", and "arguments" or "command"')
    if "\0" in "".join([directory, *command]):
        raise ValueError("it holds a NUL character")
    # The file is UTF-8, and its paths stand for those bytes in any locale.
    directory, *command = (os.fsdecode(word.encode()) for word in (directory, *command))
    return command_unit(file, command, base / directory)


def read_database(path: Path) -> list[Unit]:
    try:
        entries = json.loads(path.read_bytes())
    except ValueError as error:
        raise ToolError(f"{path} is not JSON: {error}") from None
    if not isinstance(entries, list) or not entries:
        raise ToolError(f"{path} does not hold a list of compile commands")
    units = []
    for number, entry in enumerate(entries, 1):
        try:
            units.append(database_unit(entry, path.parent))
        except ValueError as error:
            raise ToolError(f"{path}: entry {number}: {error}") from None
    # A precompiled header holds no code.
    return [unit for unit in units if not any(map(HEADER_LANGUAGE.fullmatch, unit.arguments))]


def read_units(path: Path, clang_flags: Sequence[str], llc_flags: Sequence[str]) -> list[Unit]:
    here = Path.cwd()
    if path.is_dir():
        path /= "compile_commands.json"
    if not path.exists():
        raise ToolError(f"{path} does not exist")
    if path.suffix.lower() == ".json":
        return read_database(path)
    if path.suffix.lower() in IR_SUFFIXES:
        return [Unit(str(path), here, [*llc_flags, str(here / path)], is_ir=True)]
    if path.suffix in SOURCE_SUFFIXES:
        return [Unit(str(path), here,
                     ["-O2", *without_outputs(clang_flags, here), str(here / path)])]
    raise ToolError(f"{path} is not IR, C, C++ or a compile_commands.json, judging by its name")
