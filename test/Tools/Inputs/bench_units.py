# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The benchmark's counters and statistics, on inputs whose right answer is known."""
import math
import platform
import tempfile
import unittest
from pathlib import Path

from refoldtools.bench import counters
from refoldtools.bench.confidence import estimate
from refoldtools.bench.executed import summarised
from refoldtools.bench.size import growing_functions
from refoldtools.cache import Cache
from refoldtools.process import ToolError, run

# A hundred times: a call, a branch taken every fourth time, one taken the other three times, a
# jump, and the loop's branch. Each of the three skips one instruction.
LOOPS = {"x86_64": """
       mov $100, %ebx
    0: call leaf
       test $3, %bl;  jz 1f;  nop
    1: test $3, %bl;  jnz 2f;  nop
    2: jmp 3f;  nop
    3: dec %ebx;  jnz 0b
       mov $60, %eax;  mov $0, %edi;  syscall
""", "aarch64": """
       mov w19, 100
    0: bl leaf
       tst w19, 3;  b.eq 1f;  nop
    1: tst w19, 3;  b.ne 2f;  nop
    2: b 3f;  nop
    3: subs w19, w19, 1;  b.ne 0b
       mov x8, 93;  mov x0, 0;  svc 0
"""}
INSTRUCTIONS = 1 + 100 * 9 + 75 + 25 + 3
TAKEN = 100 + 25 + 75 + 100 + 99


class Counters(unittest.TestCase):
    def build(self, machine):
        directory = Path(self.enterContext(tempfile.TemporaryDirectory()))
        run([f"{machine}-linux-gnu-gcc", "-nostdlib", "-static", "-xassembler", "-", "-o", "loop"],
            stdin=f".globl _start\n_start: {LOOPS[machine]}\nleaf: ret\n".encode(), cwd=directory)
        return directory

    def test_qemu(self):
        directory = self.build("aarch64")
        counts = counters.by_qemu_aarch64(Cache(directory / "a,b"), ["./loop"], directory)
        self.assertEqual((counts.instructions, counts.taken_branches), (INSTRUCTIONS, TAKEN))

    @unittest.skipUnless(platform.machine() == "x86_64", "callgrind runs the host's code")
    def test_callgrind(self):
        counts = counters.by_callgrind(["./loop"], self.build("x86_64"))
        # Callgrind may not get to count the block that exits.
        self.assertIn(INSTRUCTIONS - counts.instructions, (0, 3))
        self.assertEqual(counts.taken_branches, TAKEN)

    def test_instructions_go_to_the_pass_that_runs(self):
        log = ("<10>[<15>] Executing Pass '<16>Refold a<17>' on Function 'f'...<20>\n"
               "<120>[<125>] Made Modification 'Refold a' on Function 'f'...<130>\n"
               "<132>[] Executing Pass 'B' on Function 'f'...<140>\n"
               "<147>[] Executing Pass 'Refold a' on Function 'g'...<150>\n"
               "<1150>[] Freeing Pass 'Refold a' on Function 'g'...<1160>\n"
               "counted: 1200 9\n").translate({ord("<"): 1, ord(">"): 2})
        self.assertEqual(counters.parse_pass_instructions(log), {"": 52, "Refold a": 1100, "B": 7})
        with self.assertRaisesRegex(ToolError, "logged no pass"):
            counters.parse_pass_instructions("counted: 1200 9\n")


class Statistics(unittest.TestCase):
    def test_interval(self):
        found = estimate([math.exp(each) for each in (-0.1, -0.2, -0.3)])
        margin = 4.303 * 0.1 / math.sqrt(3)
        self.assertAlmostEqual(math.log(found.ratio), -0.2)
        self.assertAlmostEqual(math.log(found.interval[0]), -0.2 - margin)
        self.assertAlmostEqual(math.log(found.interval[1]), -0.2 + margin)

    def test_verdicts(self):
        for ratios, verdict in (([0.9, 0.91, 0.89], "gain"), ([1.1, 1.11, 1.09], "loss"),
                                ([0.9, 0.8, 0.99], "inconclusive"), ([0.5], "inconclusive")):
            self.assertEqual(estimate(ratios).verdict, verdict, ratios)

    def test_means_and_worst(self):
        table = summarised("", [("a", 100, 400), ("eigen", 800, 200), ("b", 100, 100)], "")
        self.assertEqual([(row[0], round(row[-1], 9)) for row in table.rows[3:]],
                         [("geometric mean", 1), ("geometric mean without eigen", 2),
                          ("worst: a", 4)])

    def test_growing_functions(self):
        stock = {"a": 10, "b": 10, "c": 10, "d": 10, "OUTLINED_FUNCTION_0": 4}
        refold = {"a": 8, "b": 10, "c": 12, "d": 16, "OUTLINED_FUNCTION_0": 40}
        self.assertEqual(growing_functions("", {"Oz": [("p", stock, refold)]}, "").rows,
                         [["Oz", 4, 1, 2, 0.5, 8, "p: d (+6)"]])


unittest.main()
