# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Prints a compilation database for firmware.c, with the flags given added."""
import json
import sys
from pathlib import Path

print(json.dumps([{
    "directory": str(Path(__file__).parent), "file": "firmware.c",
    "arguments": ["arm-none-eabi-gcc", "-mcpu=cortex-m4", "-mthumb", "-mthumb-interwork", "-Os",
                  "-specs", "picolibc.specs", "-fno-tree-loop-distribute-patterns",
                  "-ffunction-sections", *sys.argv[1:], "-c", "firmware.c"]}]))
