"""Bots run in process, and the manual's examples."""

import json
import random
import re
import runpy
from pathlib import Path

import pytest

from arena.games import DEFAULT_GAMES, GAMES
from arena.protocol.requests import RequestBuilder
from arena.sdk import play_table, read_views
from tests.games.random_play import new_board


def passive(view):
    return view.legal[0]


def wild(view):
    return random.choice(view.legal)


@pytest.mark.parametrize("name", DEFAULT_GAMES)
def test_a_seed_repeats_a_table(name):
    def scores(seed):
        return play_table(name, [wild] * 4, boards=8, seed=seed)

    first = scores(1)
    assert first == scores(1) != scores(2)
    assert [(len(board), sum(board)) for board in first] == [(4, 0)] * 8


def test_a_seat_has_the_same_cards_and_luck_whoever_else_sits_there():
    def seen_beside(other):
        seen = {}

        def spy(view):
            assert len(view.legal) > 1
            seen.setdefault(view.dealt, []).append(random.random())
            return view.legal[0]

        play_table("coch", [spy, other, other, other], boards=3)
        return {dealt: numbers[:3] for dealt, numbers in seen.items()}

    assert len(seen_beside(wild)) == 3
    assert seen_beside(wild) == seen_beside(passive)


def test_an_exception_reaches_the_caller_whose_luck_is_left_alone():
    before = random.getstate()
    with pytest.raises(ZeroDivisionError):
        play_table("coch", [wild, wild, lambda view: 1 / 0, wild])
    assert random.getstate() == before


@pytest.mark.parametrize(
    ("game", "bots", "message"),
    [
        ("coch", [passive, lambda view: None] * 2, r"chose None, .* not legal in View.*legal=\["),
        ("chess", [passive] * 4, "no game 'chess'. Choose from: coch, coinche, cego"),
        ("coch", [passive] * 2, "four bots, one for each seat, not 2"),
    ],
)
def test_a_mistake_is_named(game, bots, message):
    with pytest.raises(ValueError, match=message):
        play_table(game, bots)


def test_recorded_lines_become_views():
    board, builder = new_board("coch", 0), RequestBuilder(2)
    messages, expected = [builder.hello(GAMES["coch"], 1.0, 512)], []
    builder.follow(board)
    while board.scores is None:
        if board.deal.turn == 2:
            messages.append(builder.act())
            expected.append((board.deal.hands[2][:], tuple(board.moves)))
        board.apply(board.deal.legal[0])
    lines = [*map(json.dumps, [*messages, builder.bye()]), "\n"]
    assert [(view.hand, view.moves) for view in read_views(lines)] == expected
    with pytest.raises(ValueError, match="start with hello"):
        next(read_views(lines[1:]))


def test_the_manuals_bot_passes_the_manuals_test(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs/improving.md").read_text()
    bot, *tests = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    (tmp_path / "sampler.py").write_text(bot)
    (tmp_path / "test.py").write_text("\n".join(tests))
    monkeypatch.syspath_prepend(tmp_path)
    names = runpy.run_path(tmp_path / "test.py")
    names["test_beats_passive"]()
    names["test_takes_the_ten_with_the_ace"]()


@pytest.mark.parametrize(
    ("average", "allowed", "expected"), [(None, None, (None, 0.5)), (0.02, 0.125, (0.02, 0.125))]
)
def test_a_view_and_its_samples_show_the_bank(average, allowed, expected):
    board = new_board("coch", 0)
    builder = RequestBuilder(board.deal.turn)
    builder.follow(board)
    messages = builder.hello(GAMES["coch"], 0.5, 512, average), builder.act(allowed)
    (view,) = read_views(map(json.dumps, messages))
    for each in (view, view.sample().view(), view.sample().view().sample().view()):
        assert (each.average_seconds, each.allowed_seconds) == expected
        assert "allowed_seconds" not in each.face_up


def test_a_table_in_process_shows_an_average_with_a_full_bank():
    seen = set()

    def act(view):
        seen.add((view.average_seconds, view.allowed_seconds))
        return view.legal[0]

    play_table("coch", [act] * 4, average_seconds=0.02)
    assert seen == {(0.02, 1.0)}
