# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Sections on code bytes."""
from collections.abc import Sequence
from pathlib import Path

from ..objects import code_bytes
from ..table import Table, comparison, ratio
from ..toolchain import Backend
from .plan import Plan, totals


def compiled_bytes(backend: Backend, module: Path) -> int:
    return code_bytes(backend.llvm, backend.object(module))


def size_tables(plan: Plan, title: str, backends: Sequence[Backend]) -> list[Table]:
    sizes = plan.measure(title, compiled_bytes, backends)
    by_program = Table(f"{title}, by program",
                       ["Refold / stock", *(configuration.name for configuration in sizes)])
    for program in plan.programs:
        pairs = [programs[program] for programs in sizes.values()]
        by_program.add(program.name, *(ratio(refold, stock) for stock, refold in pairs))
    return [comparison(title, "Configuration", totals(sizes),
                       "Bytes in executable sections, padding included."), by_program]


def as_users_compile(plan: Plan) -> list[Table]:
    return size_tables(plan, "Code bytes", plan.workspace.sides)


def without_placement_folding(plan: Plan) -> list[Table]:
    return size_tables(plan, "Code bytes with -branch-fold-placement=0",
                       [side.with_options("-branch-fold-placement=0")
                        for side in plan.workspace.sides])
