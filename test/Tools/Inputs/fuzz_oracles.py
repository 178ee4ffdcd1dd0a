# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The fuzzers' oracles, on inputs that are known to be wrong. Takes the options of utils/fuzz."""
import sys
import unittest
from dataclasses import replace

from refoldtools import cli
from refoldtools.fuzz.arms import check
from refoldtools.fuzz.arms.nomerge import calls_to_keep_apart
from refoldtools.fuzz.arms.outline import Arm, Fork, Outline, Step
from refoldtools.fuzz.batch import check_batch
from refoldtools.fuzz.trial import Failure, Fault, Trial, Unusable, compile_failure
from refoldtools.process import Outcome
from refoldtools.targets import X86_64

MODE = check.Mode(X86_64, X86_64.clang_flags, "sroa", (), X86_64.object_flags, executed=True,
                  debug=False, outlines=False)


def function(seed, *steps):
    """One arm for each step."""
    arms = tuple(Arm(selector, (step,)) for selector, step in enumerate(steps, 1))
    return Outline(seed, "", 0, Fork.SWITCH, (), arms, (), loop=False, strict=False, attribute="")


class WithTrial(unittest.TestCase):
    def setUp(self):
        self.trial = Trial(workspace, self.enterContext(workspace.directory()))


class Driver(WithTrial):
    """An arm gets what it needs, and nothing that only its neighbour needs."""

    KEPT = {"ALIGN2": "(uintptr)in % 2 == 0", "ALIGN16": "(uintptr)out % 16 == 0",
            "SMALL": "a < 256", "EXACT": "f == (int)f", "DISJOINT": "(void *)alias != word",
            "VALID": "maybe", "DIVISOR": "divisor"}

    def test_promises(self):
        check.check(MODE, [
            function(seed, Step(f"if (!({kept})) __builtin_trap();", (need,)),
                     Step(f"if ({kept}) __builtin_trap();"), Step("__builtin_trap();", ("NEVER",)))
            for seed, (need, kept) in enumerate(self.KEPT.items())], self.trial)

    def test_what_fails_with_stock_is_set_aside(self):
        quiet, trap = Step("m->i[0] = 1;"), Step("__builtin_trap();")
        check_batch(self.trial, [function(1, quiet, quiet), function(2, quiet, trap)],
                    lambda functions, trial: check.check(MODE, functions, trial))
        error, = self.trial.set_aside
        self.assertRegex(str(error), "in f2$")


class SameCode(WithTrial):
    def test_a_difference_that_stock_lacks(self):
        for name, value in (("plain.ll", 1), ("other.ll", 2)):
            (self.trial.directory / name).write_text(f"define i32 @f() {{ ret i32 {value} }}")
        plain, other = ([*X86_64.llc_flags, "-filetype=obj", name]
                        for name in ("plain.ll", "other.ll"))
        self.trial.compile(plain, "refold.o")
        self.trial.require_same_code(plain, other)
        with self.assertRaisesRegex(Failure, "changes the code of f"):
            self.trial.require_same_code(other, other)


class Shrinking(WithTrial):
    def test_keeps_to_one_kind_of_fault(self):
        def fail(functions, trial):
            texts = [step.text for each in functions for arm in each.arms for step in arm.steps]
            (trial.directory / "kept").write_text(" ".join(texts))
            trial.rejections.append(Failure(Fault.CHECKER, "rejected"))
            if "bad" in texts:
                raise Failure(Fault.BEHAVIOUR, "wrong")

        good, bad = Step("good"), Step("bad")
        with self.assertRaisesRegex(Failure, "wrong"):
            check_batch(self.trial, [function(1, good, good), function(2, good, bad, good)], fail)
        self.assertEqual((self.trial.directory / "kept").read_text(), "bad")

    def test_an_unusable_batch_is_no_failure(self):
        def refuse(functions, trial):
            raise Unusable("names no function")

        with self.assertRaises(Unusable):
            check_batch(self.trial, [function(1), function(2)], refuse)


class Kinds(unittest.TestCase):
    def test_compile_failures(self):
        rejected = Outcome("llc", 1, "", "error: refold-verify: 'P' changed the meaning of 'f'\n")
        for outcome, fault in (
                (rejected, Fault.CHECKER), (replace(rejected, status=-11), Fault.CRASH),
                (replace(rejected, stderr=rejected.stderr + "error: other\n"), Fault.CRASH),
                (replace(rejected, stderr="*** Bad machine code: x", status=-6), Fault.VERIFIER),
                (replace(rejected, status=None), Fault.TIMEOUT)):
            self.assertIs(compile_failure(outcome).fault, fault)

    def test_calls_to_keep_apart(self):
        self.assertEqual(calls_to_keep_apart(
            "define void @f(ptr %p) #0 {\n  call void @g() #1\n  tail call void @g() #1, !dbg !2\n"
            "  call void @g() #0\n  call void @g()\n  call void @h()\n  call void %p() #1\n}\n"
            "attributes #0 = { nounwind }\nattributes #1 = { nomerge nounwind }\n"),
            {("f", "g"): 3})


with cli.open_workspace(cli.new_parser(__doc__).parse_args()) as workspace:
    unittest.main(argv=sys.argv[:1])
