"""This measures whether intervals, ranks, `compare` and ratings are as sure as they say."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations
from statistics import NormalDist, median

import click
import numpy as np
from tabulate import tabulate

from arena.compare.duel import A, B, Duel, Measure, duel_seatings
from arena.engine.keyed_random import KeyedRandom
from arena.engine.scale import scale_of
from arena.games import DEFAULT_GAMES, GAMES
from arena.rating.estimates import Array, Groups, estimate
from arena.rating.observations import Observations, Outcome
from arena.rating.ranks import ranked
from arena.rating.sequential import SequentialTest
from arena.rating.skill import rate
from arena.records.games import GameInfo
from arena.records.match import MatchResult, TableResult
from arena.records.settings import Fixture
from arena.records.standings import Row
from arena.tournament.groups import covering_groups
from arena.tournament.seatings import seatings_of
from benchmarks.duplicates import bundled_act, careless, duplicate_board

TEN = [f"bot{number}" for number in range(10)]
REAL_BOARDS = {"coch": 8000, "coinche": 600, "cego": 3000}
MEASURES: tuple[Measure, ...] = ("score", "points")
# At one table, the side with the greater skill plus cards plus chance wins.
TEAM_SKILLS = np.linspace(0.12, -0.12, len(TEN))
CARDS, CHANCE = 1.0, 0.6
CEGO_SKILLS = np.linspace(15, -15, len(TEN))

Rows = Iterator[list[str]]


class Benchmark:
    def __init__(self, seed: int, scale: float) -> None:
        self.chance = np.random.default_rng(seed)
        self.keyed = KeyedRandom(b"calibration").derive(seed)
        self.seed = seed
        self.scale = scale
        self.duels = cache(self._duels)

    def count(self, usual: int) -> int:
        return max(10, round(usual * self.scale))

    def team_tables(self, edge: float, boards: int) -> Array:
        """Return, per board, the first bot's score at each of the two tables."""
        cards = self.chance.normal(0, CARDS, (boards, 1)) * (1, -1)
        return np.asarray(np.sign(edge + cards + self.chance.normal(0, CHANCE, (boards, 2))))

    def coverage(self) -> Rows:
        yield self._teams_covered("10 close bots", TEAM_SKILLS, boards=45)
        yield self._teams_covered("60 graded bots", np.linspace(0.6, -0.6, 60), boards=8)
        clustered = np.append(np.linspace(0.8, 0.1, 15), np.linspace(0, -0.02, 15))
        yield self._teams_covered("30 bots, half of them nearly equal", clustered, boards=15)

        four = ["greedy", "heuristic", "passive", "random"]
        real = self._cego_boards(four)
        yield self._covered(
            "Cego, the real boards of 4 bundled bots",
            four,
            lambda: {tuple(four): self.chance.choice(real, 400)},
            real.mean(axis=0),
            shares(real).mean(axis=0),
        )

        def tablemates() -> Groups:
            groups = {}
            for names in covering_groups(self.chance.permutation(TEN).tolist(), 4, []):
                skills = CEGO_SKILLS[[TEN.index(name) for name in names]]
                luck = self.chance.permuted(self.chance.choice(real - real.mean(0), 100), axis=1)
                groups[names] = luck + skills - skills.mean()
            return groups

        truth = CEGO_SKILLS * 3 / 4 * len(TEN) / (len(TEN) - 1)
        yield self._covered("Cego, 10 close bots, real boards' luck", TEN, tablemates, truth, truth)

    def _teams_covered(self, field: str, skills: Array, boards: int) -> list[str]:
        bots = [f"bot{number}" for number in range(len(skills))]

        def teams() -> Groups:
            return {
                (bots[one], bots[other]): np.outer(
                    self.team_tables(skills[one] - skills[other], boards).mean(1), (1, -1)
                )
                for one, other in combinations(range(len(bots)), 2)
            }

        winning = np.vectorize(NormalDist(0, float(np.hypot(CARDS, CHANCE))).cdf)
        truth = (2 * winning(np.subtract.outer(skills, skills)) - 1).sum(axis=1) / (len(bots) - 1)
        return self._covered(f"a team game, {field}", bots, teams, truth, truth, unit=1)

    def _covered(
        self,
        title: str,
        bots: Sequence[str],
        play: Callable[[], Groups],
        means: Array,
        outscoring: Array,
        unit: float | None = None,
    ) -> list[str]:
        intervals, ranges, widths = [], [], []
        true_ranks = 1 + (np.subtract.outer(outscoring, outscoring) < 0).sum(axis=1)
        for _ in range(runs := self.count(20_000 // max(len(bots), 10))):
            groups = play()
            scoring = estimate(bots, groups, unit)
            reach = np.array([scoring.half_width(bot) for bot in range(len(bots))])
            intervals.append(abs(scoring.means - means) <= reach)
            evidence = estimate(bots, {key: shares(each) for key, each in groups.items()}, 1)
            rows = [Row(0, (0, 0), bot, "", 0, 0, 0, 1, 0, 0, 0, 0, None, False, 0) for bot in bots]
            table = ranked(rows, dict(zip(bots, evidence.means.tolist(), strict=True)), evidence, 0)
            spans = {row.bot: row.rank_range for row in table.rows}
            best, worst = np.array([spans[bot] for bot in bots]).T
            ranges.append((best <= true_ranks) & (true_ranks <= worst))
            widths.append((worst - best + 1).mean())
        held = (_spread(np.mean(each, 0)) for each in (intervals, ranges))
        return [title, str(runs), *held, f"{np.mean(widths):.1f}"]

    def _cego_boards(self, names: Sequence[str]) -> Array:
        bots = [bundled_act(name) for name in names]
        seatings = seatings_of(GAMES["cego"].sides, self.keyed)
        boards = []
        for number in range(self.count(600)):
            records = duplicate_board(GAMES["cego"], bots, seatings, self.keyed, number)
            tables = zip(records, seatings, strict=True)
            boards.append(np.mean([np.array(r.scores)[np.argsort(s)] for r, s in tables], axis=0))
        return np.array(boards)

    def _duels(self, game: str, rival: str) -> list[Duel]:
        heuristic = bundled_act("heuristic")
        slipping = careless(heuristic, 0.05, random.Random(self.seed))
        bots = [heuristic, slipping if rival == "careless" else bundled_act(rival), heuristic]
        duels = []
        for number in range(self.count(REAL_BOARDS[game] if rival == "careless" else 1000)):
            seatings = duel_seatings(GAMES[game], number // 4)
            records = duplicate_board(GAMES[game], bots, seatings, self.keyed, number)
            duels.append(Duel(GAMES[game], seatings, records))
        return duels

    def verdicts(self) -> Rows:
        """Run a test with no margin, so that no run ends early as `even`."""
        runs = self.count(400)
        for name in DEFAULT_GAMES:
            game = GAMES[name]
            for by in MEASURES if len(game.sides) == 2 else MEASURES[:1]:
                real = np.array([duel.difference(by) for duel in self.duels(name, "careless")])
                typical = getattr(scale_of(game), by)
                budget = 100 * game.default_boards
                wrong = sum(
                    _run(self.chance.choice([*real, *-real], budget), typical).verdict in "ab"
                    for _ in range(runs)
                )
                yield [f"equal bots, {name} by {by}", f"a winner in {wrong / runs:.1%} of {runs}"]
        real = np.array([duel.difference("score") for duel in self.duels("coch", "random")])
        tests = [
            _run(self.chance.choice(real, 10_000), scale_of(GAMES["coch"]).score)
            for _ in range(runs)
        ]
        boards = [test.boards for test in tests if test.verdict == "a"]
        outcome = f"right in {len(boards)} of {runs}; median {median(boards):g}, most {max(boards)}"
        yield ["heuristic against random, coch", f"{outcome} boards"]

    def sensitivity(self) -> Rows:
        for name in DEFAULT_GAMES:
            figures = np.array([_figures(duel) for duel in self.duels(name, "careless")])
            again = [_saving(self.chance.choice(figures, len(figures))) for _ in range(400)]
            low, high = np.quantile(again, (0.025, 0.975))
            yield [name, str(len(figures)), f"{_saving(figures):.1f}", f"{low:.1f} to {high:.1f}"]

    def ordering(self) -> Rows:
        wrong = np.zeros(2)
        for _ in range(runs := self.count(300)):
            results, totals = [], np.zeros(len(TEN))
            for one, other in combinations(range(len(TEN)), 2):
                scores = self.team_tables(TEAM_SKILLS[one] - TEAM_SKILLS[other], 200)
                totals[[one, other]] += scores.sum() * np.array((1, -1))
                tables = tuple(
                    TableResult(seats, [(s, -s, s, -s) for s in side.tolist()], (0, 0, 0, 0))
                    for seats, side in (((A, B, A, B), scores[:, 0]), ((B, A, B, A), -scores[:, 1]))
                )
                fixture = Fixture("", "coch", 0, (TEN[one], TEN[other]), ())
                results.append(MatchResult(fixture, 1, tables, True))
            ratings = [
                skill.rating
                for skill in rate(TEN, Observations(results, GameInfo.of(GAMES["coch"]))).values()
            ]
            for method, figures in enumerate((ratings, totals.tolist())):
                wrong[method] += sum((a < b) + (a == b) / 2 for a, b in combinations(figures, 2))
        yield [str(runs), *(f"{each / runs:.2f}" for each in wrong), f"{wrong[0] / wrong[1]:.2f}"]


def shares(scores: Array) -> Array:
    """Return, by board and bot, the share of its tablemates that it outscored."""
    rows = [*map(tuple, scores.tolist())]
    return Outcome(0, ("",) * scores.shape[1], rows, rows, rows).shares()


def _spread(by_bot: Array) -> str:
    return f"{by_bot.mean():.1%} ({by_bot.min():.1%} to {by_bot.max():.1%})"


def _run(differences: Array, typical: float) -> SequentialTest:
    test = SequentialTest(typical, margin=0)
    for difference in differences.tolist():
        test.add(difference)
        if test.verdict != "undecided":
            break
    return test


def _figures(duel: Duel) -> tuple[float, float, float]:
    """Return the paired difference in points, and whether A did better at each table alone.

    In Cego, to win is to have the table's best score, and the second figure is B's, negated.
    """
    first, second = (record.scores for record in duel.records)
    if len(duel.game.sides) == 2:
        return duel.difference("points"), first[0], second[1]
    seat = duel.seatings[0].index(A)
    return duel.difference("points"), first[seat] == max(first), -(second[seat] == max(second))


def _saving(figures: Array) -> float:
    """Return how many times fewer boards pairing needs, as variance over squared mean."""
    points, first, second = figures.T
    unpaired = (first.var() + second.var()) / max((first + second).mean() ** 2, 1e-12)
    return float(unpaired / (points.var() / points.mean() ** 2))


HEADERS = {
    "coverage": [
        "400 or more boards a bot",
        "runs",
        "interval holds the mean",
        "range the rank",
        "its width",
    ],
    "verdicts": ["compare", "outcome"],
    "sensitivity": ["game", "boards", "times fewer deals by points", "95% interval"],
    "ordering": ["runs", "wrong pairs of 45: TrueSkill", "mean score", "ratio"],
}


@click.command(help=__doc__)
@click.option(
    "--part", "parts", multiple=True, default=list(HEADERS), type=click.Choice([*HEADERS])
)
@click.option("--scale", default=1.0, help="Multiplies the numbers of runs and boards.")
@click.option("--seed", default=0)
def main(parts: list[str], scale: float, seed: int) -> None:
    benchmark = Benchmark(seed, scale)
    for part in parts:
        click.echo(
            tabulate(getattr(benchmark, part)(), HEADERS[part], disable_numparse=True) + "\n"
        )


if __name__ == "__main__":
    main()
