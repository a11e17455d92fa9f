"""Finding out where each card may have been dealt, by playing a seat's history with stand-ins.

Where a seat plays or shows a card that the guess gave to another, the two cards are exchanged on
the spot. So one pass follows every place from hand to hand, and asks the rules what each move
denies. A wrong guess can mislead it, as by making another suit trump, so the sampler checks all
that comes of it. `placing.py` says what places, and sets of them, are.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress

from arena.engine.deal import Deal
from arena.engine.derived.placing import Order, places_in, places_of
from arena.engine.events import Events, seen_by
from arena.engine.memory import NOTED_TYPES, Note, note_of
from arena.engine.probing import denied_by, legal_with, needed_for
from arena.engine.sampling import History, NoSampleError, Random


def begun(history: History, order: Order) -> Deal:
    game = history.game
    cards = [game.pack.cards[card] for card in order]
    return history.begin_deal(game.lay_out(cards, history.deal_number))


def notes_in(news: Events, seat: int) -> list[Note]:
    return [note_of(body) for body in seen_by(seat, news) if body["type"] in NOTED_TYPES]


def notes_by_move(history: History) -> dict[int, list[Note]]:
    notes: dict[int, list[Note]] = {}
    for moves, note in history.notes:
        notes.setdefault(moves, []).append(note)
    return notes


def heard_as(deal: Deal, told: str, legal: Sequence[str]) -> list[str]:
    """Return those of the actions, other than cards, of which the other seats would hear `told`."""
    if type(deal).public_action is Deal.public_action:
        return [told] if told in legal else []
    cards = deal.game.pack.positions
    return [each for each in legal if each not in cards and deal.public_action(each) == told]


def cards_in(text: str, deal: Deal) -> list[str]:
    return [word for word in text.replace(",", " ").split() if word in deal.game.pack.positions]


class Survey:
    """What one pass has learnt."""

    def __init__(
        self,
        history: History,
        order: Order,
        actions: Sequence[str],
        random: Random,
        unwanted: Collection[str] = (),
    ) -> None:
        """A face-down move is the one in `actions` if it can be, or else gives `unwanted` cards."""
        self._history, self._random, self._names = history, random, history.game.pack.cards
        self.order, self._place = order[:], places_of(order)
        self.open_to = [2 ** len(order) - 1] * len(order)
        self.played: list[int] = []
        self.actions: list[str] = []
        self.face_down: dict[int, list[int]] = {}
        """For each face-down move, by its number, the places of the cards that it names."""
        self.has_chosen = False
        """Whether a face-down move chose among cards of which different things are known."""

        self._copies: dict[str, list[int]] = {}
        for card, name in enumerate(self._names):
            self._copies.setdefault(name, []).append(card)
        self._deal = begun(history, order)
        size = len(history.dealt)
        self._held = [(2**size - 1) << seat * size for seat in history.game.seats]
        """Each seat's places, with those from which it has played."""
        self._hands = [*map(list, self._deal.layout.hands)]
        self._spent = self._showing = 0
        self._shown: tuple[str, ...] = ()
        self._needed: set[int] = set()
        self._notes, self._unwanted = notes_by_move(history), unwanted
        self._shown_at = {**dict(history.shown_before), len(history.moves): history.shown}
        for place in places_in(self._held[history.seat]):
            self._pin(place)
        # On stand-ins a game's code may fail in any way. The next guess builds on what was learnt.
        with suppress(Exception):
            self._follow(self._deal.news, 0)
            for number, (seat, told) in enumerate(history.moves):
                guessed = actions[number] if number < len(actions) else ""
                self._follow(self._move(number, seat, told, guessed), number + 1)

    def stranded(self) -> list[str]:
        """Return the cards that are left with no place, unless a face-down move takes them."""
        return [name for name, places in zip(self._names, self.open_to, strict=True) if not places]

    def _move(self, number: int, seat: int, told: str, guessed: str) -> Events:
        deal, action = self._deal, told
        deal.turn = seat
        if told in self._copies:
            place = self._bring(told, self._held[seat])
            if seat != self._history.seat:
                for name in denied_by(deal, told, self._possible_in(seat)):
                    # A card that may be played at any time, as an Excuse may, is in no one's way.
                    if told not in legal_with(deal, [told, name]):
                        self._bar(self._copies[name], self._held[seat])
            self._spend(seat, place)
        elif seat != self._history.seat:
            options = heard_as(deal, told, deal.legal_actions(deal.hands[seat]))
            if options in ([], [told]):
                self._give_what_it_needs(seat, told)
            else:
                action = guessed if guessed in options else self._one_of(options, number)
                self._note_face_down(number, seat, action, options)
        self.actions.append(action)
        deal.legal = (action,)
        return deal.apply(action)

    def _give_what_it_needs(self, seat: int, action: str) -> None:
        deal, taken = self._deal, 0
        named = cards_in(action, deal)
        if named and action in legal_with(deal, []):
            return
        for name in named or needed_for(deal, action, self._possible_in(seat)):
            place = self._bring(name, self._held[seat], taken)
            taken |= 1 << place
            self.open_to[self.order[place]] &= self._held[seat]
            self._needed.add(self.order[place])

    def _one_of(self, options: Sequence[str], number: int) -> str:
        """Choose a face-down action, and if possible keep the cards that the seat plays later."""
        deal, moves = self._deal, self._history.moves
        later = {action for seat, action in moves[number:] if seat == deal.turn}

        def merit(action: str) -> float:
            cards = cards_in(action, deal)
            gives_a_later_card = not later.isdisjoint(cards)
            unwanted = sum(card in self._unwanted for card in cards)
            return (-1 if gives_a_later_card else unwanted) + self._random()

        return max(options, key=merit)

    def _note_face_down(self, number: int, seat: int, action: str, options: Sequence[str]) -> None:
        deal, held = self._deal, self._held[seat] & ~self._spent
        self.face_down[number] = places = [*self._find_all(cards_in(action, deal), held)]
        if len(places) == 1:  # With a card to each action, it is cheap to ask which may be named.
            legal = legal_with(deal, self._possible_in(seat))
            fitting = heard_as(deal, deal.public_action(action), legal)
            may_go = {name for each in fitting for name in cards_in(each, deal)}
            if self._name_at(places[0]) in may_go:
                staying = (card for card, name in enumerate(self._names) if name not in may_go)
                self._bar(staying, 1 << places[0])
        named = {name for each in options for name in cards_in(each, deal)}
        choice = sum(1 << place for place in places_in(held) if self._name_at(place) in named)
        for each in (self._showing, *self.open_to):
            self.has_chosen |= each & choice not in (0, choice)

    def _follow(self, news: Events, moves: int) -> None:
        """Catch up with what a move, or the dealing, has done."""
        deal, seat = self._deal, self._history.seat
        guessed = notes_in(news, seat) if moves in self._notes else []
        for kind, player, name in guessed:
            if kind == "card" and player is not None:
                self._spend(player, next(self._find_all([name], self._held[player])))
        before = self._held[seat]
        if deal.hands != self._hands:
            self._follow_hands()
        if deal.shown != self._shown:
            self._follow_shown()
        pairs: list[tuple[int, str]] = []
        for (kind, _, guess), (_, _, truth) in zip(
            guessed, self._notes.get(moves, ()), strict=False
        ):
            among = {"pickup": self._held[seat] & ~before, "announce": -1}.get(kind, 0)
            names, true_names = cards_in(guess, deal), cards_in(truth, deal)
            if len(places := [*self._find_all(names, among)]) == len(true_names):
                pairs += zip(places, true_names, strict=True)
        self._pin_all(pairs)
        if moves in self._shown_at:
            self._place_shown([*self._shown_at[moves]])

    def _follow_hands(self) -> None:
        hands = self._deal.hands
        changes = [
            (seat, Counter(self._hands[seat]), Counter(hand))
            for seat, hand in enumerate(hands)
            if hand != self._hands[seat]
        ]
        for seat, old, new in changes:
            for place in self._find_all((old - new).elements(), self._held[seat]):
                self._held[seat] &= ~(1 << place)
                for card in self.played:
                    self.open_to[card] &= ~(1 << place)
                if self.order[place] in self._needed:  # It left by its name, as in an exchange.
                    self._pin(place)
        for seat, old, new in changes:
            for place in self._find_all((new - old).elements(), ~sum(self._held)):
                self._held[seat] |= 1 << place
        self._hands = [hand[:] for hand in hands]

    def _follow_shown(self) -> None:
        old, self._shown = self._shown, self._deal.shown
        for place in self._find_all([n for n in old if n not in self._shown], self._showing):
            self._showing &= ~(1 << place)
        for place in self._find_all([n for n in self._shown if n not in old], ~self._showing):
            self._showing |= 1 << place

    def _place_shown(self, true_names: list[str]) -> None:
        """Put the cards that are shown now in the places whose cards were turned up."""
        hidden = (card for card, name in enumerate(self._names) if name not in true_names)
        self._bar(hidden, self._showing)
        places = []
        for place in self._find_all(self._deal.shown, self._showing):
            card, name = self.order[place], self._name_at(place)
            if name in true_names and (card in self._needed or self.open_to[card] == 1 << place):
                true_names.remove(name)
            else:
                places.append(place)
        if len(places) == len(true_names):
            self._pin_all([*zip(places, true_names, strict=True)])
            return
        taken = 0
        for name in true_names:
            card = self.order[place := next(self._find_all([name], ~taken))]
            self.open_to[card] &= self._showing
            taken |= 1 << place

    # What is known of each card.

    def _bar(self, cards: Iterable[int], places: int) -> None:
        """Keep those of the cards that have not been played out of these places."""
        for card in cards:
            if not self._spent >> self._place[card] & 1:
                self.open_to[card] &= ~places

    def _pin(self, place: int) -> None:
        self.open_to[self.order[place]] &= 1 << place

    def _pin_all(self, pairs: Sequence[tuple[int, str]]) -> None:
        taken = 0
        for place, name in pairs:
            self._pin(self._bring(name, 1 << place, taken & ~(1 << place)))
            taken |= 1 << place

    def _spend(self, seat: int, place: int) -> None:
        self.open_to[card := self.order[place]] &= self._held[seat]
        self.played.append(card)
        self._spent |= 1 << place
        self._hands[seat].remove(self._names[card])

    def _possible_in(self, seat: int) -> list[str]:
        held, spent = self._held[seat], self._spent
        cards = zip(self._names, self.open_to, self._place, strict=True)
        return [name for name, places, at in cards if places & held and not spent >> at & 1]

    # Where the guess has each card.

    def _name_at(self, place: int) -> str:
        return self._names[self.order[place]]

    def _find_all(self, names: Iterable[str], among: int) -> Iterator[int]:
        """Yield a different one of these places for each of the cards that is there, unplayed."""
        among &= ~self._spent
        for name in names:
            for place in sorted(self._place[card] for card in self._copies[name]):
                if among >> place & 1:
                    among &= ~(1 << place)
                    yield place
                    break

    def _bring(self, name: str, among: int, taken: int = 0) -> int:
        """Return one of these places, but not of the `taken` ones, once it holds the card."""
        free, open_to = ~self._spent & ~taken, self.open_to
        copies = [card for card in self._copies[name] if free >> self._place[card] & 1]
        copies = [card for card in copies if open_to[card] & among]
        for card in copies:
            if among >> self._place[card] & 1:
                return self._place[card]
        movable = [at for at in places_in(among & free) if open_to[self.order[at]] & ~among]
        if not (copies and movable):
            raise NoSampleError(f"this guess has no place for {name}.")
        card = copies[int(self._random() * len(copies))]
        places = [place for place in movable if open_to[card] >> place & 1] or movable
        self._exchange(self._place[card], place := places[int(self._random() * len(places))])
        return place

    def _exchange(self, here: int, there: int) -> None:
        deal, one, other = self._deal, self._name_at(here), self._name_at(there)
        stock, shown = [*deal.stock], [*deal.shown]
        for place, old, new in ((here, one, other), (there, other, one)):
            if self._showing >> place & 1 and old in deal.shown:
                shown[deal.shown.index(old)] = new
            for seat, held in enumerate(self._held):
                if held >> place & 1:
                    (hand := deal.hands[seat]).remove(old)
                    deal.hands[seat] = deal.game.pack.sort((*hand, new))
                    self._hands[seat] = deal.hands[seat][:]
                    break
            else:
                if old in deal.stock:
                    stock[deal.stock.index(old)] = new
        deal.stock, deal.shown = tuple(stock), tuple(shown)
        self._shown = deal.shown
        order = self.order
        order[here], order[there] = order[there], order[here]
        self._place[order[here]], self._place[order[there]] = here, there
