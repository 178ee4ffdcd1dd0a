# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Checked compilation, and running what it gives."""
import os
import re
from collections import Counter
from pathlib import Path

from .cli import Workspace
from .process import Command, Outcome, attempt
from .toolchain import Target

MACHINE_VERIFIER = "-verify-machineinstrs"
COMPILE_SECONDS = 60
RUN_SECONDS = 20

VERIFY = ("-refold-verify", "-refold-verify-summary")
VERDICTS = ("unchanged", "proved", "undecided")
CHECKER_OBJECTS = "changed the meaning of"


def verdicts(log: str) -> Counter[str]:
    """The sums of the counts that -refold-verify-summary printed."""
    totals: Counter[str] = Counter()
    for summary in re.findall(r"^refold-verify: \d.*", log, re.MULTILINE):
        totals.update({name: int(count) for count, name in re.findall(r"(\d+) (\w+)", summary)})
    return totals


def compile_checked(workspace: Workspace, arguments: Command, directory: Path) -> Outcome:
    """Runs Refold's llc with -refold-verify and the machine verifier.

    Stock fails the machine verifier on some inputs. Those get -refold-verify alone.
    The checker's reproducers go to `directory`.
    """
    def llc(command: Command) -> Outcome:
        return attempt(command, cwd=directory, timeout=COMPILE_SECONDS,
                       env=os.environ | {"TMPDIR": str(directory)})

    refold = workspace.refold.with_options(*VERIFY)
    outcome = llc(refold.command(MACHINE_VERIFIER, *arguments))
    if "Bad machine code" in outcome.stderr and \
            not llc(workspace.stock.command(MACHINE_VERIFIER, *arguments)).ok:
        return llc(refold.command(*arguments))
    return outcome


def execute(workspace: Workspace, target: Target, inputs: Command,
            timeout: float = RUN_SECONDS) -> Outcome:
    """Links and runs a program. If it does not link, the outcome is the linker's."""
    with workspace.directory() as directory:
        program = directory / "program"
        linked = attempt(target.link_command(inputs, program))
        if not linked.ok:
            return linked
        return attempt(target.run_command(program), cwd=directory, timeout=timeout)
