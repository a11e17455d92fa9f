"""Wheels of the running Trick Arena and of plug-ins, made from their installed files."""

import base64
import csv
import hashlib
import io
import json
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from email import message_from_string
from functools import cache
from importlib.metadata import Distribution, distribution
from pathlib import Path

import arena
from arena.bundled import shipped_files
from arena.games import DEFAULT_GAMES
from arena.games.registry import OWN_PACKAGE, installed

_PLAIN_FILE_MODE = 0o100644
_DESCRIPTIONS = ("METADATA", "WHEEL", "entry_points.txt")
_PURE_WHEEL = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def packages_for(games: Iterable[str]) -> list[str]:
    """Return the installed packages that it takes to play these games, with ours first."""
    sources = filter(None, map(installed().games.get, games))
    return list(dict.fromkeys((OWN_PACKAGE, *(source.package for source in sources))))


def wheel_name(package: str) -> str:
    found = distribution(package)
    tag = message_from_string(found.read_text("WHEEL") or _PURE_WHEEL).get_all("Tag", [])[-1]
    return f"{_stem(found)}-{tag}.whl"


@cache
def wheel_of(package: str, games: tuple[str, ...]) -> bytes:
    """Return a package's wheel. Of the games added to our own folder, it has only these."""
    found = distribution(package)
    paths = _own_files(games) if package == OWN_PACKAGE else _plug_ins_files(found)
    files = {name: path.read_bytes() for name, path in sorted(paths)}
    folder = f"{_stem(found)}.dist-info"
    files[f"{folder}/WHEEL"] = _PURE_WHEEL.encode()
    files |= {f"{folder}/{n}": text.encode() for n in _DESCRIPTIONS if (text := found.read_text(n))}
    rows = [(name, _digest(content), len(content)) for name, content in files.items()]
    csv.writer(record := io.StringIO()).writerows([*rows, (f"{folder}/RECORD", "", "")])
    return zipped({**files, f"{folder}/RECORD": record.getvalue().encode()}, zipfile.ZIP_DEFLATED)


def zipped(files: Mapping[str, bytes], method: int = zipfile.ZIP_STORED) -> bytes:
    """Return a zip that holds no time of making, so the same files give the same bytes."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = _PLAIN_FILE_MODE << 16
            archive.writestr(member, content, method)
    return packed.getvalue()


def _own_files(games: tuple[str, ...]) -> Iterator[tuple[str, Path]]:
    """Yield our files, but no bot, tournament or other game that the organiser has put there."""
    for name, path in _files_below(Path(arena.__file__).parent):
        _, package, folder, *_ = *name.split("/"), ""
        is_inside = name.count("/") > 2
        is_other_game = package == "games" and folder not in (*DEFAULT_GAMES, *games)
        if not (is_inside and (package == "bundled" or is_other_game)):
            yield name, path
    yield from ((f"arena/bundled/{name}", path) for name, path in shipped_files())


def _plug_ins_files(found: Distribution) -> Iterator[tuple[str, Path]]:
    """Yield the files that pip installed. Those of an editable package stay in its own folders."""
    origin = json.loads(found.read_text("direct_url.json") or "{}")
    if found.files and not origin.get("dir_info", {}).get("editable"):
        for file in found.files:
            if _is_source(file.parts) and not file.parts[0].endswith(".dist-info"):
                yield file.as_posix(), Path(file.locate())
        return
    for source in {each.code: each for each in installed().games.values()}.values():
        if source.package == found.name:
            namespace = "".join(f"{part}/" for part in source.outermost_module.split(".")[:-1])
            yield from ((namespace + name, path) for name, path in _files_below(source.code))


def _files_below(top: Path) -> Iterator[tuple[str, Path]]:
    for path in (top, *top.rglob("*")):
        if path.is_file() and _is_source((name := path.relative_to(top.parent)).parts):
            yield name.as_posix(), path


def _is_source(parts: Iterable[str]) -> bool:
    return not any(part.startswith(".") or part == "__pycache__" for part in parts)


def _stem(found: Distribution) -> str:
    return f"{re.sub(r'[-_.]+', '_', found.name).lower()}-{found.version}"


def _digest(content: bytes) -> str:
    return (
        f"sha256={base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip('=')}"
    )
