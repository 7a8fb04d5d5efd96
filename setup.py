"""Compiles the kernels. Everything else about the package is in pyproject.toml."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

LIBRARY = Path("shared")

# No -march flag, so that a wheel or an image runs on any processor of its kind. Fused multiply-adds
# are off because they round differently, and a seed must give the same game compiled or not.
FLAGS = [] if sys.platform == "win32" else ["-O3", "-g0", "-ffp-contract=off"]

kernels = cythonize(
    [
        Extension(
            ".".join(source.relative_to(LIBRARY).with_suffix("").parts),
            [source.as_posix()],
            extra_compile_args=FLAGS,
        )
        for source in sorted(LIBRARY.glob("wye/**/kernel*.py"))
    ],
    build_dir="build/cython",
    include_path=[str(LIBRARY)],
    compiler_directives={"language_level": 3},
)
for kernel in kernels:
    kernel.optional = True  # without a C compiler, the same source runs as plain Python

setup(ext_modules=kernels, options={"build_ext": {"parallel": os.cpu_count()}})
