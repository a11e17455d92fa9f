"""A board as a PettingZoo episode, in which an agent is told what a bot would be."""

import operator
import secrets
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from arena.engine.board import Board
from arena.engine.cards import Play
from arena.engine.faces import CardText
from arena.engine.keyed_random import KeyedRandom
from arena.engine.options import house_rules_of
from arena.errors import InputError
from arena.games import GAMES
from arena.rl.encoding import ENCODING_VERSION, Encoder, Observation, encoder_of
from arena.rl.extra import install_hint
from arena.rl.observer import Observer
from arena.sdk.view import View
from arena.text import one_of

with install_hint():
    from gymnasium import logger, spaces
    from pettingzoo import AECEnv

_EPISODES = ("board", "deal")
_RENDER_MODES = ("ansi", "human")

Numbers = NDArray[np.float32]


class ActionSpace(spaces.Discrete):
    """A discrete space that is quick to sample under a mask.

    It draws the same actions from a seed as `Discrete`, whose checks take longer than a whole step.
    """

    def sample(self, mask: Any = None, *others: Any, **named: Any) -> Any:
        is_array = type(mask) is np.ndarray and mask.dtype == np.int8
        if is_array and mask.shape == (self.n,) and not others and not named:
            legal = mask.nonzero()[0]
            if 0 < len(legal) == mask.tobytes().count(1):
                return legal[self.np_random.integers(len(legal))]
        return super().sample(mask, *others, **named)


class Environment(AECEnv):  # type: ignore[misc]  # PettingZoo publishes no types.
    def __init__(
        self,
        game: str,
        episode: str = "board",
        options: Mapping[str, object] | None = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        rules = GAMES[one_of(game, GAMES, "game")]
        self._encoder = encoder_of(rules.name)
        self._game = rules.with_house_rules(house_rules_of(rules, options or {}))
        self._is_one_deal = one_of(str(episode), _EPISODES, "episode") == "deal"
        self._agents = [f"seat_{seat}" for seat in rules.seats]
        self.metadata = {
            "name": f"{rules.name}_v{ENCODING_VERSION}",
            "render_modes": list(_RENDER_MODES),
            "is_parallelizable": False,
        }
        self.render_mode = render_mode and one_of(str(render_mode), _RENDER_MODES, "render_mode")
        self.possible_agents = self._agents[:]
        self.agents: list[str] = []
        self.agent_selection = self._agents[0]
        actions = len(self._encoder.actions)
        bounds = self._encoder.bounds(bool(self._game.house_rules))
        self.action_spaces = {agent: ActionSpace(actions) for agent in self._agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(*bounds, dtype=np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self._agents
        }
        self.state_space = spaces.Box(*_state_bounds(self._encoder, *bounds), dtype=np.float32)
        self._keyed = KeyedRandom(secrets.token_bytes())
        self._boards_begun = 0
        self._seats: dict[str, int] = {}
        """Each agent's seat, once a board has begun."""
        self._observer = Observer(self._encoder)

    def __getstate__(self) -> dict[str, Any]:
        """Keep the board as its moves, since a game's deal may hold what does not pickle."""
        deals = self._board.moves_by_deal if self._seats else []
        actions = [action for moves in deals for _, action in moves]
        return {**vars(self), "_encoder": None, "_observer": None, "_board": actions}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._encoder = encoder_of(self._game.name)
        self._observer = Observer(self._encoder)
        if self._seats:
            self._begin_board(self._boards_begun - 1)
            for action in state["_board"]:
                self._board.apply(action)

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begin the seed's first board or, with no seed, the next one."""
        if seed is not None:
            self._keyed = KeyedRandom(b"learning").derive(operator.index(seed))
            self._boards_begun = 0
        self._begin_board(self._boards_begun)
        self._boards_begun += 1
        self.agents = self._agents[:]
        self.rewards = dict.fromkeys(self._agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self._agents, 0.0)
        self.terminations = dict.fromkeys(self._agents, False)
        self.truncations = dict.fromkeys(self._agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self._agents}
        self._go_to_next_decision()

    def agent_iter(self, max_iter: int = 2**63) -> Iterable[str]:
        self._require_reset()  # Or else the loop would end at once, in silence.
        agents: Iterable[str] = super().agent_iter(max_iter)
        return agents

    def view(self, agent: str) -> View:
        """Return what a Python bot in this seat would be given. `legal` is empty out of turn."""
        seat = self._seat_of(agent)
        return self._observer.viewers[seat].view()

    def observe(self, agent: str) -> Observation:
        return self._observer.observe(self._seat_of(agent))

    def state(self) -> Numbers:
        """Return the whole table as one array in `state_space`. It shows hidden cards.

        It has each agent's observation, from `seat_0` on, and then three blocks. `turn` marks the
        seat that is to move. `undealt` marks the cards of the cego as dealt, or of the stock.
        `next` has 1 for the stock's top card, 1/2 for the second, and so on.
        """
        seen = [self.observe(agent)["observation"] for agent in self._agents]
        return _state_of(self._board, self._encoder, seen)

    def render(self) -> str | None:
        """Return the table as text in the mode `ansi`, and print that text in the mode `human`."""
        if self.render_mode is None:
            logger.warn('render() needs a mode, as in make_env(game, render_mode="ansi").')
            return None
        self._require_reset()
        text = _rendered(self._board, self._agents)
        if self.render_mode == "ansi":
            return text
        print(text, end="\n\n")
        return None

    def close(self) -> None:
        """Do nothing, as nothing is held open. PettingZoo asks for this beside `render`."""

    def step(self, action: SupportsIndex | None) -> None:
        if not self.agents:
            raise InputError("no board is being played. Call reset() first.")
        if self._board.scores is not None:
            self._was_dead_step(action)
            return
        self._board.apply(self._legal_name(action))
        self._go_to_next_decision()

    def _begin_board(self, number: int) -> None:
        self._board: Board = self._keyed.board(self._game, number, self._is_one_deal)
        self._observer.follow(self._board)
        self._seats = {agent: seat for seat, agent in enumerate(self._agents)}

    def _require_reset(self) -> None:
        if not self._seats:
            raise InputError("no board has begun. Call reset() first.")

    def _seat_of(self, agent: str) -> int:
        try:
            return self._seats[agent]
        except (KeyError, TypeError):
            pass
        self._require_reset()
        return self._seats[one_of(str(agent), self._agents, "agent")]

    def _legal_name(self, action: Any) -> str:
        names, legal = self._encoder.actions, self._board.deal.legal
        try:
            number = operator.index(action)
        except TypeError:
            number = -1
        if 0 <= number < len(names) and names[number] in legal:
            return names[number]
        choices = ", ".join(f"{names.index(name)} ({name})" for name in legal)
        raise InputError(
            f"{action!r} is not legal for {self.agent_selection}. Give a number from its "
            f"action_mask: {choices}."
        )

    def _go_to_next_decision(self) -> None:
        """As the referee does, make each forced move without asking."""
        board = self._board
        board.next_decision()
        deal = board.deal
        self.agent_selection = self._agents[deal.asked_seat if deal.legal else deal.turn]
        if board.scores is not None:
            self.rewards = dict(zip(self._agents, map(float, board.scores), strict=True))
            self._accumulate_rewards()
            self.terminations = dict.fromkeys(self._agents, True)
        if self.render_mode == "human":
            self.render()


def _state_of(board: Board, encoder: Encoder, observations: Sequence[Numbers]) -> Numbers:
    """Return each seat's observation, and after them the blocks `turn`, `undealt` and `next`."""
    deal, numbers = board.deal, encoder.action_numbers
    turn = np.zeros(encoder.seats, np.float32)
    turn[deal.asked_seat] = board.scores is None
    undealt, nearness = np.zeros((2, len(board.game.pack.positions)), np.float32)
    for card in (*deal.layout.blind, *deal.stock):
        undealt[numbers[card]] += 1
    for place, card in reversed([*enumerate(deal.stock, 1)]):  # Of two twins, the upper counts.
        nearness[numbers[card]] = 1 / place
    return np.concatenate([*observations, turn, undealt, nearness])


def _state_bounds(encoder: Encoder, low: Numbers, high: Numbers) -> tuple[Numbers, Numbers]:
    """Return the least and the greatest state, given the least and the greatest observation."""
    copies = [*encoder.copies.values()]
    further = np.array([*[1] * encoder.seats, *copies, *[1] * len(copies)], np.float32)
    return (
        np.concatenate([*[low] * encoder.seats, np.zeros_like(further)]),
        np.concatenate([*[high] * encoder.seats, further]),
    )


def _rendered(board: Board, agents: Sequence[str]) -> str:
    """Return the position as text, with every card face up."""
    deal, game, text = board.deal, board.game, CardText(board.game)

    def cards(pile: Iterable[str]) -> str:
        return text.readable(" ".join(pile))

    def moves(plays: Iterable[Play]) -> str:
        return ", ".join(f"{agents[seat]} {text.readable(action)}" for seat, action in plays)

    def numbers(points: Iterable[float] | None) -> str:
        return " ".join(f"{each:g}" for each in points or ())

    facts = text.facts_and_contract(deal, agents)
    if aside := deal.aside():
        facts.append((aside.title, cards(aside.cards)))
    if deal.tricks:
        plays, winner = deal.tricks[-1]
        facts.append(("Last trick", f"{moves(plays)}; won by {agents[winner]}"))
    else:
        calls = takewhile(lambda move: move[1] not in game.pack.positions, board.moves)
        facts.append(("Moves", moves(calls)))
    facts += [
        ("Trick", moves(deal.trick)),
        ("Shown", cards(deal.shown)),
        ("Totals", numbers(board.totals)),
        ("Rewards", numbers(board.scores)),
    ]
    turn = deal.asked_seat if board.scores is None else None
    stage = "over" if turn is None else f"{deal.phase}, {agents[turn]} to move"
    return "\n".join(
        [
            f"{game.title}, deal {deal.number}, dealt by {agents[deal.dealer]}: {stage}",
            *(
                f"{'>' if seat == turn else ' '} {agents[seat]}: {cards(hand)}".rstrip()
                for seat, hand in enumerate(deal.hands)
            ),
            *(f"  {label}: {value}" for label, value in facts if value),
        ]
    )
