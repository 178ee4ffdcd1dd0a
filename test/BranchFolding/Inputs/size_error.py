# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""size_error.py REMARKS DISASSEMBLY: how far the estimated sizes are from the encoded ones."""
import re
import sys

estimated = {name: int(size) for name, size in
             re.findall(r"(\S+): about (\d+) bytes", open(sys.argv[1]).read())}
encoded = {}
for line in open(sys.argv[2]):
    if heading := re.match(r"[0-9a-f]+ <(.*)>:", line):
        name = heading[1]
        encoded[name] = 0
    elif found := re.match(r" *[0-9a-f]+: ((?:[0-9a-f]{2} )+)\s*(\S+)", line):
        if not found[2].startswith(("j", "nop")):
            encoded[name] += len(found[1].split())

error = sum(abs(size - encoded[name]) for name, size in estimated.items())
share = error / sum(encoded[name] for name in estimated)
print(f"{len(estimated)} functions, off by {share:.1%}")
sys.exit(len(estimated) < 15 or share > 0.05)
