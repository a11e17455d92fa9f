"""Checks of the position before each move of a finished deal, as it is replayed."""

import json
from collections import Counter
from collections.abc import Iterable
from itertools import zip_longest
from random import Random

from arena.engine.conformance.leaks import LeakWatch
from arena.engine.deal import Deal, restarted
from arena.engine.events import Event, seen_by
from arena.engine.sampling import History, NoSampleError, memory_after, position_of
from arena.errors import GameError

_MOVES_PER_SAMPLE = 7
_MAX_ACTION_LENGTH = 100
_PROTOCOL_KEYS = {
    *("type", "id", "phase", "hand", "legal", "trick", "dealer", "totals", "events"),
    *("trump", "shown", "stock"),
}


def check_deal(played: Deal) -> None:
    deal = restarted(played)
    events = list(deal.opening_events())
    leaks = LeakWatch(deal, len(played.moves()))
    _check_table(deal)
    leaks.check(events, _captions(deal, ()))
    for number, (seat, action) in enumerate(played.moves()):
        _check_actions(deal)
        _check_copy(deal, action)
        if (number + deal.dealer) % _MOVES_PER_SAMPLE == 0:
            _check_sample(deal, events)
        events += (news := deal.apply(action))
        _check_table(deal)
        _check_hands(deal, events)
        leaks.check(news, _captions(deal, deal.move_notes(seat, action)))


def _captions(deal: Deal, notes: Iterable[str]) -> list[str]:
    """Return what the game gives a replay to say in every seat's view."""
    if isinstance(notes, str):
        raise GameError("`move_notes` returns a text, and must return a list of texts.")
    captions = [deal.phase_title(), *notes]
    if not all(isinstance(caption, str) for caption in captions):
        raise GameError(f"`phase_title` and `move_notes` give {captions}, and must give texts.")
    return captions


def _check_actions(deal: Deal) -> None:
    game, legal = deal.game, deal.legal
    if deal.turn not in game.seats or deal.phase not in game.phases:
        raise GameError(f"it has no seat {deal.turn!r} or no phase {deal.phase!r}.")
    if not isinstance(legal, list | tuple) or len(set(legal)) < len(legal):
        raise GameError(f"the legal actions are {legal!r}, and must be a list with no repeats.")
    for action in legal:
        if not (action.isprintable() and 0 < len(action.strip()) <= _MAX_ACTION_LENGTH):
            raise GameError(f"the action {action!r} is not a short line of text.")
        if action in game.pack.positions and deal.phase != "play":
            raise GameError(
                f"the action {action!r} would play that card, in the phase {deal.phase!r}. Outside "
                f"play, put a word before it, as in 'discard {action}'."
            )
        if action in game.pack.positions and action not in deal.hands[deal.turn]:
            raise GameError(f"seat {deal.turn} may play {action}, which it does not hold.")
    if game.pack.positions.keys().isdisjoint(legal) and (call := deal.playout_call()) not in legal:
        raise GameError(f"`playout_call` gives {call!r}, which is not legal.")
    if deal.asked_seat not in game.side_of(deal.turn):
        raise GameError(f"`hand_over` lets seat {deal.asked_seat} choose for another side's seat.")
    if game.encoding:
        encoding = game.encoding()
        for action in {*legal} - {*game.pack.cards, *encoding.calls, *encoding.other_actions}:
            raise GameError(f"its encoding lacks the action {action!r}.")


def _check_table(deal: Deal) -> None:
    game, trump = deal.game, deal.order.trump
    if trump is not None and trump not in map(deal.order.suit, game.pack.cards):
        raise GameError(f"the trump is {trump!r}, and must be a suit's letter or None.")
    if not isinstance(deal.shown, tuple) or not {*deal.shown} <= {*game.pack.cards}:
        raise GameError(f"`shown` is {deal.shown!r}, and must be a tuple of cards.")
    contract = deal.public_state()["contract"]
    if not (
        contract is None or (isinstance(contract, dict) and contract.get("seat") in game.seats)
    ):
        raise GameError("the key 'contract' of `face_up` must be None, or a dict with a 'seat'.")
    bots_order = game.order_in(deal.public_state())
    is_same_order = deal.order == bots_order and type(deal.order) is type(bots_order)
    if deal.phase == "play" and not is_same_order:
        raise GameError(
            "its `order` is not what `card_order` gives for the trump, so a bot's `view.beats` "
            "would contradict the referee. Change it only with `set_trump` or `set_mode`."
        )
    if declared := deal.declaration():
        texts = (declared.kind, declared.words)
        if declared.seat not in game.seats or not all(isinstance(text, str) for text in texts):
            raise GameError(f"{declared} must have a seat first, and then two texts.")
    in_tricks = (*deal.pile(*game.seats), *(card for _, card in deal.trick))
    placed = Counter((*in_tricks, *deal.stock, *(card for hand in deal.hands for card in hand)))
    if extra := placed - Counter(game.pack.cards):
        raise GameError(f"the card {next(iter(extra))} is in two places, or is not in the pack.")
    if taken := sorted(deal.face_up().keys() & {*_PROTOCOL_KEYS, *deal.arrangements()}):
        raise GameError(f"`face_up` uses the key {taken[0]!r}, which is the protocol's own.")
    try:
        json.dumps(deal.request(deal.asked_seat), allow_nan=False)
    except (TypeError, ValueError) as error:
        raise GameError(f"a request cannot be sent as JSON: {error}.") from None


def _check_hands(deal: Deal, events: list[Event]) -> None:
    for seat, hand in enumerate(deal.hands):
        told = (body.get("hand") or body.get("cards", ()) for body in seen_by(seat, events))
        for card in set(hand).difference(*told):
            raise GameError(f"seat {seat} got {card} without being told. Give it with `pick_up`.")


def _check_copy(deal: Deal, action: str) -> None:
    before = _state_of(deal)
    twin = deal.copy()
    twin.apply(action)
    for name, value in _state_of(deal).items():
        if before.get(name) != value:
            raise GameError(
                f"a copy shares state: {action!r} on a copy changed `{name}` in the original. Keep "
                "that in a tuple and replace it, or copy it in `copy`."
            )


def _state_of(deal: Deal) -> dict[str, str]:
    """Describe each attribute, with the containers that a subclass keeps on its class."""
    shared = {
        name: value
        for kind in type(deal).__mro__
        for name, value in vars(kind).items()
        if isinstance(value, list | dict | set) and not name.startswith("__")
    }
    constant = ("game", "order", "layout", "tricks", "news", "_cards", "_other_moves")
    state = {**shared, **vars(deal)}
    return {
        name: repr((value, getattr(value, "__dict__", None)))
        for name, value in state.items()
        if name not in constant
    }


def _check_sample(deal: Deal, events: list[Event]) -> None:
    game, seat = deal.game, deal.asked_seat
    memory = memory_after(restarted(deal), (action for _, action in deal.moves()), seed=0)
    history = History(
        *(game, seat, deal.dealer, deal.number, deal.totals, memory.dealt, memory.pickup),
        *(memory.moves, memory.tricks, memory.announcements, deal.shown, deal.order.trump),
        *(memory.notes, memory.shown_before, position_of(deal, seat)),
    )
    try:
        _, origin = history.sampler().draw(Random(len(events)).random)
    except NoSampleError:
        raise GameError(
            f"no sample was found for seat {seat} after the moves "
            f"{', '.join(action for _, action in memory.moves) or '(none)'}. `announce` any card "
            "that is turned up, or give the game a `sampler`."
        ) from None
    twin = history.begin_deal(origin.layout)
    twins_events = list(twin.opening_events())
    for _, action in origin.moves:
        twins_events += twin.apply(action)
    dealt = Counter(card for pile in (*origin.layout.hands, *origin.layout[1:]) for card in pile)
    if dealt != Counter(game.pack.cards):
        raise GameError("its sampler guessed cards that are not the pack, each once.")
    true = [*seen_by(seat, events), *deal.request(seat).items()]
    guessed = [*seen_by(seat, twins_events), *twin.request(seat).items()]
    for seen, in_sample in zip_longest(true, guessed):
        if seen != in_sample:
            raise GameError(
                f"its sampler guessed a deal that does not fit: seat {seat} has seen {seen}, and "
                f"there it would have seen {in_sample}."
            )
