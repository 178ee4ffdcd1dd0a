# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Debian 12's source packages, fetched into the cache. It takes no privileges: apt works from a
list and an index of its own there, with the mirror that the system uses."""
import fcntl
import shutil
from pathlib import Path

from ..cache import Cache
from ..process import Command, ToolError, attempt, run

RELEASE = "bookworm"
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def apt_get(state: Path, *arguments: str) -> Command:
    places = {"Etc::SourceList": state / "sources.list", "Etc::SourceParts": "/dev/null",
              "State::Lists": state / "lists", "Cache": state}
    return ["apt-get", *(f"-oDir::{name}={path}" for name, path in places.items()), *arguments]


def download_index(state: Path) -> None:
    (state / "lists/partial").mkdir(parents=True)
    mirrors = run(["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)",
                   f"Release: {RELEASE}", "Component: main"]).stdout.split()
    problem = f"apt's sources name no mirror of '{RELEASE} main'"
    # Other vendors' repositories use the same names, but are not signed with Debian's key.
    for mirror in dict.fromkeys(mirrors):
        (state / "sources.list").write_text(
            f"deb-src [signed-by={KEYRING}] {mirror} {RELEASE} main\n")
        outcome = attempt(apt_get(state, "update", "--error-on=any"))
        if outcome.ok:
            return
        problem = outcome.describe()
    raise ToolError(f"cannot fetch Debian 12's source packages: {problem}")


def upstream_source(cache: Cache, package: str) -> Path:
    """The package's tree without Debian's patches, which change between point releases."""
    def download(tree: Path) -> None:
        state = cache.file([RELEASE], ".apt", download_index)
        run(apt_get(state, "source", "--download-only", package), cwd=tree.parent)
        archive, = (path for path in tree.parent.glob("*.orig.tar.*") if path.suffix != ".asc")
        shutil.unpack_archive(archive, tree.parent / "unpacked")
        top, = (tree.parent / "unpacked").iterdir()
        top.rename(tree)

    # Unlike a file, a directory cannot replace the one that another job has just made.
    with open(cache.directory / "debian-sources.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        return cache.file([RELEASE, package], f".{package}", download)
