# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Sketches as LLVM IR, for any target. Only here are exceptions really thrown."""
from collections.abc import Sequence

from .dialect import SsaWriter, variants
from .sketch import Exit, Sketch

SLOT = "{t} = getelementptr i8, ptr {m}, i64 {s};"


class IrWriter(SsaWriter):
    SUFFIX = ".ll"
    PREFIX = "%v"
    MEMORY = "%m"
    ENTRY_VALUES = ("%p", "%q", "%first")
    CONDITIONS = ("eq", "ne", "slt", "sge", "ult", "ugt")
    LOCATION = "#dbg_value(i64 {a}, !{variable}, !DIExpression(), !{location})"
    PAD = ("{t} = landingpad {{ptr, i32}} catch ptr null;"
           "{u} = extractvalue {{ptr, i32}} {t}, 0; call void @caught(ptr {u})")
    FLAG_READERS = ["{t} = icmp {cc} i64 {a}, {b}; {d} = select i1 {t}, i64 {a}, i64 {i}"]
    FAMILIES = [
        variants("{d} = ? i64 {a}, {b}", "add", "sub", "xor", "or", "mul"),
        variants("{d} = ? i64 {a}, {i}", "add", "shl", "ashr", "mul"),
        FLAG_READERS,
        variants("{t} = trunc i64 {a} to ?; {u} = add ? {t}, {i}; {d} = sext ? {u} to i64",
                 "i8", "i16", "i32"),
        variants("{t} = or i64 {b}, 1; {d} = ? i64 {a}, {t}", "udiv", "urem"),
        # Stock gives each use of a frozen poison another value, so none may reach the output.
        ['{t} = freeze i64 poison; {u} = add i64 {t}, {a}; {d} = xor i64 {a}, {b};'
         'call void asm sideeffect "", "r"(i64 {u})',
         "{t} = freeze i64 {b}; {u} = add i64 {t}, {a}; {d} = sub i64 {u}, {t}"],
        variants("{t} = sitofp i64 {a} to double; {u} = fmul ? double {t}, 0.25;"
                 "{d} = fptosi double {u} to i64", "", "nnan"),
        ["{t} = load <2 x i64>, ptr {m}, align 8;"
         "{u} = insertelement <2 x i64> {t}, i64 {a}, i32 1;"
         "{v} = add <2 x i64> {t}, {u}; store <2 x i64> {v}, ptr {m}, align 8"],
        [*variants(SLOT + "{d} = load ? i64, ptr {t}", "", "", "volatile"),
         SLOT + "{u} = load atomic i32, ptr {t} acquire, align 8; {d} = zext i32 {u} to i64"],
        [*variants(SLOT + "store ? i64 {a}, ptr {t}", "", "", "volatile"),
         SLOT + "{u} = trunc i64 {a} to i32; store atomic i32 {u}, ptr {t} release, align 8"],
        ["{t} = and i64 {b}, 24; {u} = getelementptr i8, ptr {m}, i64 {t}; store i64 {a}, ptr {u}"],
        variants("{d} = call i64 @?", "observe(i64 {a})", "observe(i64 {i})",
                 "observe_other(i64 {a})"),
        variants("{d} = call i64 @observe_many(" + "i64 {i}, i64 {a}, " * 4 + "i64 {b}, i64 ?)",
                 "{a}", "7"),
        ['{d} = call i64 asm "", "=r,0"(i64 {a})',
         '{d} = call i64 asm sideeffect "", "=&r,0,r"(i64 {a}, i64 {b})'],
    ]
    EXITS = {
        Exit.RETURN: ["ret i64 {a}"],
        Exit.TAIL_CALL: ["{t} = tail call i64 @observe(i64 {a}); ret i64 {t}"],
        Exit.NO_RETURN: variants("call void @leave(i64 ?); unreachable", "{a}", "{i}"),
        Exit.JUMP: ["br label {x}"],
        Exit.BRANCH: variants("{t} = and i64 {a}, 7; {u} = icmp {cc} i64 {t}, {i};"
                              "br i1 {u}, label {x}, label {y}?", "",
                              ', !prof !{{!"branch_weights", i32 1, i32 2000}}'),
        Exit.LOOP: ["{t} = getelementptr i8, ptr {m}, i64 {fuel}; {u} = load i64, ptr {t};"
                    "{v} = sub i64 {u}, 1; store i64 {v}, ptr {t}; {w} = icmp sgt i64 {v}, 0;"
                    "br i1 {w}, label {x}, label {y}"],
        Exit.SWITCH: ["{t} = and i64 {a}, 3; switch i64 {t}, label {x} "
                      "[i64 1, label {y} i64 2, label {z}]"],
        Exit.INVOKE: ["invoke void @maybe_throw(i64 {a}) to label {x} unwind label {y}"],
    }

    def label(self, index: int) -> str:
        return f"%b{index}"

    def phi(self, result: str, inputs: Sequence[tuple[str, str]]) -> str:
        return f"{result} = phi i64 " + ", ".join(f"[{value}, {block}]" for value, block in inputs)

    def function(self) -> str:
        bodies = self.bodies()
        bodies[0].insert(0, "%first = load i64, ptr %m")
        return self.definition("\n".join("\n  ".join([f"b{index}:", *bodies[index]])
                                         for index in self.sketch.layout))

    @classmethod
    def module(cls, sketches: Sequence[Sketch], debug: bool = False) -> str:
        writers = [cls(sketch, number, debug) for number, sketch in enumerate(sketches)]
        return cls.ir_module([writer.function() for writer in writers],
                             [writer.name for writer in writers], debug)


class NoUnwindIrWriter(IrWriter):
    """For a target without a C++ library. A call's result decides whether its pad is entered."""

    UNWINDING = "nounwind"
    PAD = "{t} = call i64 @observe_other(i64 1)"
    EXITS = {**IrWriter.EXITS, Exit.INVOKE: [
        "{t} = call i64 @observe(i64 {a}); {u} = trunc i64 {t} to i1;"
        "br i1 {u}, label {x}, label {y}"]}
