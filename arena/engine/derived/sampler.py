"""Guessed deals for any game: cards placed as a survey allows, and then replayed as a check."""

import json
import re
from collections.abc import Sequence
from operator import eq
from typing import NamedTuple

from arena.engine.deal import Deal
from arena.engine.derived.placing import Order, Placing, places_of, shuffled
from arena.engine.derived.survey import Survey, begun, cards_in, heard_as, notes_by_move, notes_in
from arena.engine.sampling import History, NoSampleError, Origin, Random, Sampler, position_of

_MOST_SURVEYS = 40
_SURVEYS_PER_SHUFFLE = 8
_CHANCE_OF_A_NEW_SECRET = 0.25
# Where a survey has missed a rule, a few exchanges are likelier to keep to it than many are.
_SHARES_TO_STIR = (1, 1, 1, 1 / 8, 1 / 8, 1 / 32, 1 / 32)


class _Attempt(NamedTuple):
    order: Order
    deal: Deal
    actions: list[str]
    progress: float
    """The moves that went as the seat saw them go, and how near the next thing came to that."""
    fits: bool = False


class _Fit(NamedTuple):
    """A deal that fits, and what a survey of it says of the others."""

    attempt: _Attempt
    survey: Survey
    placing: Placing


class DerivedSampler(Sampler):
    def __init__(self, history: History) -> None:
        super().__init__(history)
        self._notes = notes_by_move(history)
        self._shown_at = dict(history.shown_before)
        self._position = json.dumps(history.position)
        self._fit: _Fit | None = None

    def draw(self, random: Random) -> tuple[Deal, Origin]:
        # A survey fixes which places each face-down move takes, so that may need choosing again.
        if self._fit and not self._fit.survey.has_chosen:
            self._fit = self._moved_on(self._fit, random)
        else:
            self._fit = self._search(random) or self._fit
        if self._fit is None:
            raise NoSampleError(
                f"no deal of {self.history.game.name} was found that fits what this seat has seen."
            )
        deal, actions = self._fit.attempt.deal, self._fit.attempt.actions
        seats = (seat for seat, _ in self.history.moves)
        return deal.copy(), Origin(deal.layout, tuple(zip(seats, actions, strict=True)))

    def _moved_on(self, fit: _Fit, random: Random) -> _Fit:
        for number, share in enumerate(_SHARES_TO_STIR):
            order = fit.placing.stirred(fit.attempt.order, random, share)
            secrets = fit.attempt.actions if number else ()
            if (attempt := self._replayed(order, secrets, fit.survey, random)).fits:
                return fit._replace(attempt=attempt)
        return fit

    def _search(self, random: Random) -> _Fit | None:
        """Survey better and better guesses. Most histories need only the first."""
        unwanted, actions, surveys_left = set[str](), list[str](), 0
        for number in range(_MOST_SURVEYS):
            if not surveys_left:
                order, actions, surveys_left = self._any_order(random), [], _SURVEYS_PER_SHUFFLE
            survey = Survey(self.history, order, actions, random, unwanted)
            surveys_left -= 1
            if best := self._furthest(survey, random, tries=number):
                if best.fits:
                    return self._fit_of(best, random)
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
        best = self._replayed(placing.stirred(order, random, 2), survey.actions, survey, random)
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

    def _fit_of(self, attempt: _Attempt, random: Random) -> _Fit:
        """Survey a deal that fits, since the survey that led to it may have been misled."""
        survey = Survey(self.history, attempt.order, attempt.actions, random)
        own = places_of(attempt.order)
        open_to = [places | 1 << place for places, place in zip(survey.open_to, own, strict=True)]
        return _Fit(attempt, survey, Placing(open_to, survey.played))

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
