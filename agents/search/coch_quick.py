"""Choose a card in Cöch with no search: the one that gains most now over its worth if kept.

It reckons as `heuristic` does, so that a bot which is short of time is no weaker than that one.
"""

from arena.sdk import View


def choose(view: View) -> str:
    unseen, partner = view.unseen, (view.seat + 2) % 4
    winner, best = view.winning or (view.seat, "")
    later = [(view.seat + step) % 4 for step in range(1, 4 - len(view.trick))]
    tricks = (*(trick.plays for trick in view.tricks), view.trick)
    voids = {(s, t[0][1][-1]) for t in tricks for s, card in t if card[-1] != t[0][1][-1]}
    at_stake = sum(view.value(card) for _, card in view.trick) + 0.5 * len(later)

    def stronger(card: str) -> int:
        return sum(other[-1] == card[-1] and view.beats(other, card) for other in unseen)

    def chance_of_trick(card: str) -> float:
        is_ours, top = (
            (True, card) if not best or view.beats(card, best) else (winner == partner, best)
        )
        holders = (seat for seat in range(4) if seat != view.seat and (seat, top[-1]) not in voids)
        held = {seat: len(view.hand) - (seat not in later) for seat in holders}
        shares = {seat: held[seat] / sum(held.values()) for seat in later if seat in held}
        chance = float(is_ours)
        for _ in range(stronger(top)):  # The strongest that is yet to come decides.
            chance = shares.get(partner, 0) + (1 - sum(shares.values())) * chance
        return chance

    def merit(card: str) -> tuple[float, int]:
        value, wins_later = view.value(card), 0.65 ** stronger(card)
        if_kept = wins_later * (3 + 0.8 * value) - (1 - wins_later) * 1.5 * value
        return (at_stake + value) * (2 * chance_of_trick(card) - 1) - if_kept, -view.strength(card)

    return max(view.legal, key=merit)
