"""Play Coinche's tricks on bits, which is faster than `Sample.apply`."""

from coinche_cards import OFFSETS, PACK, VALUES
from coinche_policy import Option, Situation, option

LAST_TRICK = 10
ANY, NONE = 255, 0
LEADS = (("taker's trump", "taker's lead"), ("defender's trump", "defender's lead"))

STAGES = (0, 0, 0, 1, 2, 2, 3, 3, 4)
"""This groups the tricks by how many cards a hand still holds."""
AT_MOST_THREE = tuple(min(3, byte.bit_count()) for byte in range(256))
POT_SIZES = tuple((points > 4) + (points > 12) + (points > 21) for points in range(64))
FOES_TO_COME = tuple(
    tuple(sum(1 << (seat + step) % 4 for step in (1, 3) if played + step < 4) for seat in range(4))
    for played in range(4)
)
"""This gives a bit per opponent who plays later, by the cards in the trick and the seat on turn."""


class Table:
    """A table holds what every seat knows of the play. The hands are kept apart from it."""

    __slots__ = ("best", "led", "out", "played", "points", "pot", "turn", "voids", "winner", "won")

    def __init__(self, leader: int) -> None:
        self.turn = self.winner = leader
        self.out = PACK
        self.played = self.led = self.best = self.pot = 0
        self.voids = 0
        """Bit `offset + seat` is set once a seat has shown that it lacks that suit."""
        self.points = self.won = 0
        """These are the takers' card points and tricks."""

    def copy(self) -> "Table":
        twin = Table(self.turn)
        twin.winner, twin.out, twin.voids = self.winner, self.out, self.voids
        twin.played, twin.led, twin.best = self.played, self.led, self.best
        twin.pot, twin.points, twin.won = self.pot, self.points, self.won
        return twin

    def play(self, card: int) -> None:
        seat, suit = self.turn, card & 24
        self.out ^= 1 << card
        self.pot += VALUES[card]
        if not self.played:
            self.led, self.best, self.winner = suit, card, seat
        else:
            if suit != self.led:
                self.voids |= 1 << self.led + seat
                if suit and self.winner != seat ^ 2:
                    self.voids |= 1 << seat
            if card > self.best if suit == self.best & 24 else not suit:
                self.best, self.winner = card, seat
        if self.played < 3:
            self.played += 1
            self.turn = seat + 1 & 3
            return
        if not self.winner & 1:
            self.points += self.pot if self.out else self.pot + LAST_TRICK
            self.won += 1
        self.turn, self.played, self.pot = self.winner, 0, 0

    def play_out(self, hands: list[int]) -> None:
        """Finish the deal by the policy. A hand may include cards that have been played."""
        while out := self.out:
            hand = hands[self.turn] & out
            forced = (self.played and hand & 255 << self.led) or hand
            if forced & forced - 1:
                self.play(max(self.options(hand))[1])
            else:
                self.play(forced.bit_length() - 1)

    def options(self, hand: int) -> list[Option]:
        """Return an option per suit that the seat on turn may play from this hand."""
        seat, played, voids = self.turn, self.played, self.voids
        others, trumps = self.out ^ hand, hand & 255
        stage, foes = STAGES[hand.bit_count()], FOES_TO_COME[played][seat]
        may_trump = ~voids if others & 255 else 0
        own_trumps = AT_MOST_THREE[trumps] + 3 * (trumps > others & 255)
        if not played:
            return self._leads(hand, may_trump, stage, own_trumps)

        led, best = self.led, self.best
        is_ours, best_suit = self.winner == seat ^ 2, best & 24
        stronger = 254 << (best & 7) & 255
        threat = 2 if may_trump & foes & voids >> led else 1 if may_trump & foes else 0
        security = 3 if best_suit != led else 0
        if is_ours or best_suit != led:
            security += min(2, AT_MOST_THREE[others >> best_suit & stronger])
        place, pot = 2 * played + (seat & 1), POT_SIZES[self.pot]
        if own := hand >> led & 255:
            if led:
                kind, extra = "follow ours" if is_ours else "follow theirs", trumps > 0
            else:
                kind, extra = "trump ours" if is_ours else "trump theirs", seat == 0
            situation: Situation = (kind, place, threat, security, pot, stage, extra)
            winners = stronger if best_suit == led else NONE
            return [option(situation, led, own, others >> led & 255, winners)]

        if played < 3:
            threat = 3 * threat + min(2, AT_MOST_THREE[others >> led & 255])
        options = []
        if trumps:
            kind = "ruff ours" if is_ours else "ruff theirs"
            situation = (kind, place, threat, security, pot, stage, 0)
            # There is no duty to overtrump a partner here, so no trump counts as a winner.
            winners = ANY if best_suit else NONE if is_ours else stronger
            options.append(option(situation, 0, trumps, others & 255, winners))
            if not is_ours:
                return options
        kind = "discard ours" if is_ours else "discard theirs"
        situation = (kind, place, threat, security, trumps > 0, stage, others & 255 > 0)
        for suit in OFFSETS[1:]:
            if own := hand >> suit & 255:
                options.append(option(situation, suit, own, others >> suit & 255, NONE))
        return options

    def _leads(self, hand: int, may_trump: int, stage: int, own_trumps: int) -> list[Option]:
        seat, others, options = self.turn, self.out ^ hand, []
        foes, friend = may_trump & FOES_TO_COME[0][seat], may_trump & 1 << (seat ^ 2)
        trumps_out = AT_MOST_THREE[others & 255]
        for suit in OFFSETS:
            if own := hand >> suit & 255:
                voids = self.voids >> suit
                threat = 2 if foes & voids else 1 if foes else 0
                support = 2 if friend & voids else 1 if friend else 0
                kind = LEADS[seat & 1][suit > 0]
                situation = (kind, seat, threat, support, own_trumps, stage, trumps_out)
                options.append(option(situation, suit, own, others >> suit & 255, ANY))
        return options
