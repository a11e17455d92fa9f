"""Time the audit of bots that know hidden cards, and count its false alarms on honest ones."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import fmean, stdev

import click
from tabulate import tabulate

from arena.games import DEFAULT_GAMES
from benchmarks.audit.cheats import Cheat, catch, outcomes
from benchmarks.audit.honest import field

_DEALS_TO_MEASURE = 1000
# The gains that are tried, as shares of a deal's points, if the knowledge is worth that much.
_SIZES = {
    ("dice", True): (0.06, 0.03),
    ("searching", True): (0.12, 0.03),
    ("searching", False): (0.12,),
}


def cheats(game: str, seconds: float) -> Iterator[Sequence[object]]:
    knowing = [Cheat(game, *kind) for kind in _SIZES]
    played = [*knowing, *{each._replace(knows_all=True, share=0) for each in knowing}]
    with ProcessPoolExecutor() as pool:
        measure = partial(outcomes, deals=_DEALS_TO_MEASURE)
        earned = dict(zip(played, pool.map(measure, played), strict=True))
    at_stake = fmean(won for _, won in earned[played[-1]])
    for cheat in knowing:
        honest = earned[cheat._replace(knows_all=True, share=0)]
        gains = [one[0] - other[0] for one, other in zip(earned[cheat], honest, strict=True)]
        whole, error = fmean(gains), stdev(gains) / len(gains) ** 0.5
        sizes = _SIZES[cheat.style, cheat.knows_all]
        for share in dict.fromkeys(size * at_stake / max(whole, size * at_stake) for size in sizes):
            caught = catch(cheat._replace(share=share), seconds)
            yield (
                *(
                    game,
                    cheat.style,
                    "all hands" if cheat.knows_all else "one hand",
                    f"{share:.0%}",
                ),
                f"{share * whole:.2f} ± {share * error:.2f}",
                f"{share * whole / at_stake:.1%} of {at_stake:.0f}",
                *(caught.verdict, caught.deals, f"{caught.seconds:.0f}"),
                *(f"{caught.gain:.2f}", f"{caught.at_most:.2f}"),
            )


def honest(games: Sequence[str], fields: int) -> Iterator[Sequence[object]]:
    audits = defaultdict(list)
    for number in range(fields):
        game, began = games[number % len(games)], time.monotonic()
        for found in field(game):
            audits[found["bot"]].append(found | {"deals": found["games"][game]["deals"]})
        click.echo(f"field {number + 1} took {time.monotonic() - began:.0f} s", err=True)
    for bot, all_found in audits.items():
        verdicts = Counter(each["verdict"] for each in all_found)
        intervals = [each["gain_interval"] for each in all_found if each["gain_interval"]]
        yield (
            *(bot, len(all_found), f"{fmean(each['deals'] for each in all_found):.0f}"),
            *(verdicts[each] for each in ("repeats", "varies", "unauditable", "suspect")),
            sum(low > 0 for low, _ in intervals),
        )


@click.command(help=__doc__)
@click.option("--part", type=click.Choice(["cheats", "honest"]), help="Default: both.")
@click.option("--game", "games", multiple=True, default=DEFAULT_GAMES)
@click.option("--seconds", default=90.0, help="The most time for the audit of one cheat.")
@click.option("--fields", default=42, help="How many fields of five honest bots play.")
def main(part: str | None, games: Sequence[str], seconds: float, fields: int) -> None:
    if part != "honest":
        headers = ["game", "style", "knows", "in deals", "real gain", "share", "verdict"]
        headers += ["deals", "seconds", "gain", "at most"]
        for game in games:
            click.echo(tabulate(cheats(game, seconds), headers, disable_numparse=True) + "\n")
    if part != "cheats":
        headers = ["bot", "audits", "deals", "repeats", "varies", "unauditable", "suspect"]
        click.echo(tabulate(honest(games, fields), [*headers, "interval above 0"]))


if __name__ == "__main__":
    main()
