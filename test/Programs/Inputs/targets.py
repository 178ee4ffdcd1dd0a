# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Checks each entry of the table of executed targets against the code that it gives."""
import re
import sys
import unittest

from refoldtools import cli
from refoldtools.bench.images import mapped_functions
from refoldtools.execution import execute, prepare, require_bold_rules
from refoldtools.process import ToolError, run
from refoldtools.targets import CORTEX_M0PLUS, CORTEX_M4, RV32, TARGETS, Linux

# The same function twice.
C = "float scale(float X, int A, int B) { return X * (float)(A / B); }"
IR = """define float @scale(float %x, i32 %a, i32 %b) {
  %q = sdiv i32 %a, %b
  %f = sitofp i32 %q to float
  %r = fmul float %x, %f
  ret float %r
}"""

# What its disassembly must show, with the encodings.
CODE = {
    "x86_64": ["elf64-x86-64", "mulss"],
    "aarch64": ["elf64-littleaarch64", "fmul"],
    "ppc64le": ["elf64-powerpcle", "xsmulsp"],
    "i686": ["elf32-i386", "mulss"],
    "armhf": [r": [0-9a-f]{8} +\tvmul.f32\ts0, s\d+, s\d+", "__aeabi_idiv"],
    "cortex-m0plus": [r": [0-9a-f]{4} +\tpush", "R_ARM_THM_CALL\t__aeabi_idiv", "__aeabi_fmul"],
    "cortex-m4": [r": [0-9a-f]{4} [0-9a-f]{4} +\tsdiv", "__aeabi_fmul"],
    "cortex-m4f": [r": [0-9a-f]{4} [0-9a-f]{4} +\tsdiv\tr\d, r0, r1", r"vmul.f32\ts0, s\d+, s\d+"],
    "rv32": ["elf32-littleriscv", r": [0-9a-f]{4} +\tret", r"\tdiv\t", "__mulsf3", "R_RISCV_RELAX"],
    "rv64": ["elf64-littleriscv", r": [0-9a-f]{4} +\tret", r"\tdivw\t", r"fmul.s\tfa0"],
    "powerpc": ["elf32-powerpc\n", "fmuls"],
    "ppc64": ["elf64-powerpc\n", "fmuls"],
    "mipsel": ["elf32-mips", "mul.s"],
    "mips64el": ["elf64-mips", "mul.s"],
    "s390x": ["elf64-s390", "meebr"],
}

PROGRAM = """#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
volatile float Factor = 1.5f;
volatile short Order = 1;
int main(void) {
  errno = 0;
  strtol("99999999999999999999", 0, 10);
  printf("%d %d %g %llx %d\\n", (int)sizeof(void *) * 8, !*(volatile char *)&Order,
         Factor * Factor, 1ull << 40, errno == ERANGE && malloc(1 << 20));
  return 3;
}"""
THROWS = "int main() { try { throw 4; } catch (int Status) { return Status; } }"


def from_ir(target, text):
    output = workspace.scratch / "code.o"
    run(workspace.refold.command(*target.llc_flags, "-filetype=obj", "-o", output),
        stdin=text.encode())
    return output


def from_source(target, text, language="c"):
    return from_ir(target, run([workspace.llvm.tool("clang"), *target.clang_flags, "-O2", "-S",
                                "-emit-llvm", "-x", language, "-", "-o", "-"],
                               stdin=text.encode()).stdout)


class Targets(unittest.TestCase):
    def test_instruction_sets(self):
        for target in TARGETS:
            for make, text in ((from_source, C), (from_ir, IR)):
                listing = run([workspace.llvm.tool("llvm-objdump"), "-dr", make(target, text)])
                for pattern in CODE[target.name]:
                    with self.subTest(target.name, make=make.__name__):
                        self.assertRegex(listing.stdout, re.compile(pattern))

    def test_a_target_without_bold_rules_is_refused(self):
        with self.assertRaisesRegex(ToolError, "no bold rules on sparcv9"):
            require_bold_rules(workspace, Linux("sparc64", "sparcv9-linux-gnu", 64, "qemu-sparc64"))

    def test_output_and_status(self):
        for target in TARGETS:
            with self.subTest(target.name):
                outcome = execute(workspace, target, [from_source(target, PROGRAM)])
                self.assertEqual((outcome.status, outcome.stdout), (
                    3, f"{target.pointer_bits} {target.big_endian:d} 2.25 10000000000 1\n"))

    def test_exceptions(self):
        for target in filter(lambda each: each.has_exceptions, TARGETS):
            with self.subTest(target.name):
                code = from_source(target, THROWS, "c++")
                outcome = execute(workspace, target, [code, "-lstdc++"])
                self.assertEqual(outcome.status, 4, outcome.describe())

    def test_a_microcontroller_stops_at_what_it_cannot_do(self):
        divide = 'int main(void) { __asm__(".short 0xfb90, 0xf0f0" ::: "r0"); return 0; }'
        unaligned = ("int Words[2]; char *volatile Odd = (char *)Words + 1;"
                     "int main(void) { return *(int *)Odd; }")
        to_fpu = 'int main(void) { __asm__(".word 0xf0000053"); return 0; }'
        abort = "void abort(void); int main(void) { abort(); }"
        for target, text, runs in (
                (CORTEX_M4, divide, True), (CORTEX_M0PLUS, divide, False),
                (CORTEX_M4, unaligned, True), (CORTEX_M0PLUS, unaligned, False),
                (RV32, to_fpu, False), (RV32, abort, False), (CORTEX_M4, abort, False)):
            with self.subTest(target.name, text=text):
                outcome = execute(workspace, target, [from_source(target, text)])
                self.assertTrue(outcome.command.startswith("qemu"), outcome.describe())
                self.assertEqual(outcome.ok, runs, outcome.describe())

    def test_code_bytes_of_an_image_are_those_that_the_linker_leaves(self):
        code = from_ir(RV32, """define i32 @main() section ".text.main" {
              %r = tail call i32 @a_function_whose_section_name_fills_a_line()
              ret i32 %r }
            define i32 @a_function_whose_section_name_fills_a_line()
              section ".text.a_function_whose_section_name_fills_a_line" { ret i32 0 }
            define i32 @unused() section ".text.unused" { ret i32 1 }""")
        link_map = workspace.scratch / "map"
        run(RV32.link_command(["--gc-sections", f"-Map={link_map}", code], link_map.with_name("a")))
        # A jump, relaxed from eight bytes to two, then li and ret.
        self.assertEqual(sum(mapped_functions(link_map.read_text(), [code]).values()), 6)


with cli.open_workspace(cli.new_parser(__doc__).parse_args()) as workspace:
    prepare(workspace, TARGETS)
    unittest.main(argv=sys.argv[:1])
