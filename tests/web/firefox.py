"""Drives an installed Firefox through Marionette, since Playwright needs a build of its own."""

import json
import socket
import subprocess
from contextlib import contextmanager

from tests.support.command import PATIENCE, wait_until

# With no name lookups and no proxy, Firefox reaches only the loopback addresses that a test gives.
_PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "browser.startup.page": 0,
    "datareporting.policy.dataSubmissionEnabled": False,
}
# These are WebDriver's codes.
ENTER, END, HOME, LEFT, RIGHT = "\ue007", "\ue010", "\ue011", "\ue012", "\ue014"


@contextmanager
def started_firefox(profile, environment):
    profile.mkdir()
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in _PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, env={**environment, "HOME": str(profile)}) as process:
        try:
            file = profile / "MarionetteActivePort"
            wait_until(lambda: process.poll() is not None or (file.exists() and file.read_text()))
            with socket.create_connection(("127.0.0.1", int(file.read_text())), PATIENCE) as link:
                yield Firefox(link)
        finally:
            process.terminate()


class Firefox:
    def __init__(self, link):
        self._link, self._answers = link, link.makefile("rb")
        self._receive()  # This is its greeting.
        self._ask("NewSession", timeouts={"implicit": 1000 * PATIENCE // 4})

    def go(self, address):
        self._ask("Navigate", url=address)

    def click(self, selector):
        self._ask("ElementClick", id=self._element(selector))

    def type(self, selector, keys):
        """Type into an element. For a file's field, the keys are its path."""
        self._ask("ElementSendKeys", id=self._element(selector), text=str(keys))

    def press(self, key):
        presses = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        self._ask("PerformActions", actions=[{"type": "key", "id": "keys", "actions": presses}])

    def value(self, expression):
        return self._ask("ExecuteScript", script=f"return {expression}", args=[])["value"]

    def texts(self, selector):
        return self.value(
            f"[...document.querySelectorAll({json.dumps(selector)})].map((one) => one.innerText)"
        )

    def wait_for(self, selector, words):
        """Wait for the words, and then until the page that has them has run its scripts."""
        # A script answers null if the page is left while it runs.
        wait_until(lambda: any(words in text for text in self.texts(selector) or ()))
        wait_until(lambda: self.value("document.readyState") == "complete")

    def _element(self, selector):
        found = self._ask("FindElement", using="css selector", value=selector)
        [reference] = found["value"].values()
        return reference

    def _ask(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._link.sendall(b"%d:%s" % (len(message), message))
        *_, error, result = self._receive()
        assert error is None, f"{command}: {error['message']}"
        return result

    def _receive(self):
        """Read a message, which comes after its length and a colon."""
        length = b""
        while (digit := self._answers.read(1)).isdigit():
            length += digit
        return json.loads(self._answers.read(int(length)))
