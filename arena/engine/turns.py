"""Who moves after whom in a deal, and who chooses each seat's moves."""

from functools import cache

from arena.errors import GameError


class Turns:
    """It is never changed, so copies of a deal share it. Slots are quicker to read than a tuple."""

    __slots__ = ("choosers", "following", "out", "trick_size")

    def __init__(self, choosers: tuple[int, ...], out: tuple[int, ...] = ()) -> None:
        seats = range(len(choosers))
        playing = [seat for seat in seats if seat not in out]
        if len(playing) < 2:
            raise GameError("`sit_out` must leave two seats in the deal.")
        self.choosers, self.out, self.trick_size = choosers, out, len(playing)
        self.following = tuple(
            next((later for later in playing if later > seat), playing[0]) for seat in seats
        )

    def without(self, seat: int) -> "Turns":
        return Turns(self.choosers, tuple(sorted({*self.out, seat})))

    def handed_over(self, seat: int, chooser: int) -> "Turns":
        return Turns((*self.choosers[:seat], chooser, *self.choosers[seat + 1 :]), self.out)


@cache
def usual_turns(seats: int) -> Turns:
    return Turns(tuple(range(seats)))
