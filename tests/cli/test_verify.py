"""close and verify."""

import copy
import io
import json

import pytest

from arena.analysis.verification import verify
from arena.errors import ArenaError, CheckError
from tests.support.command import Arena
from tests.support.sources import at_request


@pytest.fixture(scope="module")
def contest(tmp_path_factory, sandbox):
    """Its secret is new each time, so every test here must hold for any deals."""
    arena = Arena(tmp_path_factory.mktemp("contest"))
    arena.write("flaky.py", at_request(9, "sys.exit()"))
    boards = "boards = { coch = 2, coinche = 1, cego = 1 }"
    arena("run", arena.write("cup.toml", f'{boards}\nbots = ["greedy", "random", "flaky.py"]'))
    assert arena.rankings()["secret"] is None
    secret = arena("close", "cup").stdout.strip()
    header, boards = arena.export()
    return arena, secret, [header, *boards]


def verified(lines, secret=None):
    text = "".join(json.dumps(line) + "\n" for line in lines)
    return verify(io.BytesIO(text.encode()), secret and bytes.fromhex(secret))


def test_a_closed_tournament_shows_its_secret_and_cannot_be_played(contest):
    arena, secret, lines = contest
    assert arena.rankings()["secret"] == secret
    assert secret not in json.dumps(lines)
    assert "is closed" in arena.refusal("run", "cup.toml")


def test_a_stranger_with_no_home_gets_the_same_rankings(contest, tmp_path):
    arena, secret, _ = contest
    stranger = Arena(tmp_path)
    export = "\ufeff" + arena("export").stdout.replace("\n", "\r\n\r\n")
    done = stranger(
        "verify", stranger.write("e", export), "--secret", secret.upper(), "--format", "csv"
    )
    assert done.stdout == arena("rankings", "--format", "csv").stdout
    assert "Every deal is the one that the secret gives" in done.stderr
    assert not stranger.home.exists()
    assert (
        "line 1: its secret_hash" in stranger("verify", "e", "--secret", "0" * 64, status=1).stderr
    )
    assert "not a file that `arena export` wrote" in stranger.refusal(
        "verify", stranger.write("x", "hi")
    )


def swap_cards(board):
    one, other = board["deals"][0]["hands"][:2]
    one[:], other[:] = other[:], one[:]


def other_move(board):
    moves = board["deals"][0]["moves"]
    moves[0][1] = next(
        action for _, action in moves if action not in board["deals"][0]["hands"][moves[0][0]]
    )


CHANGES = {
    "a card": (lambda board: board["deals"][0]["hands"][0].__setitem__(0, "0F"), "not the pack"),
    "two hands": (swap_cards, "other cards"),
    "a move": (other_move, "move 0: '"),
    "a move's seat": (lambda board: board["deals"][0]["moves"][1].__setitem__(0, 9), "move 1"),
    "a forced move": (lambda board: board["deals"][0]["moves"].pop(), "too many or too few"),
    "points": (lambda board: board["deals"][0]["points"].__setitem__(0, 20), "is worth"),
    "a score": (lambda board: board["scores"].__setitem__(0, 5), "scores should be"),
    "the seats": (lambda board: board["seats"].reverse(), "seats"),
}


@pytest.mark.parametrize("what", CHANGES)
def test_a_change_is_caught_at_its_line(contest, what):
    change, message = CHANGES[what]
    lines = copy.deepcopy(contest[2])
    number = next(
        n for n, line in enumerate(lines) if n and line["table"] and "flaky" not in line["seats"]
    )
    change(lines[number])
    with pytest.raises(CheckError, match=f"^line {number + 1}: .*{message}"):
        verified(lines)


def test_a_forgiven_fault_is_caught(contest):
    lines = copy.deepcopy(contest[2])
    number = next(
        n for n, line in enumerate(lines) if n and line["game"] == "cego" and line["faults"]
    )
    seat = lines[number]["faults"][0]["seat"]
    lines[number]["scores"][seat] += 1
    with pytest.raises(CheckError, match=f"^line {number + 1}: its scores"):
        verified(lines)


def test_a_missing_table_or_match_is_caught(contest):
    header, *boards = contest[2]
    first, last = header["matches"][0]["id"], header["matches"][-1]["id"]
    for kept, message in (
        (
            [b for b in boards if (b["match"], b["table"]) != (first, 1)],
            "line 4: board 0 at table 1",
        ),
        ([b for b in boards if b["match"] != first], f"line 2: .*{first}.* is missing"),
        ([b for b in boards if b["match"] != last], "the file ends"),
        ([*boards, boards[0]], "after the last match"),
    ):
        with pytest.raises(CheckError, match=message):
            verified([header, *kept])

    rest = [board for board in boards if board["match"] != first]
    shortened = {**header, "matches": header["matches"][1:]}
    assert verified([shortened, *rest]).standings.matches_played == header["scheduled"] - 1
    with pytest.raises(
        CheckError, match="line 1: no match of coch in round 0 has flaky and greedy"
    ):
        verified([{**shortened, "scheduled": header["scheduled"] - 1}, *rest])


def test_boards_that_hold_together_but_were_not_drawn_need_the_secret(contest):
    _, secret, lines = contest
    lines = copy.deepcopy(lines)
    for one, other in (lines[1:3], lines[3:5]):
        for key in ("deals", "scores", "faults"):
            one[key], other[key] = other[key], one[key]
    verified(lines)
    with pytest.raises(CheckError, match="line 2: deal 0 is not the one that the secret gives"):
        verified(lines, secret)


JUNK = [None, -1, 0, 7, 10**30, 0.5, "", "\x1b", "house", [], [[]], {}]


def places_in(parent):
    """Yields every field at every depth, and the two ends of every list, as (parent, key)."""
    if isinstance(parent, list | dict) and parent:
        for key in parent if isinstance(parent, dict) else {0, len(parent) - 1}:
            yield parent, key
            yield from places_in(parent[key])


def test_any_damage_gives_a_message_or_changes_nothing_that_counts(contest):
    def ratings():
        rows = verified(lines).standings.games["coch"].rows
        return [row.rating for row in rows if row.boards]

    header, *boards = contest[2]
    lines = copy.deepcopy([{**header, "matches": header["matches"][:1]}, *boards[:4]])
    whole = ratings()
    for parent, key in [*places_in(lines), *places_in(lines[1])]:
        true = parent[key]
        for junk in JUNK:
            parent[key] = junk
            try:
                assert ratings() == whole, (key, junk)
            except ArenaError as error:
                assert str(error).isprintable()  # noqa: PT017
        parent[key] = true


@pytest.mark.parametrize(
    "forged", [{"ladder": True, "settle": -3}, {"margin": 7}, {"settle_rule": 99}, {"format": "x"}]
)
def test_a_formats_settings_are_checked_whichever_format_it_has(contest, forged):
    header, *boards = contest[2]
    with pytest.raises(ArenaError, match=r"out of range|newer Trick Arena"):
        verified([header | {"settings": header["settings"] | forged}, *boards])
