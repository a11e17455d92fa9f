"""An error's hint reaches the terminal, and never an entrant."""

import logging
import pickle

import pytest

from arena.cli.terminal import HintFormatter
from arena.errors import BotNameError, CheckError, InputError, with_hint
from arena.store.home import Home
from arena.submission.redaction import for_entrant
from arena.text import about


def test_a_hint_survives_a_new_subject_another_process_and_a_logger():
    with pytest.raises(InputError) as caught, about("mine"):
        raise InputError("it is reserved.", hint="Choose another with --name.")
    error = pickle.loads(pickle.dumps(caught.value))
    assert str(error) == "mine: it is reserved."
    record = logging.makeLogRecord({"msg": "%s", "args": (error,)})
    told = "mine: it is reserved. Choose another with --name."
    assert with_hint(error) == HintFormatter().format(record) == told


def test_an_entrant_is_told_no_option_and_no_command_for_the_host(tmp_path):
    taken = BotNameError("it is taken.", hint="Or give --owner 'Ana'.")
    assert "give --owner 'Ana'" in with_hint(taken)
    assert for_entrant(taken, Home(tmp_path)) == "it is taken. Choose another name."
    failed = CheckError("it crashed.", hint="\n  If you trust its code:\n    ./bot < lines")
    assert with_hint(failed).endswith("its code:\n    ./bot < lines")
    assert for_entrant(failed, Home(tmp_path)) == "it crashed."
