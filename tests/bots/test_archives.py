"""Tarballs, archives inside archives, and the names in a zip."""

import gzip
import io
import struct
import tarfile
import zipfile
import zlib
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.errors import InputError
from tests.bots.test_intake import CLUTTER, FILES, unpacked, zipped
from tests.bots.test_manifest import limited_memory

CLEAN = {name: text.encode() for name, text in FILES.items()}


def tarred(files, mode="w:gz", **fields):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode=mode) as archive:
        for name, text in files.items():
            data = text if isinstance(text, bytes) else text.encode()
            member = tarfile.TarInfo(name)
            for field, value in {"size": len(data), **fields}.items():
                setattr(member, field, value)
            archive.addfile(member, io.BytesIO(data))
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("bot.tar.gz", tarred({f"./hw/{name}": text for name, text in (FILES | CLUTTER).items()})),
        ("BOT.TGZ", tarred(FILES)),
        ("bot.tar", tarred(FILES, "w")),
        ("unpacked by a browser.tar.gz", tarred(FILES, "w")),
        ("bot.zip", zipped({"hw/inner.zip": zipped(FILES), "__MACOSX/hw/._inner.zip": ""})),
        ("bot.zip", zipped({"a.tar.gz": tarred({"b.zip": zipped(FILES)})})),
        ("bot.zip", zipped({"code.zip": zipped({"bot.py": "print()"}), "data/é.txt": "1"})),
    ],
    ids=range(7),
)
def test_each_way_of_packing_gives_the_same_files(name, content):
    assert unpacked(content, name) == CLEAN


@pytest.mark.parametrize("code", [b"from arena.sdk import run", b"sys.path += ['lib.zip']"])
def test_an_archive_beside_a_bot_is_its_data(code):
    files = {"bot.py": code, "lib.zip": zipped(FILES)}
    assert unpacked(zipped(files)) == files


def test_an_archive_beside_a_stray_script_is_the_bot():
    files = {"plots.py": b"plot()", "code.zip": zipped(FILES)}
    assert unpacked(zipped(files)) == CLEAN | {"plots.py": b"plot()"}


def zip_naming(raw, system, extra=b""):
    member = zipfile.ZipInfo("x" * len(raw))
    member.create_system, member.extra = system, extra
    return zipped({member: ""}).replace(b"x" * len(raw), raw)


def unicode_path(raw, name):
    value = struct.pack("<BI", 1, zlib.crc32(raw)) + name.encode()
    return struct.pack("<HH", 0x7075, len(value)) + value


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(zipped({"cöch.py": ""}), id="marked as UTF-8"),
        pytest.param(zip_naming("cöch.py".encode(), 3), id="Linux"),
        pytest.param(zip_naming("co\u0308ch.py".encode(), 3), id="macOS"),
        pytest.param(zip_naming("cöch.py".encode("cp850"), 0), id="Windows"),
        pytest.param(zip_naming(b"c_ch.py", 0, unicode_path(b"c_ch.py", "cöch.py")), id="WinRAR"),
        pytest.param(zip_naming(b"c\x94ch.py", 0, unicode_path(b"old", "old")), id="renamed since"),
    ],
)
def test_a_name_is_read_as_the_zip_says(content):
    assert list(unpacked(content)) == ["cöch.py"]


def test_the_encoding_is_not_guessed():
    assert list(unpacked(zip_naming("ö.py".encode(), 0))) == ["├╢.py"]


def nested(depth):
    return zipped({"again.zip": nested(depth - 1)} if depth else FILES)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (tarred({"../out.py": ""}), "leads outside"),
        (tarred({"/out.py": ""}), "leads outside"),
        (tarred({"a.zip": zipped({"../../out.py": ""})}), "a.zip: the zip holds a path that leads"),
        (tarred({"a": ""}, type=tarfile.SYMTYPE, linkname="../canary"), "is a link"),
        (tarred({"a": ""}, type=tarfile.LNKTYPE, linkname="../canary"), "is a link"),
        (tarred({"a": ""}, type=tarfile.FIFOTYPE), "is a link or a special file"),
        (tarred({"a": ""}, pax_headers={"comment": "1" * 40_000}), "a header is longer"),
        (tarred({"a" * 300: ""}), "255 bytes"),
        (tarred({"a": "1" * 2000}, "w")[:2048], "damaged"),
        (tarred(FILES)[:-20], "damaged"),
        (b"not a tarball", "damaged"),
        (tarred({"a.zip": nested(3)}), "deeper than the limit of 3"),
        (tarred({"a.zip": nested(0), "b.zip": nested(0)}), "several archives: a.zip, b.zip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_tarball_is_refused(content, message):
    with pytest.raises(InputError, match=message):
        unpacked(content, "bot.tar.gz")


def swelling(name, megabytes, kind=tarfile.REGTYPE):
    member = tarfile.TarInfo(name)
    member.size, member.type = megabytes * 2**20, kind
    zeros = gzip.compress(bytes(2**20))
    return gzip.compress(member.tobuf()) + zeros * (megabytes + 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        ("a.tgz", lambda: swelling("bot.py", 201), "200 MB"),
        ("a.tgz", lambda: swelling(".git/left-out", 5000), "500 MB"),
        ("a.tgz", lambda: swelling("header", 490, tarfile.XHDTYPE), "a header is longer"),
        ("a.zip", lambda: zipped({"inner.tgz": swelling("bot.py", 5000)}), "500 MB"),
    ],
)
def test_an_archive_that_swells_is_refused_in_bounded_memory(arena, name, make, message):
    done = arena("submit", arena.write(name, make()), status=2, preexec_fn=limited_memory)
    assert message in done.stderr
    assert list(arena.home.glob("bots/*")) == []


@given(st.lists(st.tuples(st.integers(0, 4000), st.integers(0, 255)), max_size=4))
def test_any_damage_to_a_tarball_is_refused_or_stays_inside(changes):
    content = bytearray(tarred(FILES, "w"))
    for position, value in changes:
        content[position] = value
    with suppress(InputError):
        assert len(unpacked(bytes(content), "bot.tar")) <= len(FILES)
