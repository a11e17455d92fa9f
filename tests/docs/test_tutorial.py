"""Follows the tutorial word for word, and checks what it says will happen."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
FILES = {"toml": "practice.toml", "python": "mybot/bot.py"}


@pytest.mark.slow
def test_from_arena_new_to_beating_greedy(arena):
    environment = {**arena.environment}
    environment["PATH"] = f"{Path(sys.executable).parent}:{environment['PATH']}"
    board, printed = "", []
    for language, text in re.findall(
        r"```(\w+)\n(.*?)```", (DOCS / "tutorial.md").read_text(), re.S
    ):
        if language in FILES:
            arena.write(FILES[language], text)
            continue
        for command in text.replace("ID", "$BOARD").splitlines():
            done = subprocess.run(
                command,
                shell=True,
                cwd=arena.folder,
                env={**environment, "BOARD": board},
                capture_output=True,
                text=True,
            )
            assert done.returncode == 0, command + done.stderr
            printed.append(done.stdout)
            if command.startswith("arena boards"):
                board = done.stdout.splitlines()[2].split()[0]

    _, _, first_run, _, replay, old, greedy, _, second_run, replies = printed
    assert first_run.splitlines()[3].split()[:3] == ["1", "1", "greedy"]
    assert "trick 10" in replay
    assert old.startswith("./mybot is stronger than mybot")
    assert greedy.startswith("mybot is stronger than greedy")
    assert second_run.splitlines()[3].split()[:3] == ["1", "1", "mybot"]
    assert replies.startswith('{"type":"ready"}\n{"id": 1, "action": ')
