"""Both bidding rounds as an immutable state, with a step to the next state."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple

from arena.games.cego.cards import PAGAT
from arena.games.cego.contracts import LADDER

_RUNGS = tuple(LADDER)
_ENDING_BIDS = ("one-trick", "beggar")


class Contract(NamedTuple):
    seat: int
    name: str
    against_solo: bool = False


class Auction(NamedTuple):
    eldest: int
    turn: int
    stage: Literal["first round", "opening", "challenge", "answer", "choice", "over"]
    contract: Contract | None = None
    waiting: tuple[int, ...] = ()
    """The seats that have yet to challenge."""

    def legal(self, hand: Sequence[str]) -> tuple[str, ...]:
        if self.stage == "first round":
            return ("pass", "solo", "ultimo") if PAGAT in hand else ("pass", "solo")
        if self.stage == "opening":
            return ("cego", *_ENDING_BIDS)
        if self.stage == "choice":
            return ("stay", "beggars-play", "careless-beggars", "bitter-end")

        assert self.contract is not None
        standing = self.contract.name
        if self.stage == "answer":
            return ("pass", "hold") if LADDER[standing].is_possible(hand) else ("pass",)
        higher = _RUNGS[_RUNGS.index(standing) + 1 :] if standing in LADDER else _RUNGS
        raises = islice((rung for rung in higher if LADDER[rung].is_possible(hand)), 1)
        return ("pass", *raises, *(() if self._solo_was_bid else _ENDING_BIDS))

    @lru_cache(maxsize=4096)  # noqa: B019 (a state is a small value)
    def after(self, action: str) -> "Auction":
        seat, contract = self.turn, self.contract
        if action == "pass":
            return self._next_challenge() if contract else self._next_in_first_round()
        if action == "stay":
            return self._replace(stage="over")
        if action != "solo" and action != "hold" and action not in LADDER:
            return self._replace(stage="over", contract=Contract(seat, action))
        if contract is None:
            others = tuple((seat + step) % 4 for step in (1, 2, 3))
            return self._replace(contract=Contract(seat, action), waiting=others)._next_challenge()
        if action == "hold":
            held = contract._replace(seat=seat)
            return self._replace(stage="challenge", turn=contract.seat, contract=held)

        raised = self._replace(contract=Contract(seat, action, self._solo_was_bid))
        if contract.name == "solo":  # The soloist does not speak again.
            return raised._next_challenge()
        return raised._replace(stage="answer", turn=contract.seat)

    @property
    def _solo_was_bid(self) -> bool:
        contract = self.contract
        return contract is not None and (contract.name == "solo" or contract.against_solo)

    def _next_in_first_round(self) -> "Auction":
        turn = (self.turn + 1) % 4
        return self._replace(turn=turn, stage="opening" if turn == self.eldest else "first round")

    def _next_challenge(self) -> "Auction":
        if self.waiting:
            return self._replace(stage="challenge", turn=self.waiting[0], waiting=self.waiting[1:])
        if self.contract == Contract(self.eldest, "cego"):
            return self._replace(stage="choice", turn=self.eldest)
        return self._replace(stage="over")
