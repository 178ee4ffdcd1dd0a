# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""LLVM's tools, and llc with or without Refold."""
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from .cache import Cache
from .process import Command, ToolError, attempt, run
from .targets import Target


@dataclass(frozen=True)
class Llvm:
    bindir: Path

    def tool(self, name: str) -> Path:
        path = self.bindir / name
        if not path.exists():
            raise ToolError(f"{path} does not exist; give LLVM's bin directory with --llvm-bin")
        return path

    @cached_property
    def version(self) -> str:
        return run([self.tool("llc"), "--version"]).stdout.splitlines()[0].strip()

    @cached_property
    def identity(self) -> str:
        """Tells one build of LLVM from another in cache keys."""
        llc = self.tool("llc").resolve()
        return f"{self.version} {llc} {llc.stat().st_mtime_ns}"

    def bitcode(self, cache: Cache, source: Path, flags: Sequence[str],
                headers: str = "") -> Path:
        """Optimised bitcode for C or C++. `headers` is a digest of what the source includes."""
        language = "c" if source.suffix in (".c", ".h") else "c++"

        # From standard input, so that the bitcode does not depend on where the source lies.
        def make(output: Path) -> None:
            run([self.tool("clang"), *flags, "-w", "-c", "-emit-llvm", "-o", output,
                 "-x", language, "-"], stdin=source.read_bytes(), cwd=source.parent)
        return cache.file([self.identity, source, headers, language, *flags], ".bc", make)


@dataclass(frozen=True)
class Backend:
    """llc, stock or with the plugin, and the cache that its results go to."""

    llvm: Llvm
    cache: Cache
    plugin: Path | None = None
    options: tuple[str, ...] = ()

    OBJECT_FLAGS = ("-O2", "-relocation-model=pic", "-filetype=obj")
    object_flags: tuple[str, ...] = OBJECT_FLAGS

    @property
    def name(self) -> str:
        return "Refold" if self.plugin else "stock"

    def with_options(self, *options: str) -> "Backend":
        return replace(self, options=self.options + options)

    def for_target(self, target: Target) -> "Backend":
        return replace(self, object_flags=tuple(target.object_flags))

    def command(self, *arguments: str | Path) -> Command:
        load = [f"-load={self.plugin}"] if self.plugin else []
        return [self.llvm.tool("llc"), *load, *self.options, *arguments]

    def object_command(self, module: Path, output: Path) -> Command:
        return self.command(*self.object_flags, module, "-o", output)

    def key(self, module: Path) -> list[str | Path]:
        return [self.llvm.identity, self.name, *self.options, *self.object_flags, module]

    def object(self, module: Path) -> Path:
        return self.cache.file(self.key(module), ".o",
                               lambda output: run(self.object_command(module, output)))

    def require_plugin(self) -> None:
        """llc only warns about a plugin that it cannot load, and would be compared with itself."""
        if not self.plugin or not self.plugin.is_file():
            raise ToolError(f"{self.plugin} does not exist; build it, or name it with --plugin")
        # Without the plugin, one of its options is an error.
        outcome = attempt(self.with_options("-refold-stats").command("-filetype=null"))
        if not outcome.ok:
            raise ToolError(f"{self.llvm.tool('llc')} does not run {self.plugin}\n{outcome.stderr}")
