# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# flake8: noqa: F821
"""lit's settings. Run `lit build/test`, or `lit test` for the build in build/."""
import os
import re
import shlex
import subprocess
import sys

import lit.formats

tests = os.path.dirname(__file__)
root = os.path.dirname(tests)
if not hasattr(config, "refold_build"):
    site = os.path.join(root, "build", "test", "lit.site.cfg.py")
    if not os.path.exists(site):
        lit_config.fatal("no build in build/: run utils/check, or give lit BUILD/test")
    lit_config.load_config(config, site)
    raise SystemExit

config.llvm_tools = lit_config.params.get("llvm_tools", config.llvm_tools)
config.name = "Refold"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll", ".mir", ".c", ".cpp", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = tests
config.test_exec_root = lit_config.params.get("output", os.path.join(config.refold_build, "test"))
# conda-forge keeps FileCheck and its kin in libexec.
test_tools = os.path.join(os.path.dirname(config.llvm_tools), "libexec", "llvm")
config.environment["PATH"] = os.pathsep.join([config.llvm_tools, test_tools, os.environ["PATH"]])
config.environment["LLVM_DISABLE_SYMBOLIZATION"] = "1"
config.environment["REFOLD_CACHE"] = os.environ.get("REFOLD_CACHE",
                                                    os.path.join(root, "build", "cache"))
# For utils/mutate.
config.environment |= {name: os.environ[name] for name in ("REFOLD_MUTANT", "REFOLD_REACHED")
                       if name in os.environ}
config.available_features.add(f"llvm-{config.llvm_major}")
llc = subprocess.run([os.path.join(config.llvm_tools, "llc"), "--version"], capture_output=True,
                     text=True, check=True)
config.available_features.update(re.findall(r"^    (\S+) +- ", llc.stdout, re.MULTILINE))

plugin = shlex.quote(lit_config.params.get("plugin") or
                     os.path.join(config.refold_build, "lib", "Refold.so"))
config.substitutions += [
    # llc rejects -refold-verify unless the plugin loaded, so %llc cannot run stock by mistake.
    ("%llc", f"llc -load={plugin} -verify-machineinstrs -refold-verify"),
    ("%stock_llc", "llc"),
    ("%plugin", plugin),
    ("%build", shlex.quote(config.refold_build)),
    ("%source", shlex.quote(root)),
    ("%llvm_dir", shlex.quote(config.llvm_dir)),
    ("%llvm_major", str(config.llvm_major)),
    ("%tool_options", f"--plugin {plugin} --llvm-bin {shlex.quote(config.llvm_tools)} -j1"),
    ("%utils", shlex.quote(os.path.join(root, "utils"))),
    ("%python", shlex.quote(sys.executable)),
]
