"""Guessed deals for any game: cards placed as a survey allows, and then replayed as a check."""

import json
import re
from collections.abc import Sequence
from operator import eq
from random import Random as Seeded
from typing import NamedTuple

from arena.engine.deal import Deal
from arena.engine.derived.placing import Order, Placing, places_of, shuffled
from arena.engine.derived.survey import Survey, begun, cards_in, heard_as, notes_by_move, notes_in
from arena.engine.sampling import History, NoSampleError, Origin, Random, Sampler, position_of

_QUICK_TRIES = 8
_MOST_SURVEYS = 40
_SURVEYS_PER_SHUFFLE = 8
_CHANCE_OF_A_NEW_SECRET = 0.25
# Where a survey has missed a rule, a few exchanges are likelier to keep to it than many are.
_SHARES_TO_STIR = (1, 1, 1 / 16, 1 / 16, 1 / 64)


class _Attempt(NamedTuple):
    order: Order
    deal: Deal
    actions: list[str]
    progress: float
    """The moves that went as the seat saw them go, and how near the next thing came to that."""
    fits: bool = False


class DerivedSampler(Sampler):
    def __init__(self, history: History) -> None:
        super().__init__(history)
        self._notes = notes_by_move(history)
        self._shown_at = dict(history.shown_before)
        self._position = json.dumps(history.position)
        # Its own seed, so that a draw depends on nothing but the numbers that it is given.
        own = Seeded(repr((history.dealt, history.moves))).random
        if (first := self._search(own)) is None:
            raise NoSampleError(
                f"no deal of {history.game.name} was found that fits what this seat has seen."
            )
        self._first = first
        # The survey that led to that deal may have been misled on the way.
        self._survey = survey = Survey(history, first.order, first.actions, own)
        places = zip(survey.open_to, places_of(first.order), strict=True)
        self._placing = Placing([each | 1 << at for each, at in places], survey.played)

    def draw(self, random: Random) -> tuple[Deal, Origin]:
        _, deal, actions, *_ = self._stirred(random) or self._search(random) or self._first
        seats = (seat for seat, _ in self.history.moves)
        return deal.copy(), Origin(deal.layout, tuple(zip(seats, actions, strict=True)))

    def _stirred(self, random: Random) -> _Attempt | None:
        """Return a deal that fits, if one comes quickly from the first one's survey."""
        # A survey fixes the places that each face-down move takes, which may need choosing again.
        for number in range(0 if self._survey.has_chosen else _QUICK_TRIES):
            order = self._placing.stirred(self._first.order, random)
            secrets = self._first.actions if number > _QUICK_TRIES // 2 else ()
            if (attempt := self._replayed(order, secrets, self._survey, random)).fits:
                return attempt
        return None

    def _search(self, random: Random) -> _Attempt | None:
        """Survey better and better guesses. Most histories need only the first."""
        unwanted, actions, surveys_left = set[str](), list[str](), 0
        for number in range(_MOST_SURVEYS):
            if not surveys_left:
                order, actions, surveys_left = self._any_order(random), [], _SURVEYS_PER_SHUFFLE
            survey = Survey(self.history, order, actions, random, unwanted)
            surveys_left -= 1
            if best := self._furthest(survey, random, tries=number):
                if best.fits:
                    return best
                order, actions = best.order, best.actions
            elif survey.order == order and unwanted.issuperset(survey.stranded()):
                unwanted, surveys_left = set(), 0  # Another survey would meet the same dead end.
            else:
                order, actions = survey.order, []
                unwanted.update(survey.stranded())
        return None

    def _any_order(self, random: Random) -> Order:
        """Return a shuffled pack that gives the seat its own hand."""
        history, names = self.history, self.history.game.pack.cards
        own: list[int] = []
        for name in history.dealt:
            card = names.index(name)
            while card in own:
                card = names.index(name, card + 1)
            own.append(card)
        rest = shuffled([card for card in range(len(names)) if card not in own], random)
        return [*rest[: history.seat * len(own)], *own, *rest[history.seat * len(own) :]]

    def _furthest(self, survey: Survey, random: Random, tries: int) -> _Attempt | None:
        """Return the best of a few orders that the survey allows, or None if it allows none."""
        placing = Placing(survey.open_to, survey.played)
        if (order := placing.repaired(survey.order, random)) is None:
            return None
        best = self._replayed(placing.stirred(order, random), survey.actions, survey, random)
        for number in range(tries):
            if best.fits:
                break
            share = _SHARES_TO_STIR[number % len(_SHARES_TO_STIR)]
            secrets = [each * (random() > _CHANCE_OF_A_NEW_SECRET) for each in best.actions]
            other = self._replayed(
                placing.stirred(best.order, random, share), secrets, survey, random
            )
            if other.progress >= best.progress:
                best = other
        return best

    def _replayed(
        self, order: Order, secrets: Sequence[str], survey: Survey, random: Random
    ) -> _Attempt:
        """Play the history with these cards, for as long as the seat would have seen the same.

        A face-down move that names no card is the one in `secrets`, if that is legal.
        """
        history, pack = self.history, self.history.game.pack
        deal, viewer, actions = begun(history, order), history.seat, list[str]()
        news = deal.news

        def ended(guessed: object = "", true: object = "?") -> _Attempt:
            return _Attempt(order, deal, actions, len(actions) + _likeness(guessed, true))

        for number, (seat, action) in enumerate((*history.moves, (-1, ""))):
            due = self._notes.get(number, [])
            if (len(news) > 1 or due or not number) and (notes := notes_in(news, viewer)) != due:
                return ended(notes, due)
            if self._shown_at.get(number, deal.shown) != deal.shown:
                return ended()
            if deal.turn != seat:
                break
            if seat != viewer and action not in pack.positions:
                options = heard_as(deal, action, deal.legal)
                if places := survey.face_down.get(number):
                    options = _naming([pack.cards[order[at]] for at in places], options, deal)
                elif number < len(secrets) and secrets[number] in options:
                    options = [secrets[number]]
                action = options[int(random() * len(options))] if options else ""
            if action not in deal.legal:
                break
            news = deal.apply(action)
            actions.append(action)
        if len(actions) < len(history.moves) or deal.tricks != history.tricks:
            return ended()
        if (position := json.dumps(position_of(deal, viewer))) != self._position:
            return ended(position, self._position)
        return _Attempt(order, deal, actions, len(actions) + 1, fits=True)


def _naming(cards: Sequence[str], actions: Sequence[str], deal: Deal) -> list[str]:
    likely = (action for action in actions if cards[0] in action)
    return [action for action in likely if sorted(cards_in(action, deal)) == sorted(cards)]


def _likeness(guessed: object, true: object) -> float:
    """Return the share of words that are right, to lead a search to several secrets at once."""
    one, other = (re.findall(r"\w+", str(each)) for each in (guessed, true))
    return sum(map(eq, one, other)) / (len(other) + 1)
