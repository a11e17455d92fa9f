"""One deal, from its first move to its points. A game subclasses `Deal`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import count, repeat
from operator import add
from typing import Any, NamedTuple, Self

from arena.engine import events
from arena.engine.cards import Layout, Play, Points, Trick
from arena.engine.events import Events, moved, trick_won
from arena.engine.game import DealContext, Game
from arena.engine.scoring import ScoreLine, ends_after, forfeit_lines, points_of
from arena.engine.turns import usual_turns
from arena.errors import GameError


class IllegalActionError(ValueError):
    """An action that is not one of the legal ones."""


class Declaration(NamedTuple):
    """A deal's contract, in terms that fit every game.

    kind: the heading under which a bot's page counts the contract.
    words: what a replay shows. Any part after a comma follows the declarer's name, as in
        "80 H by North, doubled".
    is_made: whether the contract was made, once the deal is over.
    has_declarer: False if all play for themselves, and `seat` only chose the contract.
    """

    seat: int
    kind: str
    words: str
    is_made: bool = False
    has_declarer: bool = True

    def role_of(self, side: Collection[int]) -> str:
        if not self.has_declarer:
            return "with no declarer"
        return "declaring" if self.seat in side else "defending"


class Pile(NamedTuple):
    """Cards that a replay shows beside the table."""

    title: str
    cards: Sequence[str]
    seen_by: int | None = None


class Deal(ABC):
    """A deal in play: `asked_seat` chooses from `legal` for the seat `turn`, until `points` is set.

    Only `hands` is changed in place. All other state is immutable, which makes `copy` cheap.
    """

    # Python reads attributes faster while an object has under 30, as the bundled games' do.
    _mode: str | None = None

    def __init__(self, context: DealContext) -> None:
        self.game = game = context.game
        self.options = game.option_values
        self.number, self.totals = context.number, context.totals
        self.dealer, self.layout = context.dealer, context.layout
        self.hands = [*map(list, context.layout.hands)]
        self.stock = context.layout.stock
        self._turns = usual_turns(len(self.hands))
        self.turn = self.asked_seat = self.eldest = self._turns.following[self.dealer]
        self.phase = game.phases[0]
        self.order = game.card_order(None)
        self.legal: Sequence[str] = ()
        self.trick: tuple[Play, ...] = ()
        self.tricks: tuple[Trick, ...] = ()
        self.shown: tuple[str, ...] = ()
        self.points: Points | None = None
        self.breakdown: tuple[ScoreLine, ...] = ()
        self.news: Events = ()
        """The events since the last `apply` began, or else since the deal did."""
        self._cards = game.pack.positions
        self._winning: Play = (self.eldest, "")
        self._other_moves: tuple[tuple[slice, Play], ...] = ()

    # A game overrides these.

    @abstractmethod
    def score(self) -> Iterable[ScoreLine]:
        """Return the lines that add up to each seat's points, once the deal is over."""

    def legal_actions(self, hand: list[str]) -> Sequence[str]:
        """Return the actions open to `turn` with this hand. By default it must follow suit."""
        if self.trick and self.order.suits:
            suit = self.order.suit
            led = suit(self.trick[0][1])
            hand = [card for card in hand if suit(card) == led] or hand
        elif self.trick:
            led, followers = self.trick[0][1][-1], []
            for card in hand:
                if card[-1] == led and card not in followers:  # Twin cards are one action.
                    followers.append(card)
            if followers:
                return followers
        return [*dict.fromkeys(hand)]

    def act(self, action: str) -> None:
        """Carry out an action that is no card. The same seat moves again unless `turn` changes."""
        raise NotImplementedError(f"{type(self).__name__} has no `act` to carry out {action!r}")

    def public_action(self, action: str) -> str:
        """Return what the other seats are told of an action that is no card, before it is made."""
        return action

    def after_card(self) -> None:  # noqa: B027
        """Do whatever follows the card `trick[-1]`, before a trick is awarded.

        `turn` is still the seat that played it.
        """

    def after_trick(self) -> None:  # noqa: B027
        """Do whatever follows a trick, such as drawing. `turn` is the seat that won it."""

    def board_score_lines(self, totals: Points) -> Iterable[ScoreLine] | None:
        """Return lines that say why the board ends and add up to its scores, or None if it goes on.

        The totals include this deal.
        """
        return ends_after(1), ScoreLine("The score is the deal's points", totals)

    def board_scores(self, totals: Points) -> Points | None:
        """Return the board's scores, or None. A game that gives no reasons overrides this one."""
        lines = self.board_score_lines(totals)
        return None if lines is None else points_of(lines, len(totals))

    def face_up(self) -> Mapping[str, object]:
        """Return further facts that every seat knows, as JSON values under new keys of a request.

        The protocol's own keys are taken, except that `contract` may be a dict with a `seat`.
        """
        return {}

    def declaration(self) -> Declaration | None:
        """Return the standing contract, if the game has contracts.

        Return it from the first bid on, so that a review can tell bids from other calls.
        """
        return None

    def phase_title(self) -> str:
        """Return the heading under which a replay lists the next move, such as a round's name."""
        return self.phase

    def move_notes(self, seat: int, action: str) -> Iterable[str]:
        """Return sentences about the move just made, with no full stop, and `{0}` for seat 0.

        Every seat may see them.
        """
        return ()

    def running_count(self) -> Points:
        """Return what the tricks of each seat's side count so far, for a replay."""
        piles = (self.pile(*self.game.side_of(seat)) for seat in self.game.seats)
        return tuple(sum(self.order.value[card] for card in pile) for pile in piles)

    def playout_call(self) -> str:
        """Return what a playout should do for `turn` where it has no card to play.

        By default that is the first action. If it must name a suit, it names the hand's longest.
        Override this if a bid is followed by a choice of game, so that bids are judged fairly.
        """
        first, hand = self.legal[0], self.hands[self.turn]
        verb, _, suit = first.rpartition(" ")
        if len(suit) != 1 or not suit.isupper():
            return first
        suits = [card[-1] for card in hand]
        alike = (action for action in self.legal if action.rpartition(" ")[0] == verb)
        return max(alike, key=lambda action: suits.count(action.rpartition(" ")[2]))

    def smoothed_points(self) -> Points:
        """Return a finished deal's points, averaged over near misses if a few cards swing many.

        A review adds these up, since they have about the mean of the points and less noise.
        """
        assert self.points is not None
        return self.points

    def copy(self) -> Self:
        """Return a deal in the same position that shares no changing state with this one."""
        twin = object.__new__(type(self))
        twin.__dict__ = self.__dict__.copy()
        twin.hands = [hand[:] for hand in self.hands]
        return twin

    # A game calls these.

    def set_trump(self, suit: str | None) -> None:
        """Order the cards by this trump suit, for the referee and for every bot."""
        self.order, self._mode = self.game.card_order(suit), None

    def set_mode(self, mode: str) -> None:
        """Order the cards by one of the game's `modes`, in place of a trump suit."""
        if mode not in self.game.modes:
            raise GameError(f"`set_mode` is given {mode!r}, which is not in the game's `modes`.")
        self.order, self._mode = self.game.card_order(mode), mode

    def sit_out(self, seat: int) -> None:
        """Leave a seat out of the rest of the deal. The turn passes over it."""
        if self.trick:
            raise GameError("`sit_out` must be called between tricks.")
        self._turns = self._turns.without(seat)

    def hand_over(self, seat: int, chooser: int) -> None:
        """Have another seat choose this one's moves from now on, as a declarer does dummy's."""
        self._turns = self._turns.handed_over(seat, chooser)

    def play_card(self, card: str) -> None:
        """Play a card for `turn`, as part of an action that is no card."""
        self.news += (events.card_played(self.turn, card),)
        self._play(card)

    def pick_up(self, seat: int, cards: Sequence[str]) -> None:
        """Add cards to a seat's hand, and tell that seat alone."""
        self.hands[seat] = self.game.pack.sort((*self.hands[seat], *cards))
        self.news += (events.picked_up(seat, cards),)

    def draw(self, seat: int) -> None:
        """Move the stock's top card to a seat's hand."""
        self.pick_up(seat, [self.stock[0]])
        self.stock = self.stock[1:]

    def announce(self, seat: int, what: str) -> None:
        """Tell every seat something about this one."""
        self.news += (events.announced(seat, what),)

    def finish(self) -> None:
        """End the deal now, and score it. It ends by itself when the cards run out."""
        self.breakdown = tuple(self.score())
        self.points = points_of(self.breakdown, len(self.hands))
        self.legal = ()

    def pile(self, *seats: int) -> list[str]:
        """Return the cards in the tricks that these seats have won."""
        return [card for plays, winner in self.tricks if winner in seats for _, card in plays]

    # The referee, the samplers and the pages call these.

    def apply(self, action: str) -> Events:
        """Make the move for the seat whose turn it is, and return what happened."""
        if action not in self.legal:
            raise IllegalActionError(f"{action!r} is not one of {list(self.legal)}")
        seat = self.turn
        if action in self._cards:
            self.news = moved(seat, action)
            self._play(action)
            return self.news
        told = self.public_action(action)
        self.news = (
            moved(seat, action) if told == action else events.moved_face_down(seat, action, told)
        )
        self._act(action)
        return self.news

    def force(self, action: str) -> None:
        """Make a move without checking it, for speed or to try out a supposition."""
        if action in self._cards:
            self._play(action)
        else:
            self._act(action)

    def play_out(self, random: Callable[[], float]) -> None:
        """Make random moves until the deal is over."""
        play, cards = self._play, self._cards
        while legal := self.legal:
            if (action := legal[int(random() * len(legal))]) in cards:
                play(action)
            else:
                self._act(action)

    def update_legal(self) -> None:
        """Settle who moves next, who is asked, and what they may choose."""
        if self.points is None:
            turns = self._turns
            if self.turn in turns.out:
                self.turn = turns.following[self.turn]
            self.asked_seat = turns.choosers[self.turn]
            self.legal = self.legal_actions(self.hands[self.turn])

    def yet_to_play(self) -> list[int]:
        """Return the seats that play to this trick after `turn`."""
        seats = [self.turn]
        while len(seats) + len(self.trick) < self._turns.trick_size:
            seats.append(self._turns.following[seats[-1]])
        return seats[1:]

    def public_state(self) -> Mapping[str, Any]:
        """Return what every seat knows beyond the trick, under the protocol's keys."""
        table = {"trump": self.order.trump, "shown": self.shown, "stock": len(self.stock)}
        return {"contract": None, **table, **self.arrangements(), **self.face_up()}

    def arrangements(self) -> dict[str, Any]:
        """Return the keys of a request that only some games have."""
        keys: dict[str, Any] = {"mode": self._mode} if self.game.modes else {}
        if self._turns.out:
            keys["sitting_out"] = self._turns.out
        if self.legal and self.asked_seat != self.turn:
            keys["hand_of"] = self.turn
        return keys

    def request(self, seat: int, number: int = 0) -> dict[str, Any]:
        """Return an `act` message without its events. Only the asked seat has legal actions."""
        return {
            "type": "act",
            "id": number,
            "phase": self.phase,
            "hand": self.hands[seat][:],
            "legal": self.legal if seat == self.asked_seat else (),
            "trick": self.trick,
            "dealer": self.dealer,
            "totals": self.totals,
            **self.public_state(),
        }

    def opening_events(self) -> Events:
        """Return the events up to the first move of a deal that has just begun."""
        return (*map(events.dealt, count(), repeat(self.dealer), self.layout.hands), *self.news)

    def moves(self) -> list[Play]:
        """Return every move so far. They are not listed as they are made, which would be slower."""
        moves = [*(play for trick in self.tricks for play in trick.plays), *self.trick]
        for its_cards, move in reversed(self._other_moves):
            moves[its_cards] = [move]
        return moves

    def explain_end(self, counted: Points, faulted: Collection[int] = ()) -> list[ScoreLine]:
        """Return why the board ended with this deal, and how the scores that count follow."""
        assert self.points is not None
        totals = tuple(map(add, self.totals, self.points))
        if type(self).board_scores is Deal.board_scores:
            lines = list(self.board_score_lines(totals) or ())
        else:
            lines = _unexplained(self.number + 1, totals, tuple(self.board_scores(totals) or ()))
        return lines + forfeit_lines(self.game, points_of(lines, len(totals)), counted, faulted)

    def aside(self) -> Pile | None:
        """Return the cards that are in no hand and no trick, if a replay is to show any."""
        placed = {*self.stock, *(card for hand in self.hands for card in hand)}
        cards = (*self.stock, *(card for card in self.shown if card not in placed))
        return Pile(f"The {self.game.stock_name}", cards) if cards else None

    def _act(self, action: str) -> None:
        move, before = (self.turn, action), self._cards_played()
        self.act(action)
        self._other_moves += ((slice(before, self._cards_played()), move),)
        self.update_legal()

    def _cards_played(self) -> int:
        if self._turns.out:  # The tricks may differ in size.
            return sum(len(trick.plays) for trick in self.tricks) + len(self.trick)
        return len(self.tricks) * len(self.hands) + len(self.trick)

    def _play(self, card: str) -> None:
        seat, trick, hands = self.turn, self.trick, self.hands
        hands[seat].remove(card)
        if card in self.shown:
            self.shown = tuple(filter(card.__ne__, self.shown))
        play = (seat, card)
        if not trick or self.order.beats(card, self._winning[1]):
            self._winning = play
        self.trick = trick = trick + (play,)  # noqa: RUF005 (unpacking builds a list first)
        self.after_card()
        if self.points is not None:
            return
        turns = self._turns
        if len(trick) < turns.trick_size:
            self.turn = follower = turns.following[seat]
            self.asked_seat = turns.choosers[follower]
            self.legal = self.legal_actions(hands[follower])
            return

        self.turn = winner = self._winning[0]
        self.tricks += (Trick(trick, winner),)
        self.trick = ()
        self.news += trick_won(winner)
        self.after_trick()
        turns = self._turns
        if self.turn in turns.out:
            self.turn = turns.following[self.turn]
        if self.points is None:
            if hand := self.hands[self.turn]:
                self.asked_seat = turns.choosers[self.turn]
                self.legal = self.legal_actions(hand)
            else:
                self.finish()


def begin_deal(
    game: Game, dealer: int, layout: Layout, number: int = 0, totals: Points | None = None
) -> Deal:
    """Return a new deal, at its first move."""
    totals = totals or (0,) * len(layout.hands)
    deal: Deal = game.new_deal(DealContext(game, number, dealer, layout, totals))
    deal.update_legal()
    return deal


def restarted(deal: Deal) -> Deal:
    """Return the same deal at its first move."""
    return begin_deal(deal.game, deal.dealer, deal.layout, deal.number, deal.totals)


def choosers_in(played: Deal) -> list[int]:
    """Return the seat that chose each of a deal's moves, or would have if it was not forced."""
    deal, seats = restarted(played), []
    for _, action in played.moves():
        seats.append(deal.asked_seat)
        deal.force(action)
    return seats


def _unexplained(deals: int, totals: Points, scores: Points) -> list[ScoreLine]:
    """Return what can be said of a board's end where the game gives only the scores."""
    how = "The score is the total of the points" if scores == totals else "They give the score"
    length = "one deal" if deals == 1 else f"{deals} deals"
    return [ScoreLine(f"The board ends after {length}, by the rules"), ScoreLine(how, scores)]
