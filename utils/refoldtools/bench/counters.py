# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Counting what a program executes. Unlike times, the counts repeat, given an empty environment."""
import platform
import re
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from ..cache import Cache
from ..process import Command, ToolError, run

COUNTER_SOURCE = Path(__file__).parent / "qemu_counter.c"
# The default has SVE, for which the C library has other routines than most machines run.
AARCH64_CPU = "neoverse-n1"

TAKEN_IN_PROFILE = re.compile(r"^(?:jump|jcnd|calls)=(\d+)", re.MULTILINE)
STAMP = re.compile("\x01(\\d+)\x02")
PASS_STARTS = re.compile(r"Executing Pass '(.*?)' on ")


@dataclass(frozen=True)
class Counts:
    instructions: int
    taken_branches: int
    """Jumps taken and calls. Returns are left out."""
    output: str


def by_callgrind(command: Command, cwd: Path) -> Counts:
    with tempfile.NamedTemporaryFile("r", errors="replace") as profile:
        ran = run(["valgrind", "--tool=callgrind", "--collect-jumps=yes", "--dump-instr=yes",
                   "--skip-plt=no", f"--callgrind-out-file={profile.name}", *command],
                  cwd=cwd, env={})
        taken = sum(map(int, TAKEN_IN_PROFILE.findall(profile.read())))
    return Counts(int(re.findall(r"Collected : (\d+)", ran.stderr)[-1]), taken, ran.stdout)


def qemu_plugin(cache: Cache) -> str:
    plugin = cache.file([COUNTER_SOURCE], ".so", lambda output: run(
        ["gcc", "-O2", "-shared", "-fPIC", COUNTER_SOURCE, "-o", output]))
    return "file=" + str(plugin).replace(",", ",,")


def by_qemu_aarch64(cache: Cache, command: Command, cwd: Path) -> Counts:
    ran = run(["qemu-aarch64", "-cpu", AARCH64_CPU, "-plugin", qemu_plugin(cache), *command],
              cwd=cwd, env={})
    instructions, taken = re.findall(r"counted: (\d+) (\d+)", ran.stderr)[-1]
    return Counts(int(instructions), int(taken), ran.stdout)


def parse_pass_instructions(log: str) -> dict[str, int]:
    """Gives the instructions between two lines of the log to the pass that the first one starts,
    or else to the empty name. Those that print a line count for nothing."""
    counts: Counter[str] = Counter()
    running, since = "", 0
    for line in log.split("\n"):
        stamps = STAMP.findall(line)
        if end := re.search(r"counted: (\d+)", line):
            stamps.append(end[1])
        if stamps:
            counts[running] += int(stamps[0]) - since
            starts = PASS_STARTS.search(STAMP.sub("", line))
            running, since = starts[1] if starts else "", int(stamps[-1])
    if len(counts) < 2:
        raise ToolError(f"llc logged no pass:\n{log[:2000]}")
    return counts


def pass_instructions(cache: Cache, llc: Command) -> dict[str, int]:
    """By the passes' display names, which callgrind cannot tell from LLVM's stripped library."""
    return parse_pass_instructions(run(
        [f"qemu-{platform.machine()}", "-plugin", f"{qemu_plugin(cache)},stamp=on", *llc,
         "-debug-pass=Executions"], env={}).stderr)
