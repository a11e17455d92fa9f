"""Bots that wait in their first move, so that a test can act at a known moment."""

import signal
from contextlib import suppress
from pathlib import Path

from arena.sandbox.usage import cpu_seconds
from tests.support.command import descendants, wait_until
from tests.support.sources import at_request

_NAMES_ITSELF = "import ctypes; ctypes.CDLL(None).prctl(15, b'waiting')"


def waiting_at(gate, wait, then=""):
    """A bot that runs the code `wait` until the gate exists."""
    return at_request(1, f"{_NAMES_ITSELF}\nwhile not os.path.exists('{gate}'): {wait}\n{then}")


def waiting_bot(process, besides=()):
    def find():
        for pid in set(descendants(process.pid)) - set(besides):
            with suppress(OSError):
                if Path(f"/proc/{pid}/comm").read_text() == "waiting\n":
                    return pid
        return None

    return wait_until(find)


def busy_when_told(folder):
    """It idles until told, so that the time which it is then charged is all the suspension's."""
    return waiting_at(folder / "gate", f"os.path.exists('{folder}/work') or time.sleep(0.001)")


def suspend_while_busy(arena, bot, send_signal, stop):
    """Keeps the referee stopped until the bot has computed for more than two seconds."""
    send_signal(stop)
    arena.write("work", "")
    wait_until(lambda: cpu_seconds(bot) > 2.2)
    arena.write("gate", "")
    send_signal(signal.SIGCONT)
