# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The section on code compiled with a profile, on x86-64 at -O2."""
from pathlib import Path

from ..cli import Workspace
from ..objects import code_bytes
from ..process import ToolError, parallel, run
from ..table import Table, comparison
from .corpus import Program
from .executed import count_tables
from .plan import Plan
from .workloads import NATIVE, count_both, link

LABEL = f"{NATIVE.name} with a profile"
METHOD = ("Stock's build with `-fprofile-generate` ran the same workload, and both sides compiled "
          "the bitcode that `-fprofile-use` gives.")
SECTIONS = {"hot functions": ".text.hot.", "cold functions": ".text.unlikely.", "all functions": ""}


def profile_runtime(workspace: Workspace) -> Path:
    library = Path(run([workspace.llvm.tool("clang"), *NATIVE.clang_flags,
                        "-print-file-name=libclang_rt.profile-x86_64.a"]).stdout.strip())
    if not library.is_absolute():
        raise ToolError(f"clang has no {library}; run 'utils/setup bench'")
    return library


def guided_bitcode(workspace: Workspace, program: Program) -> Path:
    instrumented = program.bitcode(workspace, NATIVE, "-fprofile-generate")

    def train(profile: Path) -> None:
        workload = link(workspace, workspace.stock, program, NATIVE, instrumented,
                        "-Wl,-u,__llvm_profile_runtime", str(profile_runtime(workspace)))
        run(workload.command(), cwd=workload.directory, env={"LLVM_PROFILE_FILE": "profile"})
        run([workspace.llvm.tool("llvm-profdata"), "merge", workload.directory / "profile",
             "-o", profile])

    profile = workspace.cache.file([instrumented, str(program.rounds), *program.inputs],
                                   ".profdata", train)
    return program.bitcode(workspace, NATIVE, f"-fprofile-use={profile}")


def tables(plan: Plan) -> list[Table]:
    workspace, programs = plan.workspace, plan.programs
    modules = dict(zip(programs, parallel(
        "Profiling", lambda program: guided_bitcode(workspace, program), programs, workspace.jobs)))
    counts = parallel(f"Counting on {LABEL}",
                      lambda program: count_both(workspace, program, NATIVE, modules[program]),
                      programs, workspace.jobs)

    def sizes(kind: str, prefix: str) -> Table:
        rows = []
        for program, module in modules.items():
            stock, refold = (code_bytes(workspace.llvm, side.object(module), prefix)
                             for side in workspace.sides)
            rows.append((program.name, stock, refold))
        where = f"the sections `{prefix}*`" if prefix else "executable sections"
        return comparison(f"Code bytes of {kind}, {LABEL}", "Program", rows,
                          f"Bytes in {where}, padding included. {METHOD}")

    return [*count_tables(LABEL, dict(zip(programs, counts)), f"{METHOD} Counted by callgrind."),
            *(sizes(kind, prefix) for kind, prefix in SECTIONS.items())]
