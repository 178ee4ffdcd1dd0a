# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""modelled_cycles.py PLUGIN BITCODE PROCESSOR loops|straight: Refold's cycles against stock's."""
import shutil
import sys
from pathlib import Path

from refoldtools.bench.kernels import modelled_cycles
from refoldtools.cache import Cache
from refoldtools.toolchain import Backend, Llvm

plugin, module, processor, shape = sys.argv[1:]
llvm = Llvm(Path(shutil.which("llc") or "llc").parent)
cache = Cache(Path(module).parent)
stock, refold = (modelled_cycles(side, Path(module), processor, shape == "loops") for side in
                 (Backend(llvm, cache), Backend(llvm, cache, Path(plugin), ("-refold-verify",))))
for name, cycles in stock.items():
    print(name, "is", "slower:" if refold[name] > 1.01 * cycles else "no slower:",
          refold[name], "against", cycles)
