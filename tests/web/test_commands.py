import signal
import subprocess
import sys
from urllib.request import urlopen

import pytest

from arena.contest.terms import Contest
from arena.errors import with_hint
from arena.sandbox import host
from arena.store.home import Home
from arena.web.server import listening
from tests.support.command import descendants, is_alive, wait_until
from tests.support.sources import bot
from tests.web.homes import SEED, coch_zip, curl, serving


def test_a_token_is_stored_hashed_and_inviting_again_replaces_it(arena):
    first, second = arena("invite", "Zoë"), arena("invite", " ZOE ")
    assert first.stdout != second.stdout
    assert "no longer works" in second.stderr
    assert second.stdout.strip().encode() not in (arena.home / "arena.db").read_bytes()
    assert "The token for 'Zoë'" in second.stderr
    arena("invite", "team-1")
    assert "'team-1' is already invited" in arena.refusal("invite", "team_1")
    assert "owner is empty" in arena.refusal("invite", " ")


def test_a_bad_or_missing_file_is_refused(arena):
    file = arena.write("cup.toml", "deadline = 2031-05-30")
    assert "not a date with a time" in arena.refusal("serve", file)
    assert "no tournament file 'nothing'" in arena.refusal("serve", "nothing")


def test_only_serve_needs_the_web_extra(played, tmp_path):
    def without_the_extra(*words):
        hidden = "import sys; sys.modules.update(flask=None, waitress=None, werkzeug=None)"
        command = [sys.executable, "-c", f"{hidden}; from arena.cli import main; main()"]
        command += ["--home", played.home, *words]
        return subprocess.run(command, capture_output=True, text=True)

    assert without_the_extra("report", "--out", tmp_path, "--replays", "0").returncode == 0
    refused = without_the_extra("serve")
    assert refused.returncode == 2
    assert refused.stderr.endswith('run: pip install ".[web]"\n')


def test_a_host_that_cannot_confine_takes_no_uploads(tmp_path, monkeypatch):
    def interrupt(address):
        raise KeyboardInterrupt

    monkeypatch.setattr(host, "obstacle", lambda: "this kernel has no Landlock")
    warnings = []
    with pytest.raises(KeyboardInterrupt):
        listening.serve(Contest(str(tmp_path)), "127.0.0.1", 0, 1, interrupt, warnings.append)
    assert list(map(with_hint, warnings)) == [
        "taking no uploads: the sandbox does not work on this host: this kernel has no Landlock."
    ]
    assert not Home(tmp_path).uploads_lock.exists()


@pytest.mark.needs("curl")
def test_an_upload_by_curl_outlives_its_server_and_meets_the_files_limits(arena):
    token = arena("invite", "Cy").stdout.strip()
    arena.write("cup.toml", "deadline = 2999-01-01T12:00:00+02:00\nlimits.start_seconds = 600")
    # It hangs under the first server's limits, and starts at once under the second's.
    source = bot().replace("hello = message", "time.sleep(500 * (message['memory_mb'] == 512))")
    file = arena.folder / arena.write("cy.zip", coch_zip(source))

    first, address = serving(arena, "cup.toml")
    port = address.split(":")[-1].strip("/")
    assert "cannot listen" in arena.refusal("serve", "--port", port)
    assert curl(token, "-F", f"file=@{file}", f"{address}upload").startswith("Queued.")
    wait_until(lambda: ": checking" in curl(token, f"{address}upload"))
    checkers = wait_until(lambda: len(found := descendants(first.pid)) > 2 and found)

    _, beside = serving(arena)
    assert "takes no uploads" in curl(token, "-F", f"file=@{file}", f"{beside}upload")
    first.send_signal(signal.SIGINT)
    assert first.wait() == 130
    assert "The deadline is 2999-01-01 10:00:00 UTC" in first.stderr.read()
    wait_until(lambda: not any(map(is_alive, checkers)))

    arena.write("cup.toml", "limits.memory_mb = 256")
    _, address = serving(arena, "cup.toml")
    wait_until(lambda: ": checking" not in curl(token, f"{address}upload"))
    assert "cy: entered, version" in curl(token, f"{address}upload")


def test_a_run_shows_its_progress_and_only_finished_matches(arena, seeded_home):
    arena.write("slow.py", bot(start="time.sleep(500)"))
    arena.write(
        "cup.toml",
        f'bots = ["ana", "ben", "slow.py"]\ngames = ["coch"]\nboards = 10\nseed = {SEED}\n'
        "limits = { move_seconds = 2.0 }",
    )
    _, address = serving(arena)
    arena.start("run", "cup.toml", "--workers", 1)

    def page(path=""):
        with urlopen(address + path) as response:
            return response.read().decode()

    wait_until(lambda: "1 of 3 matches played" in page())
    assert "No board matches" in page("boards.html?bot=slow")
    assert "not been rated yet" in page("bots/slow.html")
