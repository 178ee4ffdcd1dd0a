# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Requires that each nomerge call site keeps an instruction of its own."""
import re
from collections import Counter

from ...process import Command, run
from ..trial import NO_FOLDING, Failure, Fault, Trial

Calls = Counter[tuple[str, str]]
"""By caller and callee."""

# MIPS loads a callee's address apart from the call, which has a relocation of its own.
CALL_RELOCATION = re.compile(r"^[0-9a-f]+ (?!R_MIPS_CALL16)\S+ +([a-z_]+)\b", re.MULTILINE)


def calls_to_keep_apart(ir: str) -> Calls:
    """The nomerge calls, and one more if there are ordinary ones to the same callee."""
    marked = set(re.findall(r"^attributes (#\d+) = .*\bnomerge\b", ir, re.MULTILINE))
    nomerge: Calls = Counter()
    ordinary = set()
    for caller, body in re.findall(r"^define [^@]*@(\w+)(.*?)^}", ir, re.MULTILINE | re.DOTALL):
        for callee, attributes in re.findall(r" call [^@%\n]*@(\w+)\(.*\) ?(#\d+)?", body):
            if attributes in marked:
                nomerge[caller, callee] += 1
            else:
                ordinary.add((caller, callee))
    return nomerge + Counter(ordinary & nomerge.keys())


def calls_in_object(trial: Trial, name: str) -> Calls:
    """Each function must have a section of its own."""
    listing = run([trial.workspace.llvm.tool("llvm-objdump"), "--reloc", name],
                  cwd=trial.directory).stdout
    return Counter((caller, callee) for caller, relocations in
                   re.findall(r"FOR \[\.text\.[\w.]*?(\w+)\]:\n((?:.+\n)*)", listing)
                   for callee in CALL_RELOCATION.findall(relocations))


def require_calls_apart(trial: Trial, ir: str, arguments: Command) -> None:
    """A call that is lost even when stock does not fold was lost by some other pass."""
    wanted, found = calls_to_keep_apart(ir), calls_in_object(trial, "refold.o")
    if wanted - found:
        trial.compile_stock([*arguments, *NO_FOLDING], "unfolded.o")
        wanted &= calls_in_object(trial, "unfolded.o")
    if lost := wanted - found:
        caller, callee = site = next(iter(lost))
        raise Failure(Fault.NOMERGE, f"nomerge calls were merged: {caller} must call {callee} from "
                                     f"{wanted[site]} places, but refold.o has {found[site]}")
