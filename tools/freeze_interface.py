"""Freeze this release's public interface, so that every later one is tested against it.

    python -m tools.freeze_interface

Writes tests/frozen/interface/VERSION from the `wye` that Python imports: the OpenAPI document, the commands,
the library's names, the metrics, and the sources that the client, `wye bot` and `wye verify` need.
"""

import gzip
import io
import json
import sys
import tarfile
import tempfile
from pathlib import Path

import wye
import wye_cli
from tests.frozen import public
from tests.frozen.programs import Programs
from tests.support.people import ok
from tests.support.processes import Up

FROZEN = Path(__file__).parent.parent / "tests" / "frozen" / "interface"


def main() -> None:
    target = FROZEN / wye.__version__
    if target.exists():
        sys.exit(f"{target} exists, and what is frozen is never made again. Raise the version first.")
    roots = [Path(package.__path__[0]).parent for package in (wye, wye_cli)]
    with tempfile.TemporaryDirectory() as scratch, Up(Path(scratch)) as up:
        programs = Programs(roots, up, Path(scratch))
        programs.tour()
        programs.bot()
        programs.verify("yspahan")
        sources = archive(programs.imported(), roots)
        parts = {
            "openapi": ok(up.stranger.get("/openapi.json")),
            "commands": public.describe_commands(),
            "library": public.describe_library(),
            "metrics": public.describe_metrics(up),
        }
    target.mkdir(parents=True)
    (target / "programs.tar.gz").write_bytes(sources)
    for name, part in parts.items():
        (target / f"{name}.json").write_text(json.dumps(part, indent=1, ensure_ascii=False) + "\n", "utf-8")


def archive(files: list[Path], roots: list[Path]) -> bytes:
    """Pack files under their paths from `roots`, with no owner or time, so that the bytes repeat."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as tar:
        for file in files:
            root = next(filter(file.is_relative_to, roots))
            entry, content = tarfile.TarInfo(file.relative_to(root).as_posix()), file.read_bytes()
            entry.size = len(content)
            tar.addfile(entry, io.BytesIO(content))
    return gzip.compress(packed.getvalue(), mtime=0)


if __name__ == "__main__":
    main()
