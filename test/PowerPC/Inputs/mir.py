# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Writing small MIR functions, and reading them back."""
import re
import subprocess


def function(name, live_in, body, live_out, header=""):
    """`body` is a list of lines; the registers are names without the dollar."""
    results = "".join(f", implicit ${register}" for register in live_out)
    lines = ["liveins: " + ", ".join(f"${register}" for register in live_in), *body,
             f"BLR implicit $lr, implicit $rm{results}"]
    return (f"---\nname: {name}\ntracksRegLiveness: true\n{header}body: |\n  bb.0:\n"
            + "".join(f"    {line}\n" for line in lines) + "...\n")


def bodies(text):
    """Each function's instructions, without labels, branches and the return."""
    skipped = re.compile(r"bb\.|liveins:|successors:|BLR|B |$")
    return {name: [line for line in map(str.strip, body.splitlines()) if not skipped.match(line)]
            for name, body in re.findall(r"^name: +(\S+)$.*?^body: +\|$(.*?)^\.\.\.", text,
                                         re.MULTILINE | re.DOTALL)}


def run(command, text="", may_fail=False, may_object=False):
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    objects = "refold-verify:" in done.stderr and not may_object
    if objects or done.returncode not in ((0, 1) if may_fail else (0,)):
        raise SystemExit(f"{' '.join(command)}: status {done.returncode}\n{done.stderr[:3000]}")
    return done


def fired(done, rule):
    """The count that -refold-stats gave."""
    found = re.search(rf"^refold: {rule} (\d+)$", done.stderr, re.MULTILINE)
    return int(found[1]) if found else 0
