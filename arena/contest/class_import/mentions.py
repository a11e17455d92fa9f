"""Whether a bot's files refer to one of them, which must then stay as it is."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property

from arena.archives import Member, Parts, is_archive
from arena.bots.intake import is_code
from arena.sandbox.program import MEGABYTE

MAX_MB = 16

_WORD = re.compile(r"[\w-]+")
_FILE_NAME = re.compile(r"[\w.-]+")


class Mentions:
    def __init__(self, members: Iterable[Member]) -> None:
        self._members = sorted(members, key=lambda each: (not is_code(each.parts[-1]), each.size))

    def refer_to(self, name: str, file: Member) -> bool:
        """Return whether a file other than this one holds the name, or its part after a space."""
        words = _FILE_NAME.findall(unicodedata.normalize("NFC", name))
        return bool(words) and self._holders.get(words[-1], file.parts) != file.parts

    @cached_property
    def _holders(self) -> dict[str, Parts]:
        """Return for each word the only file that holds it, or () if several do."""
        holders: dict[str, Parts] = {}
        room = MAX_MB * MEGABYTE
        for member in self._members:
            if member.is_plain_file and not is_archive(member.parts[-1]) and member.size <= room:
                room -= member.size
                for word in _words_in(member):
                    holders[word] = () if word in holders else member.parts
        return holders


def _words_in(member: Member) -> set[str]:
    with member.open() as file:
        content = file.read(member.size)
    text = (
        "" if b"\0" in content else unicodedata.normalize("NFC", content.decode(errors="replace"))
    )
    return {*_WORD.findall(text), *_FILE_NAME.findall(text)}
