# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The options and the error handling that all commands share."""
import argparse
import io
import os
import shlex
import sys
import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from .cache import Cache
from .process import ToolError
from .toolchain import Backend, Llvm

CHECKOUT = Path(__file__).resolve().parents[2]


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive whole number")
    return int(text)


def add_selection(parser: argparse.ArgumentParser, flag: str, known: Collection[str],
                  default: Collection[str] | None = None) -> None:
    """Adds an option that takes some of the `known` names, separated by commas."""
    def parse(text: str) -> list[str]:
        names = list(known if text == "all" else dict.fromkeys(text.split(",")))
        for name in names:
            if name not in known:
                raise argparse.ArgumentTypeError(f"unknown name '{name}'; known: {listed}")
        return names

    listed = ", ".join(known)
    parser.add_argument(flag, type=parse, default=list(default or known), metavar="A,B",
                        help=f"any of {listed} (default: {','.join(default or ['all'])})")


def new_parser(description: str | None, *, cached: bool = True) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--plugin", type=Path, default=CHECKOUT / "build/lib/Refold.so",
                        metavar="FILE",
                        help="Refold.so (default: the one built or installed with this command)")
    parser.add_argument("--llvm-bin", type=Path, default="/usr/lib/llvm-22/bin", metavar="DIR",
                        help="LLVM's bin directory (default: %(default)s)")
    parser.add_argument("--options", type=shlex.split, default=[], metavar="TEXT",
                        help="options for Refold's side, as in --options=-refold-conservative")
    parser.add_argument("-j", "--jobs", type=positive, default=len(os.sched_getaffinity(0)),
                        metavar="N", help="programs to run at once (default: %(default)s)")
    parser.set_defaults(cache=None)
    if cached:
        parser.add_argument("--cache", type=Path, metavar="DIR",
                            default=os.environ.get("REFOLD_CACHE", CHECKOUT / "build/cache"),
                            help="keeps bitcode and stock's results between runs "
                                 "(default: $REFOLD_CACHE, or build/cache)")
    return parser


@dataclass(frozen=True)
class Workspace:
    """The two sides of a comparison. `scratch` and Refold's results last for one run only."""

    llvm: Llvm
    stock: Backend
    refold: Backend
    cache: Cache
    scratch: Path
    jobs: int

    @property
    def sides(self) -> tuple[Backend, Backend]:
        return self.stock, self.refold

    @contextmanager
    def directory(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(dir=self.scratch) as name:
            yield Path(name)


@contextmanager
def open_workspace(arguments: argparse.Namespace) -> Iterator[Workspace]:
    with tempfile.TemporaryDirectory(prefix="refold-") as name:
        scratch = Path(name)
        llvm = Llvm(arguments.llvm_bin.resolve())
        refold = Backend(llvm, Cache(scratch / "refold"), arguments.plugin.resolve(),
                         tuple(arguments.options))
        refold.require_plugin()
        cache = Cache(arguments.cache or scratch / "cache")
        yield Workspace(llvm, Backend(llvm, cache), refold, cache, scratch, arguments.jobs)


def launch(main: Callable[[], int]) -> NoReturn:
    """Exits with 1 for what a command found wrong, and with 2 when it could not do its job."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        sys.exit(main())
    except (ToolError, OSError) as error:
        print(f"{Path(sys.argv[0]).name}: error: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
