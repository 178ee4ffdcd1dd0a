# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Checked compilation, and running what it gives."""
import os
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from .cli import Workspace
from .packages import install
from .process import Command, Outcome, ToolError, attempt, run
from .targets import Target
from .toolchain import Backend

MACHINE_VERIFIER = "-verify-machineinstrs"
COMPILE_SECONDS = 60
RUN_SECONDS = 20

VERIFY = ("-refold-verify", "-refold-verify-summary")
VERDICTS = ("unchanged", "proved", "undecided")
CHECKER_OBJECTS = "changed the meaning of"
# The call that RISC-V's outliner inserts is described as a barrier, which the verifier notices
# wherever it happens to end a block. Thumb's makes a tail call of a call through any register.
OUTLINER_FAULT = re.compile(r"# After Machine Outliner\n.*(?:PseudoCALLReg.*"
                            r"\*\*\* Bad machine code: [^\n]*ends with a barrier"
                            r"|instruction: tTAILJMPr .*is not a tcGPR register)", re.DOTALL)


def require_bold_rules(workspace: Workspace, target: Target) -> None:
    """Executing a target is the evidence for the bold rules there, so they must be what runs."""
    llc = replace(workspace.refold, options=("-refold-stats",))
    log = run(llc.command(*target.llc_flags, "-filetype=null"),
              stdin=b"define void @f() { ret void }").stderr
    if "no bold rules on" in log:
        raise ToolError(f"{llc.plugin} runs no bold rules on {target.triple}, so executing "
                        f"{target.name} would not test them")


def prepare(workspace: Workspace, targets: Iterable[Target], *groups: str) -> None:
    """Installs what `execute` needs for these targets, and these other groups of packages."""
    distinct = dict.fromkeys(targets)
    install(*groups, *(target.name for target in distinct))
    for target in distinct:
        require_bold_rules(workspace, target)


def verdicts(log: str) -> Counter[str]:
    """The sums of the counts that -refold-verify-summary printed."""
    totals: Counter[str] = Counter()
    for summary in re.findall(r"^refold-verify: \d.*", log, re.MULTILINE):
        totals.update({name: int(count) for count, name in re.findall(r"(\d+) (\w+)", summary)})
    return totals


def run_llc(command: Command, directory: Path) -> Outcome:
    """The checker's reproducers go to `directory`."""
    return attempt(command, cwd=directory, timeout=COMPILE_SECONDS,
                   env=os.environ | {"TMPDIR": str(directory)})


def compile_verified(workspace: Workspace, llc: Backend, arguments: Command,
                     directory: Path) -> Outcome:
    """Runs `llc` with the machine verifier, unless what that objects to is stock's fault."""
    outcome = run_llc(llc.command(MACHINE_VERIFIER, *arguments), directory)
    if "Bad machine code" in outcome.stderr and (
            OUTLINER_FAULT.search(outcome.stderr) or
            not run_llc(workspace.stock.command(MACHINE_VERIFIER, *arguments), directory).ok):
        return run_llc(llc.command(*arguments), directory)
    return outcome


def compile_checked(workspace: Workspace, arguments: Command, directory: Path) -> Outcome:
    """Runs Refold's llc with -refold-verify and the machine verifier."""
    return compile_verified(workspace, workspace.refold.with_options(*VERIFY), arguments, directory)


def execute(workspace: Workspace, target: Target, inputs: Command,
            timeout: float = RUN_SECONDS) -> Outcome:
    """Links and runs a program. If it does not link, the outcome is the linker's."""
    with workspace.directory() as directory:
        program = directory / "program"
        linked = attempt(target.link_command(inputs, program))
        if not linked.ok:
            return linked
        return attempt(target.run_command(program), cwd=directory, timeout=timeout)
