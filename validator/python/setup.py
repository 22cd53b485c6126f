"""Compiles libtilejudge into the package. It is loaded with ctypes, so one wheel serves every Python.

The variables CC, CFLAGS and LDFLAGS are obeyed.
"""
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

VALIDATOR = Path(__file__).resolve().parents[1]
HEADER = VALIDATOR / "tilejudge.h"
NOT_IN_THE_LIBRARY = {"python", "web", "foreign"}
# No fused multiply-add: a seed gives the same bits on every processor.
FLAGS = ["-std=gnu11", "-D_GNU_SOURCE", f"-I{VALIDATOR.parent}", "-pthread", "-ffp-contract=off", "-fPIC",
         "-fvisibility=hidden", "-O2"]


def words(variable: str, default: str = "") -> list[str]:
    return shlex.split(os.environ.get(variable) or default)


class BuildLibrary(build_ext):  # type: ignore[misc]
    def get_ext_filename(self, fullname: str) -> str:
        return os.path.join(*fullname.split(".")) + ".so"

    def build_extension(self, ext: Extension) -> None:
        compiler = [*words("CC", "cc"), *FLAGS, f"-I{self.build_temp}", *words("CFLAGS")]

        def has(header: str) -> bool:
            return subprocess.run([*compiler, "-fsyntax-only", "-xc", "-"], capture_output=True, text=True,
                                  input=f"#include <{header}>\n").returncode == 0

        def compile_source(source: Path) -> str:
            made = Path(self.build_temp, "-".join(source.relative_to(VALIDATOR).parts)).with_suffix(".o")
            subprocess.run([*compiler, "-c", "-o", made, source], check=True)
            return str(made)

        try:
            if not has("cjson/cJSON.h"):
                sys.exit("tilejudge needs cJSON. On Debian and Ubuntu: sudo apt-get install libcjson-dev. "
                         "If it is in a folder of its own, set CFLAGS=-IFOLDER/include LDFLAGS=-LFOLDER/lib.")
        except FileNotFoundError:
            sys.exit(f'tilejudge needs a C compiler, and there is no "{compiler[0]}". '
                     "On Debian and Ubuntu: sudo apt-get install gcc")
        libraries = ["-lcjson", "-lm", *(["-liconv"] if sys.platform == "darwin" else [])]
        if has("zlib.h"):
            compiler.append("-DHAVE_ZLIB")
            libraries.append("-lz")
        sources = [source for source in sorted(VALIDATOR.glob("*/**/*.c"))
                   if source.relative_to(VALIDATOR).parts[0] not in NOT_IN_THE_LIBRARY]
        library = Path(self.get_ext_fullpath(ext.name))
        for folder in Path(self.build_temp), library.parent:
            folder.mkdir(parents=True, exist_ok=True)
        # The sources use the name that pkg-config's folder gives it.
        Path(self.build_temp, "cJSON.h").write_text("#include <cjson/cJSON.h>\n")
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            objects = list(pool.map(compile_source, sources))
        subprocess.run([*compiler, "-shared", "-o", library, *objects, *words("LDFLAGS"), *libraries],
                       check=True)


if not HEADER.exists():
    sys.exit("This folder needs the C sources around it. Install from the whole repository, or from a wheel.")
setup(version=re.findall(r'#define TILEJUDGE_VERSION "(.*)"', HEADER.read_text())[0],
      ext_modules=[Extension("tilejudge.libtilejudge", [])], cmdclass={"build_ext": BuildLibrary},
      options={"bdist_wheel": {"py_limited_api": "cp39"}})
