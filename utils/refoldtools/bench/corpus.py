# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The benchmark's programs. Each is one file that holds a library and a workload for it."""
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..cache import digest
from ..cli import Workspace
from ..process import ToolError, run
from ..targets import AARCH64, PPC64LE, X86_64, Configuration, Target
from ..toolchain import Backend

SOURCES = Path(__file__).parent / "programs"
GOOGLETEST = "/usr/src/googletest/googletest"


@dataclass(frozen=True)
class Program:
    file: str
    library: str
    """Where the library's Debian package puts its source."""
    flags: tuple[str, ...] = ()
    link_flags: tuple[str, ...] = ()
    inputs: tuple[Path, ...] = ()
    """Files that the workload reads. Its arguments are a number of rounds, then these."""

    @property
    def name(self) -> str:
        return Path(self.file).stem

    @cached_property
    def headers(self) -> str:
        for path in (Path(self.library), *self.inputs):
            if not path.exists():
                raise ToolError(f"{self.name} needs {path}; run 'utils/setup bench'")
        return digest([Path(self.library), SOURCES / "workload.h"])

    def bitcode(self, workspace: Workspace, configuration: Configuration, *flags: str) -> Path:
        # Cross compilers find the libraries in the host's directory, after their own headers.
        return workspace.llvm.bitcode(
            workspace.cache, SOURCES / self.file,
            [*configuration.clang_flags, "-idirafter", "/usr/include", *self.flags, *flags],
            self.headers)

    def link(self, backend: Backend, target: Target, module: Path, output: Path,
             *flags: str) -> Path:
        inputs = [str(backend.object(module)), *self.link_flags, *flags]
        run([f"{target.triple}-gcc", "-fuse-ld=gold", "-no-pie", *inputs, "-lm", "-o", output])
        return output


# Those of the published figures and their means.
CONFIGURATIONS = {configuration.name: configuration for configuration in
                  (Configuration(target, level) for target in (X86_64, AARCH64, PPC64LE)
                   for level in ("O2", "Oz"))}

CXX = ("-lstdc++",)
STB = "/usr/include/stb"

PROGRAMS = {program.name: program for program in (
    Program("duktape.c", "/usr/share/duktape", ("-I/usr/share/duktape",),
            inputs=(SOURCES / "workload.js",)),
    Program("googletest.cpp", GOOGLETEST, (f"-I{GOOGLETEST}", f"-I{GOOGLETEST}/include"), CXX),
    Program("json.cpp", "/usr/include/nlohmann", link_flags=CXX),
    Program("eigen.cpp", "/usr/include/eigen3", ("-I/usr/include/eigen3", "-DNDEBUG"), CXX),
    Program("fmt.cpp", "/usr/include/fmt", link_flags=CXX),
    Program("stb_image.c", STB, link_flags=("-lstb",)),
    Program("stb_vorbis.c", STB,
            inputs=(Path("/usr/share/sounds/freedesktop/stereo/complete.oga"),)),
    Program("stb_truetype.c", STB,
            inputs=(Path("/usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf"),)),
    Program("stb_image_write.c", STB),
)}
