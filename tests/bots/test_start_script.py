from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.languages.start_script import one_command
from arena.records.settings import Recipe

PLAY = Recipe(None, ("python3", "a.py"))
BY_PATH = Recipe(None, ("python3", "./a.py"))


@pytest.mark.parametrize(
    ("script", "recipe"),
    [
        ("#!/bin/sh\r\nexec python3 a.py\r\n", PLAY),
        (
            'set -euo pipefail # Ana\'s\ncd "$(dirname "$0")" || exit 1\npython3 \\\n a.py "$@"',
            PLAY,
        ),
        ("source venv/bin/activate\npip install -r requirements.txt && python3 a.py", PLAY),
        ('echo "starting" >&2; ${PYTHON:-python3} a.py', PLAY),
        (
            'HERE="$( cd "$( dirname "${BASH_SOURCE[0]}" )" &> /dev/null && pwd )"\n'
            'python3 "$HERE/a.py"',
            BY_PATH,
        ),
        ('python3 "$(dirname "$(readlink -f "$0")")/a.py"', BY_PATH),
        ("python3 ${0%/*}/a.py", BY_PATH),
        ("cd src && python3 a.py", PLAY._replace(folder="src")),
        (
            "export PYTHONPATH=$PWD/lib:$PYTHONPATH\nX=1\nDEPTH=3 exec python3 a.py",
            PLAY._replace(variables=(("DEPTH", "3"), ("PYTHONPATH", "./lib:"))),
        ),
        ("if [ ! -d env ]; then\n python3 -m venv env\nfi\npoetry run python3 a.py", PLAY),
        ("[ -d env ] || python3 -m venv env\npython3 a.py", PLAY),
        ("gcc -DX='a b' *.c\n./a.out", Recipe("gcc '-DX=a b' *.c", ("./a.out",))),
        ("cd src; make && ./a", Recipe("(cd ./src && make)", ("./a",), folder="src")),
        ("if [ -f a.py ]; then python3 a.py; fi", None),
        ("python3 train.py && python3 a.py", None),
        ("python3 a.py | tee log", None),
        ("python3 a.py &", None),
        ("python3 a.py $(cat depth)", None),
        ("python3 a.py $UNKNOWN", None),
        ("while read line; do echo x; done", None),
        ("cd .. && python3 a.py", None),
        ("python3 'a.py", None),
        ("A=xx\n" + "A=$A$A\n" * 100 + "python3 a.py", None),
        ("", None),
    ],
)
def test_a_script_comes_down_to_its_one_command(script, recipe):
    assert one_command(script, Path()) == recipe


def test_a_script_in_a_folder_finds_that_folder():
    script = 'cd "$(dirname "$0")"; python3 a.py'
    assert one_command(script, Path("bin")) == PLAY._replace(folder="bin")


words = st.sampled_from(
    ["cd ", "exec ", "export ", "A=", "$A", "$@", "..", "&&", *"a/;|\"'#\\$()\0 \n"]
)


@given(st.lists(words).map("".join))
def test_any_script_is_left_alone_or_stays_in_the_bots_folder(script):
    if recipe := one_command(script, Path()):
        assert recipe.run
        assert ".." not in Path(recipe.folder).parts
        assert not Path(recipe.folder).is_absolute()
