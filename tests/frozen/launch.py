"""Runs a script or the `wye` command, and fails unless all of Wye that it imported came from PYTHONPATH.

python launch.py LISTING TARGET [ARGUMENT...] also appends the imported files to LISTING.
"""

import os
import runpy
import sys
from pathlib import Path

listing, target = sys.argv[1:3]
sys.argv = sys.argv[2:]
try:
    if target == "wye":
        from wye_cli.main import main

        main(prog_name="wye")
    else:
        runpy.run_path(target, run_name="__main__")
finally:
    roots = os.environ["PYTHONPATH"].split(os.pathsep)
    modules = [module for name, module in list(sys.modules.items()) if name.startswith("wye")]
    files = [Path(module.__file__) for module in modules]
    strays = [file for file in files if not any(map(file.is_relative_to, roots))]
    assert files and not strays, f"imported from outside {roots}: {strays}"
    with Path(listing).open("a") as lines:
        lines.writelines(f"{file}\n" for file in files)
