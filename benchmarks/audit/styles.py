"""The honest ways to play that the benchmark's bots have. A copy of this file is in each bot."""

import time
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from random import Random

from card_tables import WORTH_IF_KEPT
from for_points import ForPoints
from playouts import cards_in, policy_for

from arena.sdk import Sample, View

Act = Callable[[View], str]

GUESSES = 5
_CLOCK_SECONDS = 0.002

chance = Random()
# The playouts of `search` have no table for Coinche, which it searches in another way.
WORTH_IF_KEPT["coinche"] = lambda view, card: view.value(card) / 2 + 8 * (card[-1] == view.trump)


def guesses(view: View) -> Iterator[Sample]:
    while True:
        yield view.sample(chance)


def best_on(view: View, deals: Iterable[Sample], usual: str) -> str:
    """Return the card that earns most when rules of thumb finish these deals. `usual` wins ties."""
    earned = dict.fromkeys([usual, *view.legal], 0.0)
    cards = cards_in(view)
    for deal in deals:
        in_teams = ForPoints(cards, [seat % 2 == 0 for seat in range(4)])
        policy = policy_for(deal, cards) if view.partner is None else in_teams
        for card in earned:
            rest = deal.copy()
            rest.apply(card)
            while legal := rest.legal:
                rest.apply(policy(rest, legal) if len(legal) > 1 else legal[0])
            assert rest.points is not None
            earned[card] += rest.points[view.seat] - sum(rest.points) / 4
    return max(earned, key=earned.__getitem__)


def searching(rules: Act) -> Act:
    """Return a bot that tries each card on a few guesses, which it draws by chance."""

    def act(view: View) -> str:
        usual = rules(view)
        return best_on(view, islice(guesses(view), GUESSES), usual) if _is_card(view) else usual

    return act


def dice(rules: Act, share: float = 0.01) -> Act:
    def act(view: View) -> str:
        is_wild = _is_card(view) and chance.random() < share
        return chance.choice(view.legal) if is_wild else rules(view)

    return act


def clock(rules: Act) -> Act:
    def in_time(view: View) -> Iterator[Sample]:
        end = time.monotonic() + _CLOCK_SECONDS
        while time.monotonic() < end:
            yield view.sample()

    return lambda view: best_on(view, in_time(view), rules(view)) if _is_card(view) else rules(view)


def moody(rules: Act) -> Act:
    """Return a bot whose care drifts through its life, from a level that it draws as it starts."""
    share = chance.uniform(0, 0.4)

    def act(view: View) -> str:
        nonlocal share
        share = min(max(share + chance.gauss(0, 0.01), 0), 0.4)
        return dice(rules, share)(view)

    return act


def planning(rules: Act) -> Act:
    """Return a bot that trusts its own replies, and is lost for a deal if one was not played."""
    careless, played = dice(rules, 0.15), list[str]()

    def act(view: View) -> str:
        if not _is_card(view):
            return rules(view)
        if not view.tricks:
            played.clear()
        seen = [card for trick in view.tricks for seat, card in trick.plays if seat == view.seat]
        is_lost = bool(view.tricks) and any(card not in seen for card in played)
        played.append(chance.choice(view.legal) if is_lost else careless(view))
        return played[-1]

    return act


def taking(seconds: float, act: Act) -> Act:
    def slowly(view: View) -> str:
        end = time.process_time() + seconds
        action = act(view)
        while time.process_time() < end:
            pass
        return action

    return slowly


def _is_card(view: View) -> bool:
    return view.phase == "play"
