"""Plays a table in this process, with real bots in the real sandbox."""

from typing import NamedTuple

from msgspec.structs import replace

from arena.bots.bot_store import BotStore
from arena.games import GAMES
from arena.records.games import GameInfo
from arena.records.match import MatchSpec, unpack_boards
from arena.records.settings import Fixture, Limits
from arena.referee.match import play_match
from arena.sandbox.program import Sandbox, SandboxConfig
from arena.store.home import Home

_STAND_IN = """\
import sys
for line in sys.stdin:
    if line.startswith('{"type":"hello"'):
        print('{"type":"ready"}', flush=True)
    elif line.startswith('{"type":"act"'):
        number = line.partition('"id":')[2].partition(",")[0]
        action = line.partition('"legal":["')[2].partition('"')[0]
        print(f'{{"id":{number},"action":"{action}"}}', flush=True)
"""


class Table(NamedTuple):
    boards: list
    seats: tuple

    @property
    def faults(self):
        return [fault for board in self.boards for fault in board.faults]

    @property
    def kinds(self):
        return [(fault.seat, fault.kind) for fault in self.faults]

    @property
    def log(self):
        return self.seats[0].log


class Referee:
    def __init__(self, folder):
        self.folder = folder
        self.home = Home(folder / "home")
        self.home.create()
        self.workspace = self.home.path / "scratch"
        self.bot_store = self._bot_store(confined=True)

    def _bot_store(self, confined):
        config = SandboxConfig(str(self.workspace), Sandbox.ON if confined else Sandbox.OFF)
        return BotStore(self.home.snapshots, self.home.builds, config)

    def program(self, source, name="bot.py", memory_mb=512, confined=True):
        """`source` is one file's text, or a folder's texts by name."""
        path = self.folder / f"source-{len(list(self.folder.iterdir()))}"
        files = source if isinstance(source, dict) else {name: source}
        for file, text in files.items():
            (path / file).parent.mkdir(parents=True, exist_ok=True)
            (path / file).write_text(text)
        bot_store = self._bot_store(confined)
        version = bot_store.take(path if isinstance(source, dict) else path / name).version
        return bot_store.program(version, memory_mb)

    def tables(
        self, source, seatings, others=None, name="bot.py", game="coch", boards=1, **options
    ):
        """In a seating, 0 is the bot under test and 1 is the other."""
        confined = options.pop("confined", True)
        limits = Limits(**options)
        spec = MatchSpec(
            fixture=Fixture("match", game, 0, ("tested", "other"), ("1", "2")),
            game=GameInfo.of(GAMES[game]),
            programs=(
                self.program(source, name, limits.memory_mb, confined),
                self.program(others, confined=confined) if others else self._stand_in(confined),
            ),
            seatings=seatings,
            boards=boards,
            key=b"tests",
            limits=limits,
            sandbox_config=self._bot_store(confined).sandbox_config,
        )
        record = play_match(spec)
        assert list(self.workspace.iterdir()) == [], "a scratch folder was left behind"
        return [Table(list(unpack_boards(table.boards)), table.seats) for table in record.tables]

    def _stand_in(self, confined):
        """A bot that plays the first legal action. With no imports it starts in half the time."""
        program = self.program(_STAND_IN, confined=confined)
        return replace(program, argv=(program.argv[0], "-S", *program.argv[1:]))

    def table(self, source, **options):
        """The bot under test in seat 0, alone."""
        return self.tables(source, ((0, 1, 1, 1),), **options)[0]
