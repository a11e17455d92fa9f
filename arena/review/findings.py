"""This module adds up the judged deals into points lost per deal, topic by topic."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from arena.engine.cards import Layout
from arena.review.costs import Estimate, estimate_of
from arena.review.judging import Decision, Judged, ReferenceFault
from arena.review.topics import Topic

SHORTLIST = 20


class Loss(NamedTuple):
    lost: Estimate
    decisions: int
    differing: int
    """At this many of the decisions, the reference chose otherwise."""


class Findings:
    def __init__(self) -> None:
        self.deals = 0
        self.boards: set[str] = set()
        self.cut_short: set[str] = set()
        self.faults: list[ReferenceFault] = []
        self.shortlist: list[Decision] = []
        """These decisions seem the costliest, on their first and rough estimates."""
        self._decisions: Counter[Topic] = Counter()
        self._differing: Counter[Topic] = Counter()
        # The same cards come up at every table of a match, and share their luck.
        self._deals_of: Counter[Layout] = Counter()
        self._lost_on: dict[Layout, dict[Topic, float]] = defaultdict(lambda: defaultdict(float))

    @property
    def distinct_deals(self) -> int:
        return len(self._deals_of)

    def add(self, judged: Judged) -> None:
        self.deals += len(judged.deals)
        self.boards |= judged.boards
        self.cut_short |= judged.cut_short
        self.faults += judged.faults
        for deal in judged.deals:
            self._decisions += deal.decisions
            self._differing += deal.differing
            self._deals_of[deal.layout] += 1
            for topic, points in deal.lost.items():
                self._lost_on[deal.layout][topic] += points
        # One fault often shows at several moves and tables, so each deal has one place.
        costly = (each for each in (*self.shortlist, *judged.decisions) if each.cost > 0)
        rising = sorted(costly, key=lambda each: (each.cost, each.board, each.deal, each.moves))
        worst = {each.layout: each for each in rising}
        self.shortlist = [each for each in rising if worst[each.layout] is each][-SHORTLIST:]

    def loss(self, topics: Sequence[Topic]) -> Loss:
        """Return what these topics lose together."""
        sums = [sum(self._lost_on[cards].get(t, 0) for t in topics) for cards in self._deals_of]
        return Loss(
            estimate_of(sums, list(self._deals_of.values())),
            sum(self._decisions[topic] for topic in topics),
            sum(self._differing[topic] for topic in topics),
        )

    def parts(self, phase: str) -> dict[Topic, Loss]:
        """Return the loss of each part of a phase, the largest first."""
        losses = {t: self.loss([t]) for t in self._decisions if t.phase == phase and t.aspect}
        return dict(sorted(losses.items(), key=lambda item: (-item[1].lost.mean, item[0])))
