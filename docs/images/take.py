"""Take the manual's pictures of the site, after playing a small contest. It needs Chromium."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from arena.bundled import bundled_bots

# Each entry is `heuristic`, with this share of its moves made at random.
ENTRIES = {
    "trumpeter": 0.03,
    "kingmaker": 0.06,
    "finesse": 0.2,
    "last-trick": 0.23,
    "lowball": 0.4,
    "wild-card": 0.6,
}
BOT = """
import random
from arena.sdk import run
from careful import act
run(lambda view: random.choice(view.legal) if random.random() < {} else act(view))
"""
CONTEST = 'baselines = ["random", "heuristic"]\nrate_by = "points"\nseed = 1\n'


def build_site(folder: Path) -> Path:
    def arena(*words: str) -> None:
        command = [str(Path(sys.executable).with_name("arena")), "--home", ".arena", *words]
        subprocess.run(command, cwd=folder, check=True)

    for number, (name, share) in enumerate(ENTRIES.items(), start=1):
        bot = Path(shutil.copytree(bundled_bots()["heuristic"], folder / name))
        (bot / "bot.py").rename(bot / "careful.py")
        (bot / "bot.py").write_text(BOT.format(share))
        arena("submit", name, "--name", name, "--owner", f"team-{number}")
    (folder / "contest.toml").write_text(CONTEST)
    arena("run", "contest.toml")
    arena("report", "--out", "site")
    return folder / "site"


def main() -> None:
    here = Path(__file__).parent
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        site = build_site(Path(folder))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1200, "height": 728})
        page.goto((site / "index.html").as_uri())
        page.screenshot(path=here / "leaderboard.png")
        page.set_viewport_size({"width": 1200, "height": 745})
        boards = sorted((site / "boards").glob("*.html"))
        board = next(each for each in boards if "<title>Coinche" in each.read_text())
        page.goto(f"{board.as_uri()}#deal=2&move=18")
        page.screenshot(path=here / "replay.png")


if __name__ == "__main__":
    main()
