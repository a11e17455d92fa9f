"""Fit the named tables of the search bot, or all four, and write them into its folder."""

import subprocess
import sys
from random import Random

import click

from benchmarks.fitting import bidding, card_policy, cego_setting, coinche_setting, hints
from benchmarks.fitting.cego_deals import played_deals
from benchmarks.fitting.learning import Array, write_table

TABLES = ("coinche_policy", "coinche_auction", "coinche_hints", "cego_auction")
"""The tables, in order: each of Coinche's is fitted with those before it."""
CEGO_DEALS_PLAYED = 120_000
DEALS_PER_ROUND = {"coinche": 3000, "cego": 4000}


def fit(table: str, scale: float) -> dict[str, Array]:
    if table == "coinche_policy":
        return card_policy.fit(scale)
    if table == "coinche_hints":
        return hints.fit(scale)
    if table == "coinche_auction":
        setting = coinche_setting.SETTING
    else:
        setting = cego_setting.setting(played_deals(round(CEGO_DEALS_PLAYED * scale), Random(1)))
    return bidding.fit(setting, round(DEALS_PER_ROUND[setting.game.name] * scale))


@click.command(help=__doc__)
@click.argument("tables", nargs=-1, type=click.Choice(TABLES))
@click.option("--scale", default=1.0, help="Multiplies the number of deals.")
def main(tables: tuple[str, ...], scale: float) -> None:
    if len(tables) == 1:
        write_table(tables[0], fit(tables[0], scale))
        return
    for table in tables or TABLES:  # A new process reads the tables that were just written.
        command = [sys.executable, "-m", "benchmarks.fitting", table, f"--scale={scale}"]
        subprocess.run(command, check=True)


if __name__ == "__main__":
    main()
