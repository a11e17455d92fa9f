"""The command `games`."""

from collections.abc import Iterator

import click

from arena.cli.terminal import table
from arena.engine.game import Game
from arena.engine.options import choices_of, spelled
from arena.errors import GameError
from arena.games import GAMES
from arena.games.registry import installed
from arena.text import one_of, printable


@click.command()
@click.argument("shown", metavar="[GAME]", required=False)
@click.option("--check", "checked", metavar="GAME", help="Run the conformance suite on this game.")
def games(shown: str | None, checked: str | None) -> None:
    """List the installed games, with their seats, options and origin, or print GAME's rules."""
    if checked is not None:
        from arena.engine.conformance import check_game

        if checked not in GAMES and checked in dict(installed().problems):
            raise GameError(f"{printable(checked)} fails its check, as the warning above says.")
        check_game(game := GAMES[one_of(checked, GAMES, "game")])
        click.echo(f"{game.name}: passed.")
        return
    if shown is not None:
        click.echo(printable(GAMES[one_of(shown, GAMES, "game")].rule_sheet.strip(), keep="\n"))
        return
    rows = (
        [
            *(each.game.name, each.game.title, _seats(each.game), str(each.game.rules)),
            ", ".join(each.game.options),
            printable(f"{each.package} {each.version}"),
        ]
        for each in installed().games.values()
    )
    click.echo(table(("game", "title", "seats", "rules", "options", "origin"), rows, ("rules",)))
    for game in GAMES.values():
        if game.options:
            click.echo("\n".join([f"\n[rules.{game.name}]", *_options(game)]))


def _seats(game: Game) -> str:
    if len(game.sides) == len(game.seats):
        return f"{len(game.seats)}, each alone"
    return f"{len(game.seats)}: {' v '.join('+'.join(map(str, side)) for side in game.sides)}"


def _options(game: Game) -> Iterator[str]:
    for name, option in game.options.items():
        instead = f", in place of {option.replaces}" if option.replaces else ""
        allowed = f"{choices_of(option)}; default {spelled(option.default)}"
        yield printable(f"{name}: {option.meaning}{instead} ({allowed})")
