import io
import os
import stat
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.bots import intake
from arena.bots.bot_store import BotStore
from arena.errors import InputError
from arena.sandbox.program import SandboxConfig

FILES = {"bot.py": "print()", "data/é.txt": "1"}
CLUTTER = {
    ".git/config": "",
    ".DS_Store": "",
    "__pycache__/bot.cpython-311.pyc": "",
    "env/pyvenv.cfg": "",
    "env/lib/main.py": "",
    "target/CACHEDIR.TAG": "",
}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, text in files.items():
            # Given only a name, it would stamp the member with the time.
            member = zipfile.ZipInfo(name) if isinstance(name, str) else name
            archive.writestr(member, text, method)
    return content.getvalue()


def folder_of(path, files):
    for name, text in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_text(text)
    return path


def unpacked(content, name="bot.zip"):
    """What an archive leaves in the bot's folder. It must leave nothing anywhere else."""
    with tempfile.TemporaryDirectory() as temporary:
        source, destination = Path(temporary, name), Path(temporary, "a", "b")
        source.write_bytes(content)
        destination.mkdir(parents=True)
        try:
            intake.copy_bot(source, destination)
        finally:
            stray = set(Path(temporary).rglob("*")) - set(destination.rglob("*"))
            assert stray == {source, destination, destination.parent}
        files = filter(Path.is_file, destination.rglob("*"))
        return {str(file.relative_to(destination)): file.read_bytes() for file in files}


def test_however_it_is_packed_the_version_is_the_same(tmp_path):
    bot_store = BotStore(tmp_path, tmp_path, SandboxConfig(str(tmp_path)))
    messy = folder_of(tmp_path / "messy", FILES | CLUTTER)
    (messy / "env/python").symlink_to("/bin/sh")
    sources = [folder_of(tmp_path / "clean", FILES), messy]
    wrapped = {f"./hw/my bot/{name}": text for name, text in (FILES | CLUTTER).items()}
    for number, files in enumerate(
        [
            FILES,
            wrapped | {"__MACOSX/hw/._bot.py": "", "hw/": ""},
            {f"hw\\{name}".replace("/", "\\"): text for name, text in FILES.items()},
            {name.replace("é", "e\u0301"): text for name, text in FILES.items()},
        ]
    ):
        sources.append(tmp_path / f"{number}.ZIP")
        sources[-1].write_bytes(zipped(files))
    (version,) = {bot_store.take(source).version for source in sources}
    assert bot_store.take(folder_of(tmp_path / "next", FILES | {"bot.py": "1"})).version != version


def link(name):
    member = zipfile.ZipInfo(name)
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"../out.py": ""}, "leads outside"),
        ({"a/../../out.py": ""}, "leads outside"),
        ({"..\\out.py": ""}, "leads outside"),
        ({"/out.py": ""}, "leads outside"),
        ({"C:\\out.py": ""}, "leads outside"),
        ({link("bot.py"): "../canary"}, "is a link"),
        ({"a": "", "a/b": "", "c": ""}, "twice"),
        ({"bot.py": "", "./bot.py": ""}, "twice"),
        ({"a/" * 40 + "b": ""}, "32 levels"),
        ({"a" * 300: ""}, "255 bytes"),
        ({".git/x": ""}, "no files"),
        ({str(number): "" for number in range(10_001)}, "10,000 files"),
    ],
)
def test_a_bad_zip_is_refused(files, message):
    with pytest.raises(InputError, match=message):
        unpacked(zipped(files))


def test_a_zip_that_expands_too_far_is_refused():
    with pytest.raises(InputError, match="200 MB"):
        unpacked(zipped({str(number): bytes(2**20) for number in range(201)}))
    with pytest.raises(InputError, match="unusual compression"):
        unpacked(zipped(FILES, zipfile.ZIP_BZIP2))


def test_a_zip_that_understates_a_size_is_refused():
    honest = zipped({"bot.py": bytes(1_000_000)})
    with pytest.raises(InputError, match="damaged"):
        unpacked(honest.replace((1_000_000).to_bytes(4, "little"), (10).to_bytes(4, "little")))


@pytest.mark.parametrize("make", [lambda path: path.symlink_to("../canary"), os.mkfifo])
def test_a_link_or_a_pipe_in_a_folder_is_refused(tmp_path, make):
    make(folder_of(tmp_path / "bot", FILES) / "odd")
    with pytest.raises(InputError, match="'odd' is a link or a special file"):
        intake.copy_bot(tmp_path / "bot", tmp_path / "copy")


def test_a_home_inside_the_bots_folder_is_left_out(tmp_path):
    source = folder_of(tmp_path / "bot", FILES | {"home/arena.db": "", "home/bots/x/bot.py": ""})
    intake.copy_bot(source, tmp_path / "copy")
    assert sorted(path.name for path in (tmp_path / "copy").iterdir()) == ["bot.py", "data"]


pieces = st.sampled_from(["a", "b", ".", "..", "/", "\\", "é", "C:", " ", "\n"])


@given(st.dictionaries(st.lists(pieces, min_size=1).map("".join), st.binary(), max_size=5))
def test_any_names_stay_inside_or_are_refused(files):
    with suppress(InputError):
        assert set(unpacked(zipped(files)).values()) <= set(files.values())


@given(
    st.lists(st.tuples(st.integers(0, 10**6), st.integers(0, 255)), max_size=4), st.integers(0, 9)
)
def test_any_damage_is_refused_or_harmless(changes, cut):
    content = bytearray(zipped(FILES))
    for position, value in changes:
        content[position % len(content)] = value
    with suppress(InputError):
        contents = set(unpacked(bytes(content[: len(content) - cut // 9 * 30])).values())
        assert contents <= {text.encode() for text in FILES.values()}
