# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Measures Refold against stock LLVM on real programs, and writes Markdown and JSON."""
import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from .. import cli
from ..table import Table
from ..targets import MICROCONTROLLERS
from . import (compile_time, copies, debug_info, executed, firmware, growth, kernels,
               profile_guided, rules, run_time, size, verification)
from .corpus import CONFIGURATIONS, PROGRAMS
from .plan import Plan

# In the order they run. `time` is first because the others reuse the objects that it leaves.
SECTIONS: dict[str, Callable[[Plan], list[Table]]] = {
    "time": compile_time.time_and_memory,
    "size": size.as_users_compile,
    "copies": copies.tables,
    "executed": executed.tables,
    "run-time": run_time.tables,
    "shapes": growth.tables,
    "kernels": kernels.tables,
    "firmware": firmware.tables,
    "profile-guided": profile_guided.tables,
    "size-no-placement": size.without_placement_folding,
    "llc-instructions": compile_time.instructions,
    "coverage": debug_info.coverage,
    "verify": verification.on_programs,
    "verify-shapes": verification.on_shapes,
    "rules": rules.tables,
}
DEFAULT_SECTIONS = ("time", "size", "copies", "executed", "run-time", "shapes", "kernels",
                    "firmware")
DEFAULT_MICROCONTROLLERS = ("cortex-m0plus", "cortex-m4", "rv32")


def main() -> int:
    parser = cli.new_parser(__doc__)
    cli.add_selection(parser, "--sections", SECTIONS, DEFAULT_SECTIONS)
    cli.add_selection(parser, "--configurations", CONFIGURATIONS)
    cli.add_selection(parser, "--microcontrollers", MICROCONTROLLERS, DEFAULT_MICROCONTROLLERS)
    cli.add_selection(parser, "--programs", PROGRAMS)
    parser.add_argument("--repeats", type=cli.positive, default=5, metavar="N",
                        help="layouts of each timed workload, and runs of each shape "
                             "(default: %(default)s)")
    parser.add_argument("--compiles", type=cli.positive, default=1, metavar="N",
                        help="timed compilations of each program, of which the fastest counts "
                             "(default: %(default)s)")
    parser.add_argument("--output", type=Path, default=cli.CHECKOUT / "build/bench", metavar="DIR",
                        help="receives SECTION.md and SECTION.json (default: build/bench)")
    arguments = parser.parse_args()

    with cli.open_workspace(arguments) as workspace:
        plan = Plan(workspace, [CONFIGURATIONS[name] for name in arguments.configurations],
                    [PROGRAMS[name] for name in arguments.programs], arguments.repeats,
                    arguments.compiles, arguments.output,
                    [MICROCONTROLLERS[name] for name in arguments.microcontrollers])
        plan.output.mkdir(parents=True, exist_ok=True)
        for name in filter(arguments.sections.__contains__, SECTIONS):
            tables = SECTIONS[name](plan)
            markdown = "\n".join(table.markdown() for table in tables)
            print(markdown, flush=True)
            record = {"llvm": workspace.llvm.version, "options": arguments.options,
                      "programs": arguments.programs, "tables": list(map(asdict, tables))}
            (plan.output / f"{name}.md").write_text(markdown)
            (plan.output / f"{name}.json").write_text(json.dumps(record, indent=1) + "\n")
    return 0
