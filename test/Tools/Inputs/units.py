# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Small parts of the tools, on inputs whose right answer is known."""
import tempfile
import unittest
from pathlib import Path

from refoldtools.bench.copies import count_copies, count_tied_copies
from refoldtools.cli import Workspace
from refoldtools.execution import verdicts
from refoldtools.fuzz.trial import Failure, Trial
from refoldtools.measure import Cost, parse_pass_times
from refoldtools.mutate.sources import reason_of
from refoldtools.objects import with_relocation
from refoldtools.process import run
from refoldtools.targets import X86_64


def listing(text):
    return [line if line.startswith("<") else "\t" + line for line in text.split("; ")]


class Copies(unittest.TestCase):
    def test_copies(self):
        self.assertEqual(count_copies(listing(
            "movq %rax, %rbx; movaps %xmm0, %xmm1; mov x0, x19; mr 3, 30; xxlor 1, 2, 2")), 5)
        self.assertEqual(count_copies(listing(
            "movl %eax, %eax; movq (%rax), %rbx; mov w0, #1; mov x0, xzr; xxlor 1, 2, 3")), 0)

    def test_tied_copies(self):
        for expected, text in (
                (1, "movq %rax, %rbx; subl %ecx, %ebx; subl %ecx, %ebx"),
                (1, "movl %esi, %r8d; cmpl %ecx, %r8d; shlb $2, %r8b"),
                (1, "movaps %xmm0, %xmm1; mulsd %xmm2, %xmm1"),
                (0, "movq %rax, %rbx; subq %rbx, %rcx"),
                (0, "movq %rax, %rbx; leaq 1(%rbx), %rbx; incq %rbx"),
                (0, "movq %rax, %rbx; imulq $3, %rbx, %rbx"),
                (0, "movq %rax, %rbx; <L0>:; incq %rbx")):
            self.assertEqual(count_tied_copies(listing(text)), expected, text)


class PassTimes(unittest.TestCase):
    def test_groups(self):
        cost = Cost(0, 0, parse_pass_times("""Pass execution timing report
   0.5000 ( 9.0%)   0.5000 (100.0%)   1.0000 ( 14.0%)   9.0000 ( 25.0%)  Refold branch folding
   2.0000 (30.0%)   0.0000 (  0.0%)   2.0000 ( 28.0%)   9.0000 ( 25.0%)  Refold branch folding #2
   4.0000 (60.0%)   0.0000 (  0.0%)   4.0000 ( 57.0%)   9.0000 ( 25.0%)  Refold block placement
   8.0000 (60.0%)   0.0000 (  0.0%)   8.0000 ( 57.0%)   9.0000 ( 25.0%)  Spill Code Placement
  14.5000 (100.0%)  0.5000 (100.0%)  15.0000 (100.0%)  36.0000 (100.0%)  Total
"""))
        self.assertEqual((cost.pass_seconds, cost.seconds_with_placement), (3, 7))


class Mutation(unittest.TestCase):
    def test_reason_is_the_last_argument(self):
        self.assertEqual(reason_of('is(A, "no") || (B), "two (or "\n "more) lines") && f("x")'),
                         "two (or more) lines")


class Execution(unittest.TestCase):
    def require(self, body, expected):
        with tempfile.TemporaryDirectory() as name:
            code = Path(name, "main.o")
            run(["clang", "-c", "-xc", "-", "-o", code],
                stdin=f"#include <stdio.h>\nint main() {{ {body} }}".encode())
            workspace = Workspace(None, None, None, None, Path(name), 1)
            Trial(workspace, Path(name)).require_output(X86_64, [code], expected)

    def test_wrong_behaviour_is_a_failure(self):
        self.require('puts("1");', "1\n")
        for body, message in (('puts("2");', "line 1 of the output is 2, but 1 with stock"),
                              ("", "line 1 of the output is None"),
                              ('puts("1"); return 3;', "exited with 3")):
            with self.assertRaisesRegex(Failure, message):
                self.require(body, "1\n")


class Verdicts(unittest.TestCase):
    def test_a_log_of_several_compilations_is_summed(self):
        log = ("refold-verify: 4 unchanged, 1 proved, 0 undecided, 0 failed\n"
               "warning: 9 proved\n"
               "refold-verify: 3 unchanged, 5 proved, 1 undecided, 0 failed\n")
        self.assertEqual(+verdicts(log), {"unchanged": 7, "proved": 6, "undecided": 1})


class Listing(unittest.TestCase):
    def test_relocations_replace_placeholders(self):
        for line, expected in (("  movss , %xmm0 <f+0x5e>", "  movss [x], %xmm0"),
                               ("  callq <L3>", "  callq [x]"),
                               ("  bl 0x2c <f+0x2c>", "  bl [x]"),
                               ("  addis 3, 2, 0", "  addis 3, 2, 0 [x]")):
            self.assertEqual(with_relocation(line, "x"), expected)


unittest.main()
