"""Count cards to find which are still out, who cannot hold them, and the chances that follow."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from math import prod

from arena.sdk import View
from cards import suit_of

Plays = Sequence[tuple[int, str]]


class Count:
    """A count holds what one seat can infer about the hidden cards.

    Its chances treat each card as placed independently of the others.
    """

    def __init__(self, view: View, first_binding_trick: int = 0) -> None:
        """Count the cards, inferring voids only from the trick at `first_binding_trick` onward.

        Earlier tricks had no duty to follow suit, so they show no voids.
        """
        self.view = view
        self.others = [(view.seat + step) % 4 for step in (1, 2, 3)]
        self.yet_to_play = self.others[: 3 - len(view.trick)]

        self.out: dict[str | None, list[str]] = defaultdict(list)
        unseen = view.unseen
        for card in unseen:
            self.out[suit_of(card)].append(card)

        tricks = [*(trick.plays for trick in view.tricks), view.trick][first_binding_trick:]
        self.voids = {void for plays in tricks if plays for void in voids_shown(view, plays)}
        self._held = {seat: len(view.hand) - (seat not in self.yet_to_play) for seat in self.others}
        self._face_down = max(0, len(unseen) - sum(self._held.values()))

    def stronger(self, card: str) -> list[str]:
        """Return the unseen cards of the same suit that outrank this card."""
        strength = self.view.strength
        return [other for other in self.out[suit_of(card)] if strength(other) > strength(card)]

    def is_master(self, card: str) -> bool:
        return not self.stronger(card)

    def may_hold(self, seat: int, suit: str | None) -> bool:
        return bool(self.out[suit]) and (seat, suit) not in self.voids

    def share(self, seat: int, suit: str | None) -> float:
        """Return the chance that a given unseen card of the suit is in this seat's hand."""
        if not self.may_hold(seat, suit):
            return 0
        places = sum(self._held[other] for other in self.others if (other, suit) not in self.voids)
        return self._held[seat] / (places + self._face_down)

    def chance_of_void(self, seat: int, suit: str | None) -> float:
        return (1 - self.share(seat, suit)) ** len(self.out[suit])

    def chance_of_trick(self, card: str, friends: Collection[int] = ()) -> float:
        """Return the chance that we or a friend take the trick if we play `card`.

        Every seat yet to play is assumed to try to win it.
        """
        view = self.view
        winner, best = view.winning or (view.seat, card)
        if view.beats(card, best):
            winner, best = view.seat, card
        led = suit_of(view.trick[0][1] if view.trick else card)
        allies = [seat for seat in self.yet_to_play if seat in friends]
        foes = [seat for seat in self.yet_to_play if seat not in friends]

        chance = float(winner == view.seat or winner in friends)
        if suit_of(best) == led:
            # From the weakest up, each stronger card overrules what came before if it turns up.
            with_ally = sum(self.share(seat, led) for seat in allies)
            with_foe = sum(self.share(seat, led) for seat in foes)
            for _ in self.stronger(best):
                chance = with_ally + (1 - with_ally - with_foe) * chance
        if view.trump in (None, led):
            return chance

        ally_ruffs = self._chance_of_ruff(allies, led, best)
        foe_ruffs = self._chance_of_ruff(foes, led, best)
        nobody_ruffs = (1 - ally_ruffs) * (1 - foe_ruffs)
        # When both sides ruff, call it even.
        return nobody_ruffs * chance + ally_ruffs * (1 - foe_ruffs / 2)

    def _chance_of_ruff(self, seats: list[int], led: str, best: str) -> float:
        """Return the chance that one of the seats is void in the suit led and can trump `best`."""
        trump = self.view.trump
        high_enough = len(self.stronger(best) if suit_of(best) == trump else self.out[trump])
        return 1 - prod(
            1 - self.chance_of_void(seat, led) * (1 - (1 - self.share(seat, trump)) ** high_enough)
            for seat in seats
        )


def voids_shown(view: View, plays: Plays) -> Iterator[tuple[int, str | None]]:
    """Yield (seat, suit) for each suit that this trick shows a seat to be out of."""
    winner, best = plays[0]
    led = suit_of(best)
    for seat, card in plays[1:]:
        if suit_of(card) != led:
            yield seat, led
            excused_from_trumping = view.partner is not None and winner == (seat + 2) % 4
            if suit_of(card) != view.trump and not excused_from_trumping:
                yield seat, view.trump
        if view.beats(card, best):
            winner, best = seat, card
