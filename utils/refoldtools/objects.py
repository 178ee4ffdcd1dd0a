# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""What an object file holds: its code bytes, and its functions' sizes and instructions."""
import re
from dataclasses import dataclass, field
from pathlib import Path

from .process import run
from .toolchain import Llvm

# After the size come the address and, in an image that is copied to RAM, the address in flash.
SECTION_ROW = re.compile(r"^ *\d+ (.*?) ([0-9a-f]{8,})(?: [0-9a-f]+){1,2} +TEXT$", re.MULTILINE)
LABEL = re.compile(r"<(.*)>:")
CODE_SYMBOL = re.compile(r"^(.*) [tTwW] [0-9a-f]+ ([0-9a-f]+)$", re.MULTILINE)
RELOCATION = re.compile(r"\s+(?:[0-9a-f]+:\s+)?(?:R|IMAGE_REL|\w+_RELOC)_\w+\s+(.*)")


@dataclass
class Function:
    size: int
    lines: list[str] = field(default_factory=list)


def code_bytes(llvm: Llvm, object_file: Path, prefix: str = "") -> int:
    """The size of the executable sections whose names start with `prefix`, padding included."""
    headers = run([llvm.tool("llvm-objdump"), "--section-headers", object_file]).stdout
    return sum(int(size, 16) for name, size in SECTION_ROW.findall(headers)
               if name.startswith(prefix))


def disassemble(llvm: Llvm, object_file: Path, *flags: str) -> list[str]:
    """The listing without addresses or encodings, and with labels where the target has them."""
    return run([llvm.tool("llvm-objdump"), "--disassemble", "--no-show-raw-insn",
                "--no-leading-addr", "--symbolize-operands", *flags,
                object_file]).stdout.splitlines()


def with_relocation(instruction: str, symbol: str) -> str:
    """Puts the symbol in place of the address that the linker has yet to fill in."""
    before, gap, after = re.sub(r" (0x\w+ )?<.*>$", "", instruction).partition(" ,")
    return f"{before} [{symbol}]{gap.strip()}{after}"


def drop_unused_labels(function: Function) -> None:
    """A call that is not yet relocated seems to branch to the next instruction."""
    used = {label for line in function.lines for label in re.findall(r" (<L\d+>)", line)}
    function.lines = [line for line in function.lines if line[0] != "<" or line[:-1] in used]


def function_sizes(llvm: Llvm, object_file: Path) -> dict[str, int]:
    symbols = run([llvm.tool("llvm-nm"), "--defined-only", "--format=posix", object_file]).stdout
    return {name: int(size, 16) for name, size in CODE_SYMBOL.findall(symbols)}


def functions(llvm: Llvm, object_file: Path) -> dict[str, Function]:
    """Functions by symbol name. Of several aliases, only the one that the listing uses counts."""
    sizes = function_sizes(llvm, object_file)
    found: dict[str, Function] = {}
    lines: list[str] = []
    for line in disassemble(llvm, object_file, "--reloc"):
        label = LABEL.fullmatch(line)
        if label and label[1] in sizes:
            lines = found.setdefault(label[1], Function(sizes[label[1]])).lines
        elif label:
            lines.append(line)
        elif (relocation := RELOCATION.fullmatch(line)) and lines:
            lines[-1] = with_relocation(lines[-1], relocation[1])
        elif line[:1].isspace() and line.strip():
            lines.append("  " + " ".join(line.split()))
    for function in found.values():
        drop_unused_labels(function)
    return found
