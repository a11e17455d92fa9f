"""This module lists the starter bots, which `arena new` writes and the site hands out."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from arena.bots.languages import LANGUAGES
from arena.bots.manifest import FILE_NAME
from arena.bots.toolchains import find_tool
from arena.bundled import starters_folder


class Starter(NamedTuple):
    """A starter is one source file that plays any game, and needs no package."""

    language: str
    """This names its folder, and is the word that users type."""
    file_name: str
    tools: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return LANGUAGES[self.file_name[self.file_name.rindex(".") :]]

    def files(self, games: Sequence[str] = ()) -> dict[str, bytes]:
        """Return each file's content by its name, with a bot.toml if any games are given."""
        files = {self.file_name: (starters_folder() / self.language / self.file_name).read_bytes()}
        if games:
            files[FILE_NAME] = f"games = {json.dumps(games)}\n".encode()
        return files

    def missing_tool(self) -> str | None:
        """Return a tool that it needs and that this host lacks, if there is one."""
        return next((tool for tool in self.tools if find_tool(tool) is None), None)


STARTERS = {
    starter.language: starter
    for starter in (
        Starter("python", "bot.py"),
        Starter("javascript", "bot.js", ("node",)),
        Starter("c", "bot.c", ("cc",)),
        Starter("cpp", "bot.cpp", ("c++",)),
        Starter("java", "Bot.java", ("javac", "java")),
        Starter("rust", "main.rs", ("rustc",)),
        Starter("go", "bot.go", ("go",)),
    )
}
