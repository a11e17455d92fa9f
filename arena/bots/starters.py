"""The starter bots, which `arena new` writes and the site hands out."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from arena.bots.manifest import FILE_NAME
from arena.bundled import ANY_GAME_BOTS, bundled_bots, starters_folder
from arena.errors import InputError
from arena.games import DEFAULT_GAMES
from arena.languages import find_tool, languages
from arena.languages.toolchains import Tool


class Starter(NamedTuple):
    """One source file that plays any game, and needs no package."""

    language: str
    """The word that users type, and the name of its folder."""
    title: str
    file_name: str
    tools: tuple[Tool, ...]

    def files(self, games: Sequence[str] = ()) -> dict[str, bytes]:
        """Return each file's content by its name, with a bot.toml if any games are given."""
        source = starters_folder() / self.language / self.file_name
        return {self.file_name: source.read_bytes(), **_manifest(games)}

    def missing_tool(self) -> Tool | None:
        """Return a tool that it needs and that this host lacks, if there is one."""
        return next((tool for tool in self.tools if find_tool(tool.name) is None), None)


STARTERS = {
    each.name: Starter(each.name, each.title, each.starter, each.essential_tools)
    for each in languages()
    if each.starter
}


def files_of_bundled(bot: str, games: Sequence[str]) -> dict[str, bytes]:
    """Return a bundled bot's files by name, with a bot.toml if any games are given."""
    if bot not in ANY_GAME_BOTS and (others := [g for g in games if g not in DEFAULT_GAMES]):
        raise InputError(
            f"{bot} does not play {others[0]}. {' and '.join(ANY_GAME_BOTS)} play every game."
        )
    sources = sorted(bundled_bots()[bot].glob("*.py"))
    return {file.name: file.read_bytes() for file in sources} | _manifest(games)


def _manifest(games: Sequence[str]) -> dict[str, bytes]:
    return {FILE_NAME: f"games = {json.dumps(games)}\n".encode()} if games else {}
