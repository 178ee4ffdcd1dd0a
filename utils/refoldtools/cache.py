# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Results stored under a hash of everything that went into them."""
import hashlib
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path


def digest(parts: Iterable[str | Path]) -> str:
    """Hashes strings by their text, and paths by the contents of the files at or below them."""
    whole = hashlib.sha256()
    for part in parts:
        if isinstance(part, str):
            whole.update(hashlib.sha256(part.encode()).digest())
            continue
        files = sorted(filter(Path.is_file, part.rglob("*"))) if part.is_dir() else [part]
        for file in files:
            whole.update(hashlib.sha256(file.read_bytes()).digest())
    return whole.hexdigest()[:32]


class Cache:
    """A directory that several threads and processes may fill at once."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory.resolve()
        self.directory.mkdir(parents=True, exist_ok=True)

    def file(self, key: Iterable[str | Path], suffix: str, make: Callable[[Path], object]) -> Path:
        """The file for `key`, which `make` writes if it is not there yet."""
        path = self.directory / (digest(key) + suffix)
        if not path.exists():
            with tempfile.TemporaryDirectory(dir=self.directory) as scratch:
                draft = Path(scratch, path.name)
                make(draft)
                draft.replace(path)
        return path

    def text(self, key: Iterable[str | Path], make: Callable[[], str]) -> str:
        return self.file(key, ".txt", lambda path: path.write_text(make())).read_text()
