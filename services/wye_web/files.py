"""The client's files, compressed and named by their contents."""

import gzip
import hashlib
import posixpath
import re
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent / "static"
INDEX = "index.html"

_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".png": "image/png",
    ".webmanifest": "application/manifest+json",
    ".svg": "image/svg+xml",
}
_FOR_READERS = re.compile(rb"^ *(?:/\*.*?\*/|//[^\n]*)|^ +", re.MULTILINE | re.DOTALL)
_IMPORT = re.compile(rb'^(?:import .*|\} )from "(\.[^"]+)";', re.MULTILINE)


@dataclass(frozen=True)
class File:
    content_type: str
    plain: bytes
    gzipped: bytes
    digest: str

    @classmethod
    def of(cls, name: str, plain: bytes) -> "File":
        return cls(_TYPES[Path(name).suffix], plain, gzip.compress(plain, mtime=0), _digest(plain))


class Client:
    """All the files in a folder. `edition` changes with any of them, and is part of their addresses."""

    def __init__(self, folder: Path = FOLDER) -> None:
        self._folder = folder
        self._stamps: dict[Path, int] = {}
        self.edition = ""
        self.files: dict[str, File] = {}

    def refresh(self) -> None:
        """Read the folder again if it has changed, so that an edit needs no restart."""
        paths = sorted(path for path in self._folder.rglob("[!.]*") if path.suffix in _TYPES)
        stamps = {path: path.stat().st_mtime_ns for path in paths}
        if stamps == self._stamps:
            return
        names = {path.relative_to(self._folder).as_posix(): path for path in paths}
        files = {name: File.of(name, _as_served(path)) for name, path in names.items()}
        edition = _digest(" ".join(name + file.digest for name, file in files.items()).encode())
        # Without these, a browser learns of each level of imports one round trip at a time.
        links = [f'<link rel="modulepreload" href="static/{name}">' for name in _imports(files, "main.js")]
        page = files[INDEX].plain.decode().replace("<!-- preloads -->", "\n    ".join(links))
        files[INDEX] = File.of(INDEX, page.replace('"static/', f'"static/{edition}/').encode())
        self._stamps, self.edition, self.files = stamps, edition, files


def _as_served(path: Path) -> bytes:
    """Read a file, less the indents and comments that start its lines of code. Lines keep their numbers."""
    content = path.read_bytes()
    if path.suffix not in (".js", ".css"):
        return content
    return _FOR_READERS.sub(lambda found: b"\n" * found[0].count(b"\n"), content)


def _imports(files: dict[str, File], first: str) -> list[str]:
    found = [first]
    for name in found:
        for target in _IMPORT.findall(files[name].plain):
            imported = posixpath.normpath(posixpath.join(posixpath.dirname(name), target.decode()))
            if imported in files and imported not in found:
                found.append(imported)
    return found[1:]


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
