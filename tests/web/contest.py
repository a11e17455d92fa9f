"""A real server, and entrants who reach it with curl."""

import re

from tests.support.command import wait_until
from tests.web.homes import curl, serving

CUP = 'games = "coch"\nboards = 2\nbaselines = ["random"]\n'
PAST_DEADLINE = "deadline = 2020-01-01T00:00Z\n"


class Entrant:
    def __init__(self, arena, name):
        self._arena, self._name = arena, name
        self._token = arena("invite", name).stdout.strip()

    def upload(self, content):
        """The reply's status and text. The bot is named after its owner, in small letters."""
        file = self._arena.folder / self._arena.write(f"uploads/{self._name.lower()}.zip", content)
        words = ("-w", "%{http_code}", "-F", f"file=@{file}", f"{self._arena.address}upload")
        reply = curl(self._token, *words)
        return int(reply[-3:]), reply[:-3]

    def page(self):
        return curl(self._token, f"{self._arena.address}upload")

    def states(self):
        """Of each upload, the latest first."""
        return re.findall(r"^== .* UTC: (\w+)", self.page(), re.MULTILINE)

    def report(self):
        """The latest upload's, once it has been checked."""
        wait_until(lambda: self.states()[0] not in ("waiting", "checking"))
        return self.page().split("== ")[1]

    def enter(self, content):
        """Uploads a bot that passes, and gives its version."""
        assert self.upload(content)[0] == 202
        report = self.report()
        assert ": accepted" in report, report
        return re.search(r"version (\w{8})", report)[1]


def serve(arena, *options, **how):
    server, arena.address = serving(arena, *options, **how)
    return server
