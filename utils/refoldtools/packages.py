# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Installing the Debian packages that a command needs."""
import subprocess
import sys

from .cli import CHECKOUT
from .process import ToolError


def install(*groups: str) -> None:
    """Installs what is missing of these groups of utils/packages.txt."""
    # Not captured, since it takes long and sudo may ask for a password.
    if subprocess.run([CHECKOUT / "utils/setup", *groups], stdout=sys.stderr).returncode:
        raise ToolError(f"'utils/setup {' '.join(groups)}' failed")
