"""Follows the recipes for hosting in docs/course.md."""

import os
import re
import shlex
import signal
import socket
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect

from arena.contest.terms import MAX_UPLOAD_MB
from tests.support.command import ARENA, Arena, descendants, is_alive, wait_until
from tests.support.manual import blocks
from tests.support.sources import PLAIN
from tests.web.homes import coch_zip, curl, send, serving, sign_in

TESTS = Path(__file__).parents[1]
RECIPES = {kind: blocks("docs/course.md", kind, "Hosting")[0] for kind in ("ini", "nginx")}
LADDER = 'games = ["coch"]\nboards = 2\nbaselines = ["random", "passive"]'
AROUND_THE_RECIPE = """
daemon off; master_process off; pid nginx.pid; events {}
http {
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path other; uwsgi_temp_path other; scgi_temp_path other;
    %s
}
"""


def replaced(text, changes):
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    return text


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def nginx(tmp_path):
    """Runs the recipe with a `location` per sub-path and server given, and gives its origin."""
    folder = tmp_path / "nginx"
    folder.mkdir()
    certify = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test "
        "-addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
    )
    subprocess.run(certify.split(), cwd=folder, check=True, capture_output=True)

    def start(**servers):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        [location] = re.findall(r"location .*?}", RECIPES["nginx"], re.S)
        locations = (
            replaced(location, {"/contest": f"/{path}", "http://127.0.0.1:8000/": address})
            for path, address in servers.items()
        )
        changes = {
            "listen 443": f"listen 127.0.0.1:{port}",
            "/etc/ssl/example.org": str(folder),
            location: "\n".join(locations),
        }
        (folder / "nginx.conf").write_text(AROUND_THE_RECIPE % replaced(RECIPES["nginx"], changes))
        command = ["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
        process = stack.enter_context(subprocess.Popen(command))
        stack.callback(process.kill)
        wait_until(lambda: is_listening(port) or process.poll() is not None)
        assert process.poll() is None
        return f"https://127.0.0.1:{port}"

    with ExitStack() as stack:
        yield start


@pytest.mark.slow
@pytest.mark.needs("nginx", "openssl", "chromium")
def test_a_browser_uses_two_homes_behind_nginx(site, arena, nginx, tmp_path, request, open_page):
    other = Arena(tmp_path / "other")
    request.addfinalizer(other.stop_all)
    others_token = other("invite", "Cy").stdout.strip()
    origin = nginx(contest=serving(arena)[1], other=serving(other)[1])
    address = f"{origin}/contest/"
    page = open_page(may_fail_to_load=True, ignore_https_errors=True)
    asked = []
    page.on("request", lambda request: asked.append(request.url))

    sign_in(page, f"{origin}/other/", others_token)
    sign_in(page, address, site.invite("Ben"))
    cookies = {(c["path"], c["secure"], c["httpOnly"]) for c in page.context.cookies()}
    assert cookies == {("/contest", True, True), ("/other", True, True)}
    expect(page.locator("details pre")).to_contain_text(f"file=@bot.py {address}upload")
    expect(send(page, "v2.zip", coch_zip())).to_contain_text("ben: entered")
    page.get_by_role("link", name="logs", exact=True).click()
    expect(page.locator("pre").first).to_contain_text("ben-private-log")

    for path in ("a/b/c", "a//b%2Fc/"):
        assert page.goto(address + path).status == 404
        expect(page.locator(".masthead")).to_have_css("display", "flex")
        page.get_by_role("link", name="the upload page").click()
        expect(page.get_by_text("Signed in as Ben")).to_be_visible()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Token")).to_be_visible()
    page.goto(f"{origin}/other/upload")
    expect(page.get_by_text("Signed in as Cy")).to_be_visible()
    assert [url for url in asked if not url.startswith((address, f"{origin}/other/"))] == []


@pytest.mark.slow
@pytest.mark.needs("nginx", "openssl", "curl")
def test_curl_behind_nginx(site, arena, nginx, records, tmp_path):
    origin = nginx(contest=serving(arena)[1])
    address, token, board = f"{origin}/contest/", site.invite("Ben"), min(records)

    def ask(*words):
        return curl(token, "--cacert", tmp_path / "nginx/fullchain.pem", *words)

    def upload(content):
        file = arena.folder / arena.write("bot.zip", content)
        return ask("-F", f"file=@{file}", "--write-out", "%{http_code}", f"{address}upload")

    signed_in = ask("--include", "-d", f"token={token}", f"{address}sign-in")
    assert "; Secure" in re.search(r"Set-Cookie: .*", signed_in)[0]
    assert f'"this-address">{address}upload<' in ask("-H", "Accept: text/html", f"{address}upload")
    assert upload(bytes((MAX_UPLOAD_MB + 1) * 2**20)).endswith(f"limit of {MAX_UPLOAD_MB} MB.\n413")
    assert upload(bytes(MAX_UPLOAD_MB * 2**20)).endswith("202")
    wait_until(lambda: ": refused" in ask(f"{address}upload"))
    assert "ben-private-log" in ask(f"{address}logs/ben")

    arena("publish", "cup")
    for start, end in {
        f"{origin}/contest": address,
        f"{address}boards.html?id={board}": f"{address}boards/{board}.html",
        f"{address}t/cup": f"{address}t/cup/",
    }.items():
        words = (
            "--location",
            "--output",
            os.devnull,
            "--write-out",
            "%{http_code} %{url_effective}",
        )
        assert ask(*words, start) == f"200 {end}"

    many = ("--parallel", "--output", os.devnull, "--write-out", "%{http_code} ")
    assert set(ask(*many, f"{address}static/icon.svg?[1-1500]").split()) == {"200", "429"}


@pytest.mark.needs("systemd-analyze")
def test_systemd_has_no_complaint_about_the_unit(tmp_path):
    unit = tmp_path / "arena.service"
    unit.write_text(replaced(RECIPES["ini"], {"/opt/arena/bin/arena": ARENA}))
    done = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert unit.name not in done.stdout + done.stderr


@pytest.mark.slow
@pytest.mark.needs("setpriv", "curl")
def test_the_units_command_ranks_an_upload_and_ends_at_sigterm(arena):
    token = arena("invite", "Cy").stdout.strip()
    arena.write("contest.toml", LADDER)
    _, *words = shlex.split(re.search(r"ExecStart=(.*)", RECIPES["ini"])[1].replace("8000", "0"))
    server = arena.start(*words, prefix=["setpriv", "--no-new-privs"])
    address = server.stdout.readline().strip()
    curl(token, "-F", f"file=@{arena.folder / arena.write('bot.py', PLAIN)}", f"{address}upload")
    wait_until(lambda: '"Cy"' in curl(token, f"{address}rankings.json"))
    assert "Cy (playing). Version" in curl(token, f"{address}upload")
    started = descendants(server.pid)
    server.terminate()
    assert server.wait() in (0, -signal.SIGTERM)  # systemd takes both for a clean end.
    wait_until(lambda: not any(map(is_alive, started)))
    assert "Traceback" not in server.stderr.read()
