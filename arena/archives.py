"""Reading strangers' zips and tarballs, in bounded time, memory and disk."""

import gzip
import io
import re
import stat
import struct
import tarfile
import tempfile
import time
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from arena.errors import InputError
from arena.sandbox.program import MEGABYTE
from arena.text import quoted

TAR_SUFFIXES = (".tar.gz", ".tgz", ".tar")
SUFFIXES = (".zip", *TAR_SUFFIXES)
MAX_LISTING_SECONDS = 30
MAX_TAR_HEADER_BYTES = 32 * 1024

_MEAN_NAME_LENGTH = 200
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, struct.error),
    *(EOFError, NotImplementedError, ValueError, IndexError, OverflowError),
)
_GZIP_MAGIC = b"\x1f\x8b"
_ZIP_DIRECTORY_ENTRY = b"PK\x01\x02"
_ZIP_ENCRYPTED, _ZIP_UTF8 = 0x1, 0x800
_ZIP_UNICODE_PATH = 0x7075
_ZIP_MADE_ON_UNIX_OR_MACOS = (3, 19)

Parts = tuple[str, ...]
Opener = Callable[[], AbstractContextManager[IO[bytes]]]


class Member(NamedTuple):
    parts: Parts
    size: int
    is_plain_file: bool
    open: Opener

    def copy_to(self, target: Path) -> None:
        """Write it to a new file. An archive may understate a size, so no more is asked for."""
        with self.open() as original, target.open("xb") as copy:
            for start in range(0, self.size, MEGABYTE):
                copy.write(original.read(min(MEGABYTE, self.size - start)))


class ArchiveLimits(NamedTuple):
    megabytes: int = 500
    """The limit on the file, and on a tarball's content. A zip's sizes are left to the caller."""
    entries: int = 200_000

    def require_entries(self, count: int) -> None:
        if count > self.entries:
            raise InputError(f"it lists more than the limit of {self.entries:,} files and folders.")


def is_archive(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


def without_suffix(name: str) -> str:
    """Return a file's name without its ending, which for a tarball may have two parts."""
    return name[: -len(".tar.gz")] if name.lower().endswith(".tar.gz") else Path(name).stem


@contextmanager
def members_of(source: Path, limits: ArchiveLimits) -> Iterator[list[Member]]:
    """Yield all but the folders of a tarball, or of a zip if it is not named as a tarball."""
    is_tarball = source.name.lower().endswith(TAR_SUFFIXES)
    kind = "tarball" if is_tarball else "zip"
    if source.stat().st_size > limits.megabytes * MEGABYTE:
        raise InputError(f"the {kind} is larger than the limit of {limits.megabytes} MB.")
    with ExitStack() as stack:
        file = stack.enter_context(source.open("rb"))
        with _refusing_damage(kind):
            listed = (_in_tarball if is_tarball else _in_zip)(file, limits, stack)
            members = list(_members(listed, kind, limits))
        yield members


class _Listed(NamedTuple):
    name: str
    size: int
    is_plain_file: bool
    open: Callable[[], IO[bytes] | None]


def _members(listed: Iterable[_Listed], kind: str, limits: ArchiveLimits) -> Iterator[Member]:
    deadline = time.monotonic() + MAX_LISTING_SECONDS
    room = limits.entries * _MEAN_NAME_LENGTH
    for count, each in enumerate(listed, start=1):
        limits.require_entries(count)
        if (room := room - len(each.name)) < 0 or time.monotonic() > deadline:
            raise InputError(f"the {kind}'s list of files is too long to read. Leave some out.")
        name = each.name.replace("\\", "/")
        parts = tuple(part for part in name.split("/") if part not in ("", "."))
        if ".." in parts or re.match(r"/.|[A-Za-z]:", name):
            raise InputError(f"the {kind} holds a path that leads outside it: {quoted(name)}.")
        if each.size < 0 or "\0" in name:
            raise ValueError("a file has an impossible name or size")
        if parts and not name.endswith("/"):
            yield Member(parts, each.size, each.is_plain_file, partial(_opened, each, kind))


@contextmanager
def _opened(listed: _Listed, kind: str) -> Iterator[IO[bytes]]:
    with _refusing_damage(kind), listed.open() or io.BytesIO() as content:
        yield content


@contextmanager
def _refusing_damage(kind: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise InputError(f"the {kind} is damaged: {quoted(str(error))}. Make it again.") from None


def _blocks(file: IO[bytes] | gzip.GzipFile) -> Iterator[bytes]:
    return iter(partial(file.read, MEGABYTE), b"")


def _in_zip(file: IO[bytes], limits: ArchiveLimits, stack: ExitStack) -> Iterator[_Listed]:
    # This comes before zipfile lists them all.
    limits.require_entries(sum(block.count(_ZIP_DIRECTORY_ENTRY) for block in _blocks(file)))
    archive = stack.enter_context(zipfile.ZipFile(file))
    for member in archive.infolist():
        is_plain = stat.S_IFMT(member.external_attr >> 16) in (0, stat.S_IFREG)
        opener = partial(_open_in_zip, archive, member)
        yield _Listed(_name_in_zip(member), member.file_size, is_plain, opener)


def _name_in_zip(member: zipfile.ZipInfo) -> str:
    """Return a name in the encoding that the zip states, or that the system which made it uses."""
    if member.flag_bits & _ZIP_UTF8:
        return member.filename
    raw, extra, at = member.orig_filename.encode("cp437"), member.extra, 0
    while at + 4 <= len(extra):
        field, size = struct.unpack_from("<HH", extra, at)
        value, at = extra[at + 4 : at + 4 + size], at + 4 + size
        # The checksum shows that no other program has renamed the file since.
        if field == _ZIP_UNICODE_PATH and value[:5] == struct.pack("<BI", 1, zlib.crc32(raw)):
            return (value[5:] or raw).decode(errors="surrogateescape")
    if member.create_system in _ZIP_MADE_ON_UNIX_OR_MACOS:
        return raw.decode(errors="surrogateescape")
    return member.filename


def _open_in_zip(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    # Other methods unpack a whole block at once, however large it turns out.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("the zip uses an unusual compression. Make it with plain deflate.")
    if member.flag_bits & _ZIP_ENCRYPTED:
        raise InputError("the zip has a password. Make it again without one.")
    if not 0 <= member.header_offset <= archive.start_dir:
        raise ValueError("a file lies outside it")
    return archive.open(member)


class _Tarball(io.FileIO):
    """A file that bounds what is read for one header, since tarfile trusts a header's own size."""

    allowance: float = MAX_TAR_HEADER_BYTES

    def read(self, size: int | None = -1) -> bytes:
        self.allowance -= size or 0
        if size is None or size < 0 or self.allowance < 0:
            raise ValueError(f"a header is longer than {MAX_TAR_HEADER_BYTES:,} bytes")
        return super().read(size)


def _in_tarball(file: IO[bytes], limits: ArchiveLimits, stack: ExitStack) -> Iterator[_Listed]:
    # Browsers unpack a download's gzip and keep its name, so the name does not tell.
    is_compressed = file.read(len(_GZIP_MAGIC)) == _GZIP_MAGIC
    file.seek(0)
    if is_compressed:
        file = _decompressed(file, limits, stack)
    end = file.seek(0, io.SEEK_END)
    content = _Tarball(file.fileno(), closefd=False)
    content.seek(0)
    archive = stack.enter_context(tarfile.TarFile(fileobj=content, encoding="utf-8"))
    while member := archive.next():
        if member.size < 0 or archive.offset > end:
            raise ValueError("it ends inside a file")
        is_plain = member.isreg() and not member.issparse()
        member.pax_headers, archive.pax_headers, member.sparse = {}, {}, None
        name = member.name + "/" * (member.isdir() and member.name != "")
        yield _Listed(name, member.size, is_plain, partial(archive.extractfile, member))
        content.allowance = MAX_TAR_HEADER_BYTES
    content.allowance = float("inf")


def _decompressed(file: IO[bytes], limits: ArchiveLimits, stack: ExitStack) -> IO[bytes]:
    plain = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    with gzip.GzipFile(fileobj=file) as content:
        for block in _blocks(content):
            if plain.tell() + len(block) > limits.megabytes * MEGABYTE:
                raise InputError(
                    f"the tarball unpacks to more than the limit of {limits.megabytes} MB."
                )
            plain.write(block)
    plain.flush()
    return plain
