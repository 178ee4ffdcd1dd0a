# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Usage: compare.py copies|spills DOCS LLC...

Compares Refold with stock for every pair of register classes, or every class that is spilled,
on each processor. Fails on a difference that is not of a kind named in DOCS. Prints the kinds.
"""
import collections
import itertools
import re
import sys

import mir

PROCESSORS = {"pwr7": "ppc64", "pwr8": "ppc64le", "pwr9": "ppc64le", "pwr10": "ppc64le",
              "future": "ppc64le", "e500": "powerpc"}

# A destination and a source from each class. The last few sources are special cases.
REGISTERS = """r3:r4 x3:x4 f1:f2 vf1:vf2 v1:v2 vsl1:vsl2 cr1:cr2 cr1gt:cr2eq s3:s4 carry:xer
    ctr:ctr ctr8:ctr8 lr:lr lr8:lr8 vrsave:vrsave :zero :zero8 g8p3:g8p4 fpair4:fpair6
    vsrp2:vsrp19 acc1:acc2 uacc1:uacc2 wacc1:wacc2 wacc_hi1:wacc_hi2 dmr3:dmr4 dmrp3:dmrp0
    dmrrow0:dmrrow1 dmrrowp0:dmrrowp1 :cr7 :cr7un :acc1 :uacc1 :vsl1""".split()

CLASSES = """gprc gprc_nor0 gprc_and_gprc_nor0 g8rc g8rc_nox0 g8rc_and_g8rc_nox0 f8rc f4rc sperc
    crrc crbitrc vrrc vrrc_with_sub_64_in_spilltovsrrc vslrc vsrc vsfrc vfrc vssrc spilltovsrrc
    g8prc vsrprc accrc uaccrc waccrc wacc_hirc dmrrc dmrprc dmrrowrc dmrrowprc""".split()


def copies():
    ends = [pair.split(":") for pair in REGISTERS]
    for (dest, _), (_, source), kill in itertools.product(ends, ends, ("killed ", "")):
        if dest and dest != source:
            name = f"{dest}.{source}.{kill.strip() or 'kept'}"
            yield name, mir.function(name, [source], [f"${dest} = COPY {kill}${source}"], [dest])


def spills():
    # The fast allocator spills whatever crosses a block boundary.
    for name in CLASSES:
        yield name, mir.function(name, [], [f"NOP implicit-def %0:{name}", "B %bb.1",
                                            "bb.1:", "NOP implicit %0"], [])


def without_kills(code):
    return [re.sub(r", implicit (killed )?\$cr\d\w+|killed ", "", line) for line in code]


def copy_difference(name, processor, stock, ours, error):
    dest, source, kill = name.split(".")
    nonsense = len(stock) == 1 and "DMMR" in stock[0] and not re.fullmatch(r"(dmr\d\.?){2}",
                                                                           f"{dest}.{source}")
    if error:
        if nonsense:
            return "No such copy"
        return "Missing feature" if re.search("feature|64-bit|SPE has no", error) else None
    if kill == "killed" and "killed" not in " ".join(ours) and "zero" not in source:
        return None
    if nonsense:
        return "New pair"
    if stock == ours:
        return "same"
    stock, ours = without_kills(stock), without_kills(ours)
    if stock == ours:
        return "Kill flag"
    if processor == "e500" and "MFCR" in ours[0]:
        stock[0] = stock[0].replace("MFOCRF", "MFCR implicit")
        if stock == ours:
            return "No `mfocrf`"
    if source == "cr7" and ours[:-1] == stock and ours[-1].endswith(" 0, 28, 31"):
        return "Field 7"
    if source == "cr7un" and [line.replace(" 32,", " 0,") for line in stock] == ours:
        return "Bit 31"
    if {dest, source} == {"acc1", "uacc1"} and ours == [line for line in stock
                                                        if "XXLOR" not in line][:1]:
        return "Priming in place"
    return None


def spill_difference(name, processor, stock, ours, error):
    if error:
        exists = {"pwr10": "vsrprc accrc uaccrc",
                  "future": "vsrprc accrc uaccrc waccrc dmrrc dmrprc", "e500": "sperc"}
        missing = {"sperc", *CLASSES[-9:]} - set(exists.get(processor, "").split())
        return "No such spill" if name in missing else None
    if stock == ours:
        return "same"
    if name.startswith("vrrc_with") and "STVX" in stock[1] and "STXV" in ours[1]:
        return "Altivec subclass"
    return None


def main():
    what, docs, llc = sys.argv[1], open(sys.argv[2]).read(), sys.argv[3:]
    cases, explain, run_pass = {"copies": (copies, copy_difference, "postrapseudos"),
                                "spills": (spills, spill_difference, "regallocfast")}[what]
    functions = dict(cases())
    unexplained = []
    for processor, triple in PROCESSORS.items():
        flags = ["-x=mir", f"-mtriple={triple}", f"-mcpu={processor}", f"-run-pass={run_pass}",
                 "-simplify-mir"]
        done = mir.run(llc + flags, "".join(functions.values()), may_fail=True)
        errors = dict(re.findall(r"error: .* in function (\S+) void \(\): (.*)", done.stderr))
        ours = mir.bodies(done.stdout)
        # Stock crashes on a class that it cannot spill.
        asked = [text for name, text in functions.items() if what == "copies" or name not in errors]
        stock = mir.bodies(mir.run(["llc"] + flags, "".join(asked), may_fail=True).stdout)
        kinds = collections.defaultdict(list)
        for name in functions:
            kind = explain(name, processor, stock.get(name), ours[name], errors.get(name))
            if kind != "same" and f"| {kind} |" not in docs:
                unexplained.append(f"{processor} {name}: {kind}\n  stock: {stock.get(name)}\n"
                                   f"  ours: {ours[name]} {errors.get(name, '')}")
            kinds[str(kind)].append(name)
        print(processor + ":", ", ".join(f"{kind} {len(kinds[kind])}" for kind in sorted(kinds)))
    sys.exit("\n".join(unexplained[:40]) or None)


main()
