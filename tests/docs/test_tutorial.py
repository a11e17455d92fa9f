"""Follows the tutorial word for word, and checks what it says will happen."""

import re
from itertools import pairwise

import pytest

from tests.support.manual import ROOT, shell


def patch(file, diff):
    source = file.read_text()
    for hunk in diff.split("@@\n"):
        lines = hunk.splitlines(keepends=True)
        before, after = ("".join(line[1:] for line in lines if line[0] != s) for s in "+-")
        assert before in source
        source = source.replace(before, after, 1)
    file.write_text(source)


@pytest.mark.slow
def test_from_arena_new_through_the_debugger_and_a_review_to_a_tuned_bot(arena):
    board, printed = "", []
    blocks = re.findall(r"(.*?)```(\w+)\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.S)
    for (prose, language, text), (*_, following) in pairwise([*blocks, ("",)]):
        if language == "text":
            assert text in printed[-1]
        elif language == "pdb":
            assert all(
                f"{line}\n" in printed[-1] for line in re.findall(r"^(?!\(Pdb).+", text, re.M)
            )
        elif language != "sh":
            name = re.findall(r"`(\S+\.(?:py|toml))`", prose)[-1]
            if language == "diff":
                patch(arena.folder / name, text)
            else:
                arena.write(name, text)
        for command in text.splitlines() if language == "sh" else ():
            # With time for every board, a busy host gives the same review.
            command += " --seconds 3600" * command.startswith("arena review")
            typed = "".join(re.findall(r"^\(Pdb\) (.*\n)", following, re.M))
            printed.append(shell(arena, command.replace("ID", board), input=typed))
            if command.startswith(("arena boards", "arena compare mybot heuristic")):
                board = re.search(r"\w{16}-\d-\d+", printed[-1])[0]

    _, _, first_run, _, replay, old, _, _, _, stopped, asked_again, fixed, _, *later = printed
    second_run, _, review, confirmed, tuned, two_values = later
    assert re.match(r" +1  greedy +[\d.]+ ± [\d.]+ +1 ", first_run.splitlines()[3])
    assert "trick 10" in replay
    assert old.startswith("./mybot is stronger than mybot")
    assert (stopped.count("(Pdb)"), stopped.endswith("It now chooses 4J, as before.\n")) == (
        2,
        True,
    )
    assert "It now chooses 9J, instead of 4J" in asked_again
    assert fixed.startswith("./mybot is stronger than mybot")
    assert re.match(r" +1  mybot +[\d.]+ ± [\d.]+ +1 ", second_run.splitlines()[3])
    assert "It loses most in the auction" in review
    auction = float(re.search(r"^auction +(\S+)", review, re.M)[1])
    assert float(re.search(r"passed a hand worth a bid +(\S+)", review)[1]) > 0.8 * auction
    assert confirmed.startswith("./mybot is stronger than mybot")
    assert "The first place, not counting baselines, is settled:\n1. mybot-need-50\n" in tuned
    assert two_values.startswith("./mybot --need 50 is stronger than ./mybot --need 80, after 20")
