"""The auction as an immutable state, with a step to the next state."""

from functools import cache, lru_cache
from typing import Literal, NamedTuple

from arena.games.coinche.cards import SUITS


def partner_of(seat: int) -> int:
    return (seat + 2) % 4


class Contract(NamedTuple):
    seat: int
    bid: int | Literal["slam"]
    trump: str
    multiplier: int = 1


class Auction(NamedTuple):
    turn: int
    stage: Literal["bidding", "coinche", "surcoinche", "over"] = "bidding"
    """`coinche` and `surcoinche` are the questions asked out of turn."""
    contract: Contract | None = None
    passes: int = 0

    @lru_cache(maxsize=1024)  # noqa: B019 (a state is a small value)
    def legal(self) -> tuple[str, ...]:
        if self.stage != "bidding":
            return ("decline", self.stage)
        if self.contract is None:
            return _bids_above(70)
        bids = _bids_above(self.contract.bid)
        return bids if self.contract.seat % 2 == self.turn % 2 else (*bids, "coinche")

    @lru_cache(maxsize=4096)  # noqa: B019
    def after(self, action: str) -> "Auction":
        seat, contract = self.turn, self.contract
        match action.split():
            case ["pass"]:
                ended = self.passes + 1 == (3 if contract else 4)
                stage: Literal["over", "bidding"] = "over" if ended else "bidding"
                return Auction((seat + 1) % 4, stage, contract, self.passes + 1)
            case ["bid", level, trump]:
                return Auction((seat - 1) % 4, "coinche", Contract(seat, int(level), trump))
            case ["slam", trump]:
                return Auction(seat, "over", Contract(seat, "slam", trump))

        assert contract is not None
        if action == "coinche":
            return Auction(contract.seat, "surcoinche", contract._replace(multiplier=2))
        if action == "surcoinche":
            return Auction(seat, "over", contract._replace(multiplier=4))
        if self.stage == "coinche":
            return Auction((contract.seat + 1) % 4, "bidding", contract)
        if seat == contract.seat:
            return Auction(partner_of(seat), "surcoinche", contract)
        return Auction(seat, "over", contract)


@cache
def _bids_above(standing: int) -> tuple[str, ...]:
    bids = (f"bid {level} {suit}" for level in range(standing + 10, 170, 10) for suit in SUITS)
    return ("pass", *bids, *(f"slam {suit}" for suit in SUITS))
