"""The check that no seat is told of a card that it has not seen."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from arena.engine.cards import Layout
from arena.engine.conformance.seeded_play import KEYED
from arena.engine.deal import Deal, begin_deal
from arena.engine.events import Event, seen_by
from arena.errors import GameError

_WORD = re.compile(r"[A-Za-z0-9]+")
_MOST_REDEALS = 64  # Each replays the deal from its start.


class _Told(NamedTuple):
    """What the game tells on purpose at one move, and may therefore take from hidden cards."""

    news: Sequence[Event]
    table: tuple[object, ...]

    def is_same_for(self, seat: int, other: "_Told") -> bool:
        is_same_news = [*seen_by(seat, self.news)] == [*seen_by(seat, other.news)]
        return is_same_news and self.table == other.table


def _told_by_the_rules(deal: Deal, news: Sequence[Event]) -> _Told:
    return _Told(
        tuple(news), (deal.turn, deal.phase, deal.order.trump, deal.shown, deal.arrangements())
    )


def _words_for_people(deal: Deal) -> dict[str, object]:
    """Return what a replay or a person's table shows to every seat, by the method that gives it."""
    declared, moves = deal.declaration(), deal.moves()
    return {
        "declaration": declared and (declared.seat, declared.words),
        "phase_title": deal.phase_title(),
        "move_notes": [*deal.move_notes(*moves[-1])] if moves else [],
        "running_count": deal.running_count() if deal.tricks else None,
    }


class LeakWatch:
    """A watch for leaks. A card is seen once the seat has held it, or it was played or `shown`."""

    def __init__(self, deal: Deal, moves: int) -> None:
        self._deal = deal
        self._stride = 1 + moves // _MOST_REDEALS
        self._told: list[_Told] = []
        self._unseen = [set(deal.game.pack.cards) - set(hand) for hand in deal.layout.hands]

    def check(self, news: Sequence[Event], captions: Sequence[str]) -> None:
        """Check the latest events and captions, and the request that each seat would get now."""
        deal = self._deal
        public = {*deal.shown, *deal.pile(*deal.game.seats), *(card for _, card in deal.trick)}
        for seat, unseen in enumerate(self._unseen):
            unseen -= {*public, *deal.hands[seat]}
            told: list[tuple[str, object]]
            told = [(f"the event {body['type']!r}", body) for body in seen_by(seat, news)]
            told += [(f"the key {key!r}", value) for key, value in deal.request(seat).items()]
            told += [("a replay's caption", caption) for caption in captions]
            for place, value in told:
                if leaked := sorted(unseen.intersection(_WORD.findall(repr(value)))):
                    raise GameError(
                        f"a card is leaked: {place} tells seat {seat} of {leaked[0]}, which it has "
                        "not seen. Hide it, or put it in `shown` if all may see it."
                    )
        self._told.append(_told_by_the_rules(deal, news))
        if deal.points is None and (len(self._told) + deal.dealer) % self._stride == 0:
            self._check_redealt()

    def _check_redealt(self) -> None:
        """Deal the hidden cards otherwise, which finds a leak that names no card, such as a count.

        The deal is replayed from its start, since the game may have noted the fact at any time.
        """
        deal, seat = self._deal, self._deal.asked_seat
        request, words = deal.request(seat), _words_for_people(deal)
        for twin in filter(None, map(self._replayed, self._exchanges(self._unseen[seat]))):
            other = twin.request(seat)
            for key in (key for key in request | other if request.get(key) != other.get(key)):
                raise GameError(
                    f"a card is leaked: the key {key!r} that seat {seat} is sent changes when the "
                    "cards that it has not seen are dealt otherwise. If the rules make that "
                    "public, `announce` it."
                )
            for method in (m for m, said in _words_for_people(twin).items() if said != words[m]):
                raise GameError(
                    f"a card is leaked: what `{method}` shows to seat {seat} changes when the "
                    "cards that it has not seen are dealt otherwise. Show that only when the deal "
                    "is over."
                )

    def _exchanges(self, unseen: set[str]) -> Iterator[dict[str, str]]:
        """Yield ways to exchange these cards: any for any, one pair, and within each suit.

        The first finds the most, and the others are likelier to leave the moves so far legal.
        """
        deal = self._deal
        copies = Counter(deal.game.pack.cards)
        cards = KEYED.shuffled(sorted(unseen), repr(deal.layout), len(self._told))
        for chosen, keeps_suits in ((cards, False), (cards[:2], False), (cards, True)):
            groups = defaultdict(list)
            for card in chosen:  # All copies of a card go together, so that the pack stays whole.
                groups[copies[card], keeps_suits and card[-1]].append(card)
            yield {
                card: group[at - 1] for group in groups.values() for at, card in enumerate(group)
            }

    def _replayed(self, exchanges: dict[str, str]) -> Deal | None:
        """Return the position with these cards exchanged, unless the rules tell the two apart."""
        deal, seat, sort = self._deal, self._deal.asked_seat, self._deal.game.pack.sort

        def exchanged(cards: Iterable[str]) -> tuple[str, ...]:
            return tuple(exchanges.get(card, card) for card in cards)

        hands, blind, stock = deal.layout
        layout = Layout(
            tuple(tuple(sort(exchanged(hand))) for hand in hands),
            tuple(sort(exchanged(blind))),
            exchanged(stock),
        )
        twin = begin_deal(deal.game, deal.dealer, layout, deal.number, deal.totals)
        if not _told_by_the_rules(twin, twin.opening_events()).is_same_for(seat, self._told[0]):
            return None
        for (_, action), told in zip(deal.moves(), self._told[1:], strict=True):
            action = _WORD.sub(lambda word: exchanges.get(word[0], word[0]), action)
            if action not in twin.legal:
                return None
            if not _told_by_the_rules(twin, twin.apply(action)).is_same_for(seat, told):
                return None
        return twin if twin.points is None else None
