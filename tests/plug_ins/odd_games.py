"""Small games with the rules that the classics lack, written as their authors might write them."""

from itertools import combinations

from arena.engine import CardOrder, Deal, Game, Pack, ScoreLine
from arena_classics import bridge, euchre

RANKS = ("7", "8", "9", "Q", "K", "10", "A", "J")
STRENGTH = {rank + suit: place for suit in "DHSC" for place, rank in enumerate(RANKS, 1)}
VALUE = dict.fromkeys(STRENGTH, 1)
JACKS = {f"J{suit}": place for place, suit in enumerate("DHSC", 8)}


class ForTricks(Deal):
    def score(self):
        sides = map(self.game.side_of, self.game.seats)
        return [ScoreLine("Cards taken", [len(self.pile(*side)) for side in sides])]


def game(name, deal, seats, hand_size, **fields):
    defaults = {
        "sides": tuple((seat,) for seat in range(seats)),
        "pack": Pack(STRENGTH),
        "card_order": lambda trump: CardOrder(trump, STRENGTH, VALUE),
    }
    own = {"name": name, "title": name, "rules": 1, "rule_sheet": "", "forfeit_score": 0}
    return Game(hand_size=hand_size, new_deal=deal, **own, **(defaults | fields))


def skat_order(mode):
    if mode in (None, "null"):
        return CardOrder(None, STRENGTH, VALUE)
    trump = "J" if mode == "grand" else mode
    return CardOrder(trump, STRENGTH | JACKS, VALUE, dict.fromkeys(JACKS, trump))


class Soloist(ForTricks):
    """Eldest takes the stock, lays two cards away in one move, and names a suit or a mode."""

    def __init__(self, context):
        super().__init__(context)
        self.pick_up(self.eldest, self.stock)
        self.stock = ()

    def legal_actions(self, hand):
        if self.phase == "exchange":
            return [f"drop {one} {other}" for one, other in combinations(hand, 2)]
        if self.phase == "naming":
            return ["suit H", "suit C", "null", "grand"]
        return super().legal_actions(hand)

    def public_action(self, action):
        return "drop" if self.phase == "exchange" else action

    def act(self, action):
        verb, *words = action.split()
        if verb == "drop":
            for card in words:
                self.hands[self.turn].remove(card)
        elif verb == "suit":
            self.set_trump(words[0])
        else:
            self.set_mode(verb)
        self.phase = "naming" if verb == "drop" else "play"


class ExcuseOrder(CardOrder):
    def beats(self, card, best):
        return best == "0E" or (card != "0E" and super().beats(card, best))


TAROT = STRENGTH | {"0E": 0, "1T": 1, "2T": 2, "3T": 3}


class Tarot(ForTricks):
    """Eldest takes a dog that all have seen, and may not lay an ace away. The Excuse never wins."""

    def __init__(self, context):
        super().__init__(context)
        self.set_trump("T")
        self.shown = self.stock
        self.announce(self.eldest, f"takes {' '.join(self.stock)}")

    def legal_actions(self, hand):
        if self.phase == "taking":
            return ["take"]
        if self.phase == "exchange":
            return [f"drop {card}" for card in hand if card[0] != "A"]
        led = [card[-1] for _, card in self.trick if card != "0E"][:1]
        due = [card for card in hand if card[-1] in led] or [c for c in hand if c[-1] == "T"]
        return [card for card in hand if card in due or card == "0E" or not (led and due)]

    def public_action(self, action):
        return action.split()[0]

    def act(self, action):
        if action == "take":
            self.pick_up(self.turn, self.stock)
            self.stock, self.shown, self.phase = (), (), "exchange"
            return
        self.hands[self.turn].remove(action.split()[1])
        if len(self.hands[self.turn]) == 11:
            self.phase = "play"


class GermanWhist(ForTricks):
    """Suits must be followed while cards are drawn, and the winner draws one that is face up."""

    def __init__(self, context):
        super().__init__(context)
        self.set_trump(self.stock[0][-1])
        self.shown = self.stock[:1]

    def after_trick(self):
        if self.stock:
            self.draw(self.turn)
            self.draw(1 - self.turn)
            self.shown += self.stock[:1]


TWINS = {card: strength for card, strength in STRENGTH.items() if strength > 3}
QUEENS = {f"Q{suit}": place for place, suit in enumerate("DHSC", 9)}


class Doppelkopf(ForTricks):
    """Every card is there twice, and a seat with both queens of clubs may say so."""

    def __init__(self, context):
        super().__init__(context)
        self.set_trump("D")

    def legal_actions(self, hand):
        if self.phase == "play":
            return super().legal_actions(hand)
        return ["pass", *["wedding"] * (hand.count("QC") == 2)]

    def act(self, action):
        self.phase = "play" if self.turn == self.dealer else "auction"
        self.turn = (self.turn + 1) % 4


class SecretBids(ForTricks):
    """Six seats in two teams bid in secret, and the bids are told after the first trick."""

    bids = ()

    def legal_actions(self, hand):
        return (
            super().legal_actions(hand) if self.phase == "play" else [f"bid {n}" for n in range(6)]
        )

    def public_action(self, action):
        return "bid"

    def act(self, action):
        self.bids += (int(action[-1]),)
        self.turn = (self.turn + 1) % 6
        self.phase = "play" if len(self.bids) == 6 else "auction"

    def after_trick(self):
        if len(self.tricks) == 1:
            for place, bid in enumerate(self.bids):
                self.announce((self.eldest + place) % 6, f"had bid {bid}")


class ForgetfulWhist(GermanWhist):
    """Only the top of the stock is in `shown`, and not the cards that were drawn from there."""

    def after_trick(self):
        super().after_trick()
        self.shown = self.stock[:1]


class QuietEuchre(euchre.EuchreDeal):
    """The upcard is known only while it is in `shown`."""

    def announce(self, seat, what):
        pass

    def face_up(self):
        return {}


class QuietBridge(bridge.BridgeDeal):
    def announce(self, seat, what):
        pass


_ALL = (
    game(
        *("soloist", Soloist, 3, 10),
        card_order=skat_order,
        modes=("grand", "null"),
        phases=("exchange", "naming", "play"),
    ),
    game(
        *("tarot", Tarot, 3, 11),
        pack=Pack(TAROT),
        card_order=lambda trump: ExcuseOrder(trump, TAROT, TAROT),
        phases=("taking", "exchange", "play"),
    ),
    game("german-whist", GermanWhist, 2, 7),
    game("forgetful-whist", ForgetfulWhist, 2, 7),
    game(
        *("doppelkopf", Doppelkopf, 4, 10),
        pack=Pack(card for card in TWINS for _ in range(2)),
        card_order=lambda trump: CardOrder(
            trump, TWINS | QUEENS, VALUE, dict.fromkeys(QUEENS, "D")
        ),
        phases=("auction", "play"),
    ),
    game("secret-bids", SecretBids, 6, 5, sides=((0, 2, 4), (1, 3, 5)), phases=("auction", "play")),
    euchre.GAME._replace(name="quiet-euchre", new_deal=QuietEuchre),
    bridge.GAME._replace(name="quiet-bridge", new_deal=QuietBridge),
)
GAMES = {each.name: each for each in _ALL}
