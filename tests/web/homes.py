"""One small played tournament, and ways to reach its site."""

import html
import io
import re
import subprocess
import zipfile
from pathlib import Path
from urllib.parse import urljoin

from msgspec.structs import replace

from arena.contest.terms import Contest
from arena.store.database import open_database
from arena.store.home import Home
from arena.store.owners import Invitations
from arena.store.roster import Roster
from arena.store.uploads import Uploads
from arena.web.server.app import create_app
from arena.web.server.upload_check import check_upload
from tests.support.sources import PLAIN, bot

MARKUP = "</script></pre><img src=x id=injected>"
ANA = f"Ana {MARKUP}"
SEED = 918273645
TOURNAMENT = f"""
bots = ["ana", "ben", "heuristic"]
boards = {{ coch = 10, coinche = 1, cego = 1 }}
seed = {SEED}
limits.move_seconds = 2.0
"""
# It passes its check under the usual limits, and faults once in seat 0 under the tournament's.
ANAS_BOT = bot(
    start=f"say('ana-private-log {MARKUP} \\x1b[31m')  # ana-private-code",
    act=f"""
    if (hello["game"], hello["move_seconds"], hello["seat"], message["id"]) == ("coch", 2, 0, 50):
        print("{MARKUP}", flush=True)
    """,
)
BENS_BOT = bot(start="say('ben-private-log', sys.prefix)")
BROWSER = {"Accept": "text/html"}
# This says whether an element's middle shows on the screen, with nothing drawn over it.
IS_ON_TOP = """element => {
    const {x, y, width, height} = element.getBoundingClientRect();
    return width > 0 && element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""


def zip_of(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return packed.getvalue()


def coch_zip(source=PLAIN, manifest=""):
    """A bot that plays one game is quick to check."""
    return zip_of({"bot.py": source, "bot.toml": f'games = ["coch"]\n{manifest}'})


def serving(arena, *options, **how):
    """The process, and the site's address."""
    process = arena.start("serve", "--port", "0", *options, **how)
    address = process.stdout.readline().strip()
    assert address.startswith("http://127.0.0.1:"), process.stderr.read()
    return process, address


def curl(token, *words):
    command = ["curl", "--silent", "--noproxy", "*", "-H", f"Authorization: Bearer {token}", *words]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def sign_in(page, address, token):
    page.goto(f"{address}upload")
    page.get_by_label("Token").fill(token)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_text("Signed in as").wait_for()


def send(page, file_name, content):
    """Uploads from the page, and gives the panel that its report will fill."""
    number = page.locator(".upload").count()
    choose(page, file_name, content)
    page.get_by_role("button", name="Upload", exact=True).click()
    page.locator(".upload").nth(number).wait_for()
    return page.locator(".upload").first


def choose(page, file_name, content):
    file = {"name": file_name, "mimeType": "application/octet-stream", "buffer": content}
    page.get_by_label("File or archive").set_input_files(file)


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text(errors="replace") for path in files}


def crawled(site, *addresses, skip="^$"):
    """The text of each public page that links lead to, by its address."""
    pages, waiting = {}, list(addresses)
    while waiting:
        if (address := waiting.pop()) not in pages and not re.search(skip, address):
            response = site.get(address, **BROWSER)
            assert response.status_code == 200, address
            pages[address] = text = response.data.decode(errors="replace")
            links = re.findall(r'(?:href|src)="([^"#]+)', text) if "<!doctype" in text[:9] else ()
            waiting += (urljoin(address, html.unescape(link)) for link in links)
    return pages


class LiveSite:
    """The real application on a real home. A test runs the background jobs itself."""

    def __init__(self, home, takes_uploads=True, **terms):
        self.home = Home(home)
        self.contest = Contest(str(self.home.path), **terms)
        self.jobs = []
        check = (lambda: self.jobs.append("uploads")) if takes_uploads else None
        app = create_app(self.contest, check)
        self.client = app.test_client()

    def database(self):
        return open_database(self.home, create=True)

    def invite(self, owner):
        with self.database() as database:
            return Invitations(database).issue(owner)

    def queue(self):
        with self.database() as database:
            return Uploads(database).queue()

    def reports(self, token):
        """The owner's page as text, once every queued upload has been checked."""
        for number in self.queue():
            check_upload(self.contest, number)
        return self.get("/upload", token).text

    def enter(self, name, like="ben", **changes):
        """Puts a changed copy of a bot's entry in the roster, with no check."""
        with self.database() as database:
            roster = Roster(database)
            roster.add(replace(roster.find(like).entry, name=name, **changes), name, lambda: None)

    def get(self, address, token=None, **headers):
        return self.client.get(address, headers=_with_token(token, headers), buffered=True)

    def page(self, address, token=None):
        response = self.get(address, token, **BROWSER)
        assert response.status_code == 200, response.text
        return response.text

    def upload(self, token, content=b"", file_name="mine.zip", headers=None, **fields):
        form = {"file": (io.BytesIO(content), file_name), **fields}
        return self.client.post("/upload", data=form, headers=_with_token(token, headers or {}))


def _with_token(token, headers):
    return headers if token is None else {"Authorization": f"Bearer {token}", **headers}
