"""This module makes a board a PettingZoo episode, in which an agent is told what a bot is."""

import operator
import secrets
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, SupportsIndex

import numpy as np

from arena.engine.board import Board
from arena.engine.keyed_random import KeyedRandom
from arena.errors import InputError
from arena.games import GAMES
from arena.protocol.requests import RequestBuilder
from arena.records.settings import Limits
from arena.rl.encoding import ENCODING_VERSION, Observation, encoder_of
from arena.rl.extra import needing_the_extra
from arena.sdk.view import View, ViewBuilder
from arena.text import one_of

with needing_the_extra():
    from gymnasium import spaces
    from pettingzoo import AECEnv


class _Viewer:
    """A viewer holds one seat's knowledge of one board."""

    def __init__(self, board: Board, seat: int) -> None:
        self._board, self._seat = board, seat
        self._requests = RequestBuilder(seat)
        self._requests.follow(board)
        limits = Limits()
        hello = self._requests.hello(board.game, limits.move_seconds, limits.memory_mb)
        self._views = ViewBuilder(hello)

    def view(self) -> View:
        """Return the seat's view even out of turn, since PettingZoo may observe at any time."""
        position = {**self._board.deal.request(self._seat), "totals": self._board.totals}
        return self._views.view({**position, "events": self._requests.news()})


class Environment(AECEnv):  # type: ignore[misc]  # PettingZoo publishes no types.
    def __init__(self, game: str) -> None:
        super().__init__()
        self._game = GAMES[one_of(game, GAMES, "game")]
        self._encoder = encoder_of(self._game.name)
        self._agents = [f"seat_{seat}" for seat in self._game.seats]
        self.metadata = {
            "name": f"{self._game.name}_v{ENCODING_VERSION}",
            "render_modes": [],
            "is_parallelizable": False,
        }
        self.render_mode = None
        self.possible_agents = self._agents[:]
        self.agents: list[str] = []
        self.agent_selection = self._agents[0]
        actions = len(self._encoder.actions)
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self._agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(*self._encoder.bounds(), dtype=np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self._agents
        }
        self._keyed = KeyedRandom(secrets.token_bytes())
        self._boards_begun = 0
        self._viewers: dict[str, _Viewer] = {}

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begin the seed's first board or, with no seed, the next one."""
        if seed is not None:
            self._keyed = KeyedRandom(b"learning").derive(operator.index(seed))
            self._boards_begun = 0
        self._board = self._keyed.board(self._game, self._boards_begun)
        self._boards_begun += 1
        self._viewers = {
            agent: _Viewer(self._board, seat) for seat, agent in enumerate(self._agents)
        }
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
        self._require_reset()
        return self._viewers[one_of(str(agent), self._agents, "agent")].view()

    def observe(self, agent: str) -> Observation:
        return self._encoder.encode(self.view(agent))

    def step(self, action: SupportsIndex | None) -> None:
        if not self.agents:
            raise InputError("no board is being played. Call reset() first.")
        if self._board.scores is not None:
            self._was_dead_step(action)
            return
        self._board.apply(self._legal_name(action))
        self._go_to_next_decision()

    def _require_reset(self) -> None:
        if not self._viewers:
            raise InputError("no board has begun. Call reset() first.")

    def _legal_name(self, action: Any) -> str:
        names, legal = self._encoder.actions, self._board.deal.legal
        with suppress(TypeError):
            number = operator.index(action)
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
        self.agent_selection = self._agents[board.deal.turn]
        if board.scores is not None:
            self.rewards = dict(zip(self._agents, map(float, board.scores), strict=True))
            self._accumulate_rewards()
            self.terminations = dict.fromkeys(self._agents, True)
