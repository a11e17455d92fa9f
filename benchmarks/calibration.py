"""Measure whether intervals, ranks, `compare` and ratings are as sure as they say."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations, permutations
from statistics import NormalDist, median

import click
import numpy as np
from tabulate import tabulate

from arena.analysis.comparison.duel import A, Duel, Measure, duel_seatings
from arena.engine.keyed_random import KeyedRandom
from arena.engine.scale import scale_of
from arena.games import DEFAULT_GAMES, GAMES
from arena.rating.sequential import SequentialTest
from arena.rating.skill import Array
from arena.records.match import MatchResult
from arena.tournament.schedule import covering_groups
from arena.tournament.seatings import seatings_of
from benchmarks.duplicates import bundled_act, careless, duplicate_board
from benchmarks.made_up import cego_match, standings, team_match, true_ratings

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
        graded = np.linspace(0.6, -0.6, 60)
        yield self._teams_covered("10 close bots", TEAM_SKILLS, boards=45)
        yield self._teams_covered("60 graded bots", graded, boards=8)
        clustered = np.append(np.linspace(0.8, 0.1, 15), np.linspace(0, -0.02, 15))
        yield self._teams_covered("30 bots, half of them nearly equal", clustered, boards=15)
        yield self._teams_covered("60 graded bots, 40% of a round", graded, boards=1, part=0.4)

        four = ["greedy", "heuristic", "passive", "random"]
        real = self._cego_boards(four)
        yield self._covered(
            "Cego, the real boards of 4 bundled bots",
            four,
            lambda: [cego_match(tuple(four), self.chance.choice(real, 400).tolist())],
            real.mean(axis=0),
            _pair_results(real),
        )

        luck = real - real.mean(axis=0)
        gaps = np.concatenate([luck[:, a] - luck[:, b] for a, b in permutations(range(4), 2)])
        leads = np.subtract.outer(CEGO_SKILLS, CEGO_SKILLS)[..., None] + gaps
        chances = (leads > 0).mean(axis=2), (leads == 0).mean(axis=2)
        means = CEGO_SKILLS * 3 / 4 * len(TEN) / (len(TEN) - 1)

        def tablemates(boards: int, rounds: int) -> Iterator[MatchResult]:
            for _ in range(rounds):
                for names in covering_groups(self.chance.permutation(TEN).tolist(), 4, []):
                    skills = CEGO_SKILLS[[TEN.index(name) for name in names]]
                    drawn = self.chance.permuted(self.chance.choice(luck, boards), axis=1)
                    yield cego_match(names, (drawn + skills - skills.mean()).tolist())

        title = "Cego, 10 close bots, real boards' luck"
        yield self._covered(title, TEN, lambda: tablemates(100, 1), means, chances)
        title += ", 1 board a match"
        yield self._covered(title, TEN, lambda: tablemates(1, 10), means, chances)

    def _teams_covered(self, field: str, skills: Array, boards: int, part: float = 1) -> list[str]:
        bots = [f"bot{number:02}" for number in range(len(skills))]

        def teams() -> Iterator[MatchResult]:
            for one, other in combinations(range(len(bots)), 2):
                if self.chance.random() < part:
                    scores = self.team_tables(skills[one] - skills[other], boards)
                    yield team_match((bots[one], bots[other]), scores.tolist())

        # The chance of winning at each table, for cards from the worst to the best.
        cards = np.array([NormalDist(0, CARDS).inv_cdf((n + 0.5) / 200) for n in range(200)])
        edges = np.subtract.outer(skills, skills)[..., None]
        first = np.vectorize(NormalDist(0, CHANCE).cdf)(edges + cards)
        won = (first * first[..., ::-1]).mean(axis=2)
        means = (won - won.T).sum(axis=1) / (len(bots) - 1)
        return self._covered(f"a team game, {field}", bots, teams, means, (won, 1 - won - won.T))

    def _covered(
        self,
        title: str,
        bots: Sequence[str],
        play: Callable[[], Iterable[MatchResult]],
        means: Array,
        chances: tuple[Array, Array],
    ) -> list[str]:
        """`chances` are those that each bot beats each other on a board, and that they draw."""
        ratings = true_ratings(*chances)
        ranks = 1 + (np.subtract.outer(ratings, ratings) < 0).sum(axis=1)
        held, widths = [], []
        for _ in range(runs := self.count(20_000 // max(len(bots), 10))):
            (table,) = standings(list(play())).games.values()
            rows = sorted(table.rows, key=lambda row: bots.index(row.bot))
            spans = np.array([(r.rating_interval, r.interval, r.rank_range) for r in rows])
            truth = np.transpose((ratings, means, ranks))
            held.append((spans[..., 0] <= truth) & (truth <= spans[..., 1]))
            widths.append(np.ptp(spans[:, 2], axis=1).mean() + 1)
        return [title, str(runs), *map(_spread, np.mean(held, 0).T), f"{np.mean(widths):.1f}"]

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
                results.append(team_match((TEN[one], TEN[other]), scores.tolist()))
            rows = sorted(standings(results).overall.rows, key=lambda row: row.bot)
            ratings = [row.rating for row in rows]
            for method, figures in enumerate((ratings, totals.tolist())):
                wrong[method] += sum((a < b) + (a == b) / 2 for a, b in combinations(figures, 2))
        yield [str(runs), *(f"{each / runs:.2f}" for each in wrong), f"{wrong[0] / wrong[1]:.2f}"]


def _pair_results(scores: Array) -> tuple[Array, Array]:
    """Return how often each bot outscored each other on these boards, and how often they drew."""
    leads = scores[:, :, None] - scores[:, None, :]
    return (leads > 0).mean(axis=0), (leads == 0).mean(axis=0)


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
        "simulated",
        "runs",
        "interval holds the rating",
        "the mean score",
        "range holds the rank",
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
