# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Usage: witnesses.py CASES LLC...

Gives the checker each case, and fails unless the verdict is the one that the case names.
"""
import re
import sys

import mir

HEADER = """stack:
  - { id: 0, size: 16, alignment: 16, type: spill-slot }
  - { id: 1, size: 16, alignment: 16, type: spill-slot }
constants:
  - { id: 0, value: 'double 1.5', alignment: 8 }
  - { id: 1, value: 'double -1.5', alignment: 8 }
"""
MARKS = {"-": "frame-setup ", "+": "frame-destroy ", " ": ""}


def instruction(line):
    results, equals, rest = line[2:].rpartition(" = ")
    flags = rest.replace("fast ", "nsz reassoc nofpexcept ")
    return results + equals + MARKS[line[0]] + flags


def function(name, text):
    lines = [instruction(line) for line in text.splitlines()]
    inputs = dict.fromkeys(re.findall(r"\$(\w+)", text))
    undefined = [f"%{number}:{kind} = IMPLICIT_DEF" for number, kind in
                 dict(re.findall(r"%(\d+):(\w+)", text)).items()
                 if not re.search(rf"%{number}\S* = ", text)]
    return mir.function(name, inputs or ["r3"], undefined + lines, [], HEADER)


cases = re.findall(r"^(\w+): (.*)\n((?:[-+ ] .*\n)+)", open(sys.argv[1]).read(), re.MULTILINE)
done = mir.run(sys.argv[2:], "".join(function(name, text) for name, _, text in cases),
               may_fail=True, may_object=True)
verdicts = dict(re.findall(r"error: .* changed the meaning of '(\w+)': (.*)", done.stderr))
verdicts.update((name, "undecided") for name in
                re.findall(r"warning: .* kept the meaning of '(\w+)'", done.stderr))
wrong = [f"{name}: {verdicts.get(name, 'proved')}" for name, wanted, _ in cases
         if wanted not in verdicts.get(name, "proved")]
print(done.stderr)
sys.exit("\n".join(wrong) or None)
