"""A bot that is sent a stored seat's lines again, in the sandbox, with no clock."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, Protocol

import msgspec
from msgspec.structs import replace

from arena.bots.programs import with_variables
from arena.engine.game import Game
from arena.errors import FaultError
from arena.languages.python_site import arena_debugger as inside
from arena.protocol import wire
from arena.protocol.requests import Message
from arena.records.games import with_access_to
from arena.sandbox.log import KEPT_AT_EACH_END, CappedLog, as_text
from arena.sandbox.process import Process
from arena.sandbox.program import Program, SandboxConfig


class Terminal(Protocol):
    def show(self, line: str) -> None: ...

    def ask(self, prompt: str) -> str: ...


class Function(NamedTuple):
    """A row of a profile."""

    seconds: float
    own_seconds: float
    """The time without that of the functions which it called."""
    calls: int
    name: str


class Session(CappedLog):
    """The bot's process and its stderr, which goes to the terminal once `watch` is called."""

    def __init__(self, terminal: Terminal) -> None:
        super().__init__()
        self.is_watched = False
        self._terminal = terminal
        self._unfinished = b""

    @contextmanager
    def running(
        self, program: Program, game: Game, config: SandboxConfig, memory_mb: int, profiles: bool
    ) -> Iterator[None]:
        variables = {inside.VARIABLE: inside.PROFILING if profiles else "breakpoints"}
        # A warm interpreter is past the point at which the debugger is installed.
        cold = replace(with_variables(with_access_to(game, program), variables), interpreter=None)
        self._profiles, self._process = profiles, Process(cold, config, memory_mb, self)
        try:
            yield
        finally:
            self._finish_line()
            self.is_watched = False
            self._process.close()

    @property
    def is_python(self) -> bool:
        return os.path.lexists(self._process.scratch / inside.INSTALLED_FILE)

    def greet(self, hello: Message) -> None:
        wire.read_ready(self._exchange(wire.line_of(hello)))

    def watch(self) -> None:
        self.is_watched = True
        if self.is_python:
            os.kill(self._process.pid, inside.BEGIN)

    def ask(self, request: Message) -> str:
        """Return the bot's choice, or raise `FaultError`."""
        try:
            reply = self._exchange(wire.line_of(request))
        finally:
            self._finish_line()
        return wire.read_action(reply, request["id"], request["legal"])

    def profile(self) -> list[Function]:
        """End the session, and return where the time went since `watch`."""
        os.kill(self._process.pid, inside.REPORT)
        # The line wakes a bot that the signal reached just before it began to read.
        reply = self._exchange(wire.line_of({"type": "bye", "events": []}))
        try:
            return msgspec.json.decode(reply, type=list[Function])
        except ValueError:
            raise FaultError("malformed", "wrote to stdout in place of its profile") from None

    def write(self, chunk: bytes) -> None:
        super().write(chunk)
        if not self.is_watched:
            return
        *lines, self._unfinished = (self._unfinished + chunk).split(b"\n")
        for line in lines:
            self._terminal.show(as_text(line))
        if self._unfinished.endswith(inside.WANTS_COMMAND.encode()):
            prompt, self._unfinished = as_text(self._unfinished[:-1]), b""
            command = self._terminal.ask(prompt)
            # The folder is the bot's, so only a new file is written, and never through a link.
            with (self._process.scratch / inside.COMMAND_FILE).open("xb") as file:
                file.write(os.fsencode(command) + b"\n")
        elif len(self._unfinished) > KEPT_AT_EACH_END:
            self._finish_line()

    def _finish_line(self) -> None:
        if self._unfinished:
            self._terminal.show(as_text(self._unfinished))
        self._unfinished = b""

    def _exchange(self, line: bytes) -> bytes:
        """Return the reply. The first Ctrl-C opens the debugger wherever the bot is."""
        try:
            return self._process.exchange(line, math.inf)
        except KeyboardInterrupt:
            if self._profiles or not (self.is_watched and self.is_python):
                raise
        os.kill(self._process.pid, inside.PAUSE)
        return self._process.exchange(b"", math.inf)
