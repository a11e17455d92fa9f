"""A tournament under house rules, whose bots bring about each thing that a replay must tell."""

from tests.support.plug_ins import install, install_schnapsen, ladder_source, packages_of
from tests.support.sources import bot

CANARY = "canary"
LONG_NAME = "a-bot-that-has-a-very-long-name-indeed"
GAMES = ["coch", "coinche", "cego", "schnapsen", "ladder"]
TOURNAMENT = f"""
games = {GAMES}
bots = ["./first", "./last", "./faulty", "./{LONG_NAME}"]
boards = 1
seed = 4
rules.coinche.target = 300
rules.cego.deals = 5
rules.schnapsen.target = 3
rules.ladder.deals = 2
"""
# In Cego the deals go round a solo, a game with no declarer, a shown discard and a hidden one.
_PLAY = """
deals += sum(event["type"] == "deal" for event in message["events"])
legal, standing = message["legal"], (message["contract"] or {{}}).get("name")
climb = ["hold", "just-one", "one-pip", "two-pips", "different-pips"]
wishes = [["solo"], ["bitter-end"], [] if standing in climb[3:] else climb, []][(deals - 1) % 4]
wishes = [*wishes, "bid 80 S", "exchange", *(f"marriage {{suit}}" for suit in "SHDC")]
usual = legal[{card} if message["phase"] == "play" and len(message["trick"]) == 1 else 0]
{fault}
reply(message, next((wish for wish in wishes if wish in legal), usual))
continue
"""
_FAULT = f"if hello['seat'] == 0 and message['id'] == 4: reply(message, '{CANARY}'); continue"
_FAILED_START = """
import itertools
first_line = sys.stdin.readline()
if json.loads(first_line)["game"] == "coch" and json.loads(first_line)["seat"] % 2:
    sys.exit(1)
sys.stdin = itertools.chain([first_line], sys.stdin)
"""


def play_told_cup(arena):
    """Plays it, and writes a report in `site` that has every board."""
    install_schnapsen(packages_of(arena))
    install(packages_of(arena), "ladder", ladder_source())
    for name, card, fault, games in (
        ("first", 0, "", GAMES),
        ("last", -1, "", GAMES),
        ("faulty", 0, _FAULT, GAMES),
        (LONG_NAME, 0, "", ["cego"]),
    ):
        start = "deals = 0" + _FAILED_START * bool(fault)
        arena.write(f"{name}/bot.py", bot(start, _PLAY.format(card=card, fault=fault)))
        arena.write(f"{name}/bot.toml", f"games = {games}")
    arena("run", arena.write("cup.toml", TOURNAMENT), "--workers", 2)
    arena("report", "--out", "site", "--replays", 3)
