# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Writes a small project, with a compile_commands.json, into the directory given."""
import json
import shlex
import sys
from pathlib import Path

from refoldtools.bench.shapes import paired_tails

root = Path(sys.argv[1], "my projéct")
(root / "build").mkdir(parents=True)


def write(name, text):
    (root / name).write_bytes(text.replace("\n", "\r\n").encode())


# Stock gives up on this many tails, so these functions are sure to differ.
tails = "\n".join(paired_tails(320))
write("template.ll", tails.replace("@f(", "@_Z1fISt6vectorIiSaIiEEEvi("))
write("<i>markup.ll", tails.replace("@f(", '@"<img src=x onerror=document.title=1>&amp;"('))
write("plain é.c", "int twice(int x) { return FACTOR * x + sizeof(NAME); }\n")
write("class.cpp", "template <class T> struct Box { T get(); };\n"
                   "int open(Box<int> b) { return b.get() + FACTOR; }\n")
write("broken.c", "int broken( <b>{\n")
write("build/flags.rsp", "-DFACTOR=3 @nested.rsp\n")
write("build/nested.rsp", "-MD -MF from-response.d\n")
write("common.h", "int shared(void);\n")
write("build/common.pch", "made by another compiler")

build = str(root / "build")
ir = ["clang", "-O2", "-Xclang", "-disable-llvm-passes", "-c"]
write("build/compile_commands.json", json.dumps([
    {"directory": build, "file": "../plain é.c",
     "command": shlex.join(["ccache", "/usr/bin/cc", "-O2", "-DFACTOR=2", '-DNAME="a b"', "-MMD",
                            "-MF", "plain.d", "-save-temps", "-o", "plain.o", "-c",
                            "-Xclang", "-include-pch", "-Xclang", "common.pch",
                            "../plain é.c"])},
    {"directory": build, "file": "../common.h",
     "arguments": ["cc", "-x", "c-header", "-o", "common.pch", "-c", "../common.h"]},
    {"directory": build, "file": "../broken.c", "arguments": ["cc", "-c", "../broken.c"]},
    {"directory": build, "file": "../class.cpp",
     "arguments": ["aarch64-linux-gnu-g++", "-O2", "-flto", "@flags.rsp", "-Wp,-MMD,class.d",
                   "-oclass.o", "-c", "--", "../class.cpp"]},
    {"directory": build, "file": "../template.ll", "arguments": [*ir, "../template.ll"]},
    {"directory": build, "file": "../<i>markup.ll", "arguments": [*ir, "../<i>markup.ll"]},
], indent=1, ensure_ascii=False))
