"""The conformance suite passes our games, and names each kind of mistake that is planted."""

import importlib
import random

import pytest

from arena.engine import (
    Declaration,
    Encoding,
    GameError,
    Option,
    Pack,
    Sampler,
    ScoreLine,
    check_game,
)
from arena.games import DEFAULT_GAMES, GAMES
from arena_schnapsen import GAME, SchnapsenDeal


@pytest.mark.parametrize("name", DEFAULT_GAMES)
def test_our_own_games_pass(name):
    check_game(GAMES[name], boards=12)


class ShowsTheNextCard(SchnapsenDeal):
    def face_up(self):
        return {"next": self.stock[:1]}


class AnnouncesEachDraw(SchnapsenDeal):
    def draw(self, seat):
        self.announce(seat, f"draws {self.stock[0]}")
        super().draw(seat)


class CountsTheOthersTrumps(SchnapsenDeal):
    def face_up(self):
        return {"trumps": sum(card[-1] == self.order.trump for card in self.hands[1 - self.turn])}


class NotesWhoHoldsAQueen(SchnapsenDeal):
    def __init__(self, context):
        super().__init__(context)
        self.holders = tuple(seat for seat, hand in enumerate(self.hands) if "QC" in hand)

    def face_up(self):
        return {"holders": self.holders}


class TellsItsNoteLate(NotesWhoHoldsAQueen):
    def face_up(self):
        return {"holders": self.holders if len(self.tricks) > 2 else ()}


class AnnouncesWhoHoldsAQueen(NotesWhoHoldsAQueen):
    def __init__(self, context):
        super().__init__(context)
        for seat in self.holders:
            self.announce(seat, "holds the queen of clubs")


class DeclaresItsQueens(NotesWhoHoldsAQueen):
    face_up = SchnapsenDeal.face_up

    def declaration(self):
        return Declaration(0, "game", f"with {self.holders}")


class NotesWhatTheStockHolds(SchnapsenDeal):
    def move_notes(self, seat, action):
        return [f"The stock begins with {sum(card[0] == 'A' for card in self.stock[:3])} aces"]


class TurnsTheOrderRound(SchnapsenDeal):
    def after_trick(self):
        upside_down = {card: -strength for card, strength in self.order.strength.items()}
        self.order = self.order._replace(strength=upside_down)
        super().after_trick()


class KeepsAList(SchnapsenDeal):
    def __init__(self, context):
        super().__init__(context)
        self.winners = []

    def after_trick(self):
        self.winners.append(self.turn)
        super().after_trick()


class KeepsADictOnItsClass(SchnapsenDeal):
    calls = {}  # noqa: RUF012

    def act(self, action):
        self.calls[action] = self.calls.get(action, 0) + 1
        super().act(action)


class Reshuffles(SchnapsenDeal):
    chance = random.Random(1)

    def after_trick(self):
        self.stock = (*self.chance.sample(self.stock[:-1], len(self.stock[:-1])), *self.stock[-1:])
        super().after_trick()


class MayWaitForEver(SchnapsenDeal):
    def legal_actions(self, hand):
        return ["wait", *super().legal_actions(hand)]

    def act(self, action):
        if action != "wait":
            super().act(action)


class GetsStuck(SchnapsenDeal):
    def legal_actions(self, hand):
        return super().legal_actions(hand) if self.stock else []


class NeverStopsDealing(SchnapsenDeal):
    def board_scores(self, totals):
        return None


class DrawsWithoutTaking(SchnapsenDeal):
    def draw(self, seat):
        super().draw(seat)
        self.stock = self.layout.stock[: len(self.stock)]


class ScoresOneSeat(SchnapsenDeal):
    def score(self):
        return [ScoreLine("Won", [1])]


class SendsASet(SchnapsenDeal):
    def face_up(self):
        return {"seats": {0, 1}}


class TakesAKey(SchnapsenDeal):
    def face_up(self):
        return {"id": 1}


class MakesACardTrump(SchnapsenDeal):
    def set_trump(self, suit):
        super().set_trump(self.stock[-1])


class ShowsAString(SchnapsenDeal):
    def announce(self, seat, what):
        self.shown = self.stock[-1]


class HasANumberAsContract(SchnapsenDeal):
    def face_up(self):
        return {"contract": 66}


class DeclaresBackwards(SchnapsenDeal):
    def declaration(self):
        return Declaration("solo", 0, "solo")


class DealsInSecret(SchnapsenDeal):
    def pick_up(self, seat, cards):
        self.hands[seat] += cards


class DrawsFromNothing(SchnapsenDeal):
    def after_trick(self):
        self.draw(0)
        self.draw(1)


class Raises(SchnapsenDeal):
    def score(self):
        return {}["winner"]


class ForgetsItsOwnHand(Sampler):
    def guess(self, random):
        return sorted(GAME.pack.cards, key=lambda card: random()), ()


@pytest.mark.parametrize(
    ("deal", "complaint"),
    [
        (ShowsTheNextCard, "a card is leaked: the key 'next' tells seat 0 of"),
        (AnnouncesEachDraw, "a card is leaked: the event 'announce' tells"),
        (CountsTheOthersTrumps, "a card is leaked: the key 'trumps' .* changes"),
        (NotesWhoHoldsAQueen, "a card is leaked: the key 'holders' .* dealt otherwise"),
        (TellsItsNoteLate, "a card is leaked: the key 'holders' .* dealt otherwise"),
        (DeclaresItsQueens, "a card is leaked: what `declaration` shows"),
        (NotesWhatTheStockHolds, "a card is leaked: what `move_notes` shows"),
        (TurnsTheOrderRound, "`view.beats` would contradict the referee"),
        (KeepsAList, "a copy shares state: .* changed `winners`"),
        (KeepsADictOnItsClass, "a copy shares state: .* changed `calls`"),
        (Reshuffles, "hidden randomness"),
        (MayWaitForEver, "a deal never ends: .* 1,000 moves, the last of which was 'wait'"),
        (GetsStuck, "a deal never ends: .* no legal action"),
        (NeverStopsDealing, "a board never ends"),
        (DrawsWithoutTaking, "is in two places"),
        (ScoresOneSeat, "not one number per seat"),
        (SendsASet, "cannot be sent as JSON"),
        (TakesAKey, "the key 'id', which is the protocol's own"),
        (MakesACardTrump, "must be a suit's letter"),
        (ShowsAString, "must be a tuple of cards"),
        (HasANumberAsContract, "a dict with a 'seat'"),
        (DeclaresBackwards, "must have a seat first"),
        (DealsInSecret, "Give it with `pick_up`"),
        (DrawsFromNothing, "raises IndexError.* in .*test_check_game.py, line"),
        (Raises, r"raises KeyError\('winner'\) in .*test_check_game.py, line"),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_mistake_in_the_deal_is_named(deal, complaint):
    with pytest.raises(GameError, match=f"^schnapsen fails its check on board .*{complaint}"):
        check_game(GAME._replace(new_deal=deal, encoding=None))


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"forfeit_score": -2}, "a score is below the forfeit"),
        ({"forfeit_score": -3}, "with target = 21: a score is below the forfeit"),
        (
            {"sampler": ForgetsItsOwnHand},
            "its sampler guessed a deal that does not fit: seat . has seen",
        ),
        ({"encoding": Encoding}, "its encoding lacks the action"),
        ({"name": "Schnapsen"}, "`name` must be"),
        ({"name": "overall"}, "`name` must be"),
        ({"sides": ((0, 1),)}, "`sides` must be"),
        ({"sides": ((0,), (2,))}, "`sides` must be"),
        ({"sides": ((0, 1, 2), (3, 4, 5, 6))}, "`sides` must be"),
        ({"pack": Pack(["ace of spades"])}, "`pack` must be"),
        ({"hand_size": 11}, "`hand_size` must be"),
        ({"options": {"target": Option("", range(1, 3), default=5)}}, "as its default"),
    ],
)
def test_a_mistake_in_the_record_is_named(fields, complaint):
    with pytest.raises(GameError, match=complaint):
        check_game(GAME._replace(**fields))


def test_what_a_game_announces_is_no_leak():
    check_game(GAME._replace(new_deal=AnnouncesWhoHoldsAQueen, encoding=None))


def test_partners_must_score_alike():
    with pytest.raises(GameError, match="the seats of a side must score alike"):
        check_game(GAMES["cego"]._replace(sides=((0, 2), (1, 3))))


def test_the_order_of_a_set_is_hidden_randomness(tmp_path, monkeypatch):
    (tmp_path / "unordered.py").write_text(
        "import arena_schnapsen as base\n"
        "class Unordered(base.SchnapsenDeal):\n"
        "    def legal_actions(self, hand):\n"
        "        return list(set(super().legal_actions(hand)))\n"
        "GAME = base.GAME._replace(new_deal=Unordered)\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(GameError, match="hidden randomness: another process"):
        check_game(importlib.import_module("unordered").GAME, boards=2)
