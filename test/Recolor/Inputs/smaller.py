# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Each recoloring rule makes mix.c smaller, and it still prints what stock's build does."""
from pathlib import Path

from refoldtools import cli
from refoldtools.objects import code_bytes
from refoldtools.process import run
from refoldtools.targets import CONFIGURATIONS

with cli.open_workspace(cli.new_parser("").parse_args()) as workspace:
    for name in ("x86_64-Oz", "i686-Oz", "cortex-m4-Oz", "rv32-Oz", "rv64-Oz"):
        configuration = CONFIGURATIONS[name]
        target = configuration.target
        module = workspace.llvm.bitcode(workspace.cache, Path(__file__).with_name("mix.c"),
                                        configuration.clang_flags)

        def build(backend, *options):
            code = backend.for_target(target).with_options("-verify-machineinstrs", *options)
            image = workspace.scratch / "image"
            run(target.link_command([code.object(module)], image))
            return (code_bytes(workspace.llvm, code.object(module)),
                    run(target.run_command(image)).stdout, code.object(module).read_bytes())

        _, expected, _ = build(workspace.stock)
        sizes = {}
        for off in ("", "soft-ties", "recolor,permute-saved"):
            sizes[off], printed, _ = build(workspace.refold, "-refold-verify",
                                           *([f"-refold-disable={off}"] if off else []))
            assert expected and printed == expected, (name, off, printed, expected)
        print(name, sizes)
        if name == "rv32-Oz":
            assert build(workspace.refold, "-refold-disable=match-arguments")[2] != \
                build(workspace.refold)[2], "match-arguments did not fire"
        assert sizes[""] <= min(sizes.values()), name
        if name != "i686-Oz":
            assert sizes[""] < min(sizes["soft-ties"], sizes["recolor,permute-saved"]), name
