# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The benchmark's programs. Each is a library from Debian and a workload for it."""
import functools
from dataclasses import dataclass
from pathlib import Path

from ..cache import Cache, digest
from ..cli import Workspace
from ..process import ToolError, run
from ..targets import AARCH64, PPC64LE, X86_64, Configuration, Target
from ..toolchain import Backend
from .debian_sources import upstream_source

SOURCES = Path(__file__).parent / "programs"
GOOGLETEST = "/usr/src/googletest/googletest"


@functools.cache
def headers_digest(library: Path) -> str:
    return digest([library, SOURCES / "workload.h", SOURCES / "config"])


@dataclass(frozen=True)
class Program:
    file: str
    library: str
    """Where the library's source is installed, or its directory in `package`."""
    flags: tuple[str, ...] = ()
    link_flags: tuple[str, ...] = ()
    inputs: tuple[Path, ...] = ()
    """Files that the workload reads, all in one directory."""
    rounds: int = 1
    """How many make a run of a few hundred million instructions. A microcontroller runs one."""
    package: str = ""
    """The Debian source package, for a library that no binary package holds as source."""
    units: str = ""
    """Patterns for the library's files that are compiled one by one, and not included by `file`."""
    include: str = "."
    """The directory of that library's public headers."""
    needs_linux: bool = False

    @property
    def name(self) -> str:
        return Path(self.file).stem

    @property
    def is_firmware(self) -> bool:
        return self.file.endswith(".c") and not self.needs_linux

    def arguments(self, rounds: int) -> list[str]:
        """For a run in a directory that holds the inputs."""
        return [str(rounds), *(path.name for path in self.inputs)]

    def directory(self, cache: Cache) -> Path:
        library = (upstream_source(cache, self.package) / self.library if self.package
                   else Path(self.library))
        for path in (library, *self.inputs):
            if not path.exists():
                raise ToolError(f"{self.name} needs {path}; run 'utils/setup bench'")
        return library

    def sources(self, cache: Cache) -> list[Path]:
        found = [SOURCES / self.file]
        for pattern in self.units.split():
            matches = sorted(self.directory(cache).glob(pattern))
            if not matches:
                raise ToolError(f"Debian's source of {self.package} has no {pattern}")
            found += matches
        return found

    def headers(self, cache: Cache) -> str:
        return headers_digest(self.directory(cache))

    def preprocessor_flags(self, cache: Cache) -> list[str]:
        search = [SOURCES / "config", self.directory(cache) / self.include] if self.package else []
        # Cross compilers find the libraries in the host's directory, after their own headers.
        return [*(f"-I{path}" for path in search), "-idirafter", "/usr/include", *self.flags]

    def bitcode(self, workspace: Workspace, configuration: Configuration, *flags: str) -> Path:
        """One module. Its files are optimised apart, as a build without LTO would."""
        llvm, cache = workspace.llvm, workspace.cache
        options = [*configuration.clang_flags, *self.preprocessor_flags(cache), *flags]
        modules = [llvm.bitcode(cache, source, options, self.headers(cache))
                   for source in self.sources(cache)]
        if len(modules) == 1:
            return modules[0]
        return cache.file([llvm.identity, "llvm-link", *modules], ".bc",
                          lambda output: run([llvm.tool("llvm-link"), *modules, "-o", output]))

    def cross_libraries(self, workspace: Workspace, configuration: Configuration,
                        *llc_options: str) -> list[Path]:
        """Only the host has libstb, so for other targets stock compiles the part that is used."""
        if "-lstb" not in self.link_flags:
            return []
        module = workspace.llvm.bitcode(
            workspace.cache, Path(STB, "stb_image_write.h"),
            [*configuration.clang_flags, "-DSTB_IMAGE_WRITE_IMPLEMENTATION"])
        llc = workspace.stock.for_target(configuration.target).with_options(*llc_options)
        return [llc.object(module)]

    def require_same_output(self, target: Target, stock: str, refold: str) -> None:
        if stock != refold:
            raise ToolError(f"on {target.name}, {self.name} prints {refold!r} with Refold, "
                            f"but {stock!r} with stock")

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
MBEDTLS_UNITS = """aes bignum chacha20 chachapoly cipher cipher_wrap constant_time ctr_drbg ecdh ecp
    ecp_curves gcm md platform_util poly1305 sha256 ssl_ciphersuites ssl_cli ssl_msg ssl_srv
    ssl_tls"""
LUA_UNITS = """api auxlib baselib code corolib ctype debug do dump func gc lex mathlib mem object
    opcodes parser state string strlib table tablib tm undump vm zio"""

PROGRAMS = {program.name: program for program in (
    Program("duktape.c", "/usr/share/duktape", ("-I/usr/share/duktape",),
            inputs=(SOURCES / "workload.js",)),
    Program("googletest.cpp", GOOGLETEST, (f"-I{GOOGLETEST}", f"-I{GOOGLETEST}/include"), CXX),
    Program("json.cpp", "/usr/include/nlohmann", link_flags=CXX),
    Program("eigen.cpp", "/usr/include/eigen3", ("-I/usr/include/eigen3", "-DNDEBUG"), CXX),
    Program("fmt.cpp", "/usr/include/fmt", link_flags=CXX),
    Program("stb_image.c", STB, link_flags=("-lstb",), rounds=50),
    Program("stb_vorbis.c", STB, rounds=10,
            inputs=(Path("/usr/share/sounds/freedesktop/stereo/complete.oga"),)),
    Program("stb_truetype.c", STB, rounds=9,
            inputs=(Path("/usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf"),)),
    Program("stb_image_write.c", STB),
    Program("zlib.c", ".", package="zlib", rounds=15,
            units="adler32.c crc32.c deflate.c inffast.c inflate.c inftrees.c trees.c zutil.c"),
    Program("mbedtls.c", ".", ("-DMBEDTLS_CONFIG_FILE=<mbedtls_config.h>",), package="mbedtls",
            include="include", rounds=5,
            units=" ".join(f"library/{name}.c" for name in MBEDTLS_UNITS.split())),
    Program("expat.c", "expat/lib", ("-DNDEBUG",), package="expat", rounds=30,
            units="xmlparse.c xmlrole.c xmltok.c"),
    Program("lwip.c", "src", package="lwip", include="include", rounds=100,
            units="core/*.c core/ipv4/*.c netif/ethernet.c"),
    # Lua would seed its hashes and its choice of pivots with the time.
    Program("lua.c", "src", ("-Dluai_makeseed(L)=0", "-Dl_randomizePivot()=0"), package="lua5.4",
            inputs=(SOURCES / "workload.lua",), rounds=10,
            units=" ".join(f"l{name}.c" for name in LUA_UNITS.split())),
    Program("lmdb.c", "libraries/liblmdb", ("-DNDEBUG",), package="lmdb", rounds=30,
            units="mdb.c midl.c", needs_linux=True),
)}
