"""Compiles the kernels: every `_name.py` that has a `_name.pyi` beside it."""

import os
import runpy
from pathlib import Path
from tempfile import TemporaryDirectory

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

SOURCES = Path("src")
STAMPS = runpy.run_path(str(SOURCES / "tagsmith" / "core" / "build.py"))
CHECKED = bool(os.environ.get("TAGSMITH_CHECKED"))  # bounds checks, for fuzzing
# These let maxima and square roots vectorise. Kernels see no infinity; sums keep their order.
VECTORISING = ["-fno-math-errno", "-fno-trapping-math", "-ffinite-math-only", "-fno-signed-zeros"]
# The empty statement stops GCC from dropping calls to a function that does nothing but prefetch.
PREFETCH = '({__builtin_prefetch(at); __asm__ volatile("");})'
NO_COMPILER = """
Building tagsmith from source needs a C compiler and Python's headers. Install them and try again:
  Debian, Ubuntu   sudo apt install build-essential python3-dev
  Fedora, RHEL     sudo dnf install gcc python3-devel
  Alpine           apk add build-base python3-dev
  conda            conda install c-compiler
  macOS            xcode-select --install
  Windows          Microsoft C++ Build Tools, with "Desktop development with C++"
"""


class BuildKernels(build_ext):
    def build_extensions(self) -> None:
        is_msvc = self.compiler.compiler_type == "msvc"
        self.compiler.define_macro("prefetch(at)", "" if is_msvc else PREFETCH)
        if not is_msvc:
            flags = [
                *(["-O1", "-g1"] if CHECKED else ["-O3", "-funroll-loops", "-g0"]),
                *VECTORISING,
            ]
            for extension in self.extensions:
                extension.extra_compile_args = flags
        try:
            super().build_extensions()
        except (BaseError, CCompilerError):
            self.require_compiler()
            raise

    def require_compiler(self) -> None:
        """Tells a missing tool from a fault in a kernel."""
        with TemporaryDirectory() as folder:
            probe = Path(folder, "probe.c")
            probe.write_text("#include <Python.h>\n")
            try:
                self.compiler.compile([str(probe)], output_dir=folder)
            except (BaseError, CCompilerError):
                raise SystemExit(NO_COMPILER) from None

    def run(self) -> None:
        self.parallel = self.parallel or os.cpu_count()
        super().run()
        built = (SOURCES if self.inplace else Path(self.build_lib)) / "tagsmith"
        (built / STAMPS["STAMP_FILE"]).write_text(STAMPS["fingerprints"](SOURCES / "tagsmith"))


kernels = [
    Extension(".".join(stub.relative_to(SOURCES).with_suffix("").parts), [str(stub)[:-1]])
    for stub in sorted(SOURCES.glob("tagsmith/*/_*.pyi"))
]
setup(
    cmdclass={"build_ext": BuildKernels},
    ext_modules=cythonize(
        kernels,
        build_dir="build/checked" if CHECKED else "build/c",
        include_path=[str(SOURCES)],
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
        },
    ),
)
