# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""What a GCC cross compiler knows and its command line does not say."""
import os
import re
import shlex
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from ..process import ToolError, attempt, run

# The options that choose among GCC's libraries and headers.
MULTILIB = re.compile(r"-m.*|--?specs=.*|--sysroot=.*|-B.+|-nostdinc.*|-f(no-)?short-enums"
                      r"|--(picolibc|oslib|crt0).*")
SEARCH_LIST = re.compile(r"#include <\.\.\.> search starts here:\n(.*?)End of search", re.DOTALL)
OWN_HEADERS = re.compile(r".*/gcc(-cross)?/[^/]+/[^/]+/include(-fixed)?")


def multilib_flags(arguments: Sequence[str]) -> tuple[str, ...]:
    return tuple(filter(MULTILIB.fullmatch, arguments))


@cache
def implied_flags(gcc: str, flags: tuple[str, ...], is_cxx: bool, directory: Path) -> list[str]:
    """Gives Clang that compiler's libraries' headers, and its size of enums."""
    outcome = attempt([gcc, *flags, "-E", "-v", "-dM", "-x", "c++" if is_cxx else "c", "-"],
                      cwd=directory, env=os.environ | {"LC_ALL": "C"})
    listed = SEARCH_LIST.search(outcome.stderr)
    if not outcome.ok or not listed:
        reasons = [line for line in outcome.stderr.splitlines() if "error" in line]
        raise ToolError(f"{gcc} does not name its headers: {' '.join(reasons) or outcome.ending}")
    implied, option = ["-nostdlibinc"], "-isystem"
    for line in listed[1].splitlines():
        path = os.path.realpath(directory / line.strip())
        if OWN_HEADERS.fullmatch(path):
            # Clang's own headers take this place in the order.
            option = "-idirafter"
        else:
            implied += [option, path]
    return implied + ["-fshort-enums"] * ("__ARM_SIZEOF_MINIMAL_ENUM 1" in outcome.stdout)


def for_lld(link: Sequence[str]) -> list[str]:
    """What GCC would give its linker, less what lld refuses: its specs nest groups."""
    commands = [line for line in run([*link, "-###"]).stderr.splitlines() if line.startswith(" ")]
    return [word for word in shlex.split(commands[-1])[1:]
            if word not in ("--start-group", "--end-group", "-(", "-)", "-fno-lto")]
