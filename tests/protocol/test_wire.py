import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.errors import FaultError
from arena.protocol.wire import read_action, read_ready

LEGAL = ["pass", "bid 80 H"]

scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text()
values = st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner))
replies = st.fixed_dictionaries(
    {}, optional={"id": st.just(1) | values, "action": st.sampled_from(LEGAL) | values}
)


def outcome(line):
    try:
        return read_action(line, 1, LEGAL)
    except FaultError as fault:
        assert fault.detail.isprintable()  # noqa: PT017
        assert len(fault.detail) < 2200  # noqa: PT017
        return fault.kind


@given(st.binary() | st.text().map(str.encode))
def test_noise_is_malformed(line):
    assert outcome(line) == "malformed"


@given(replies)
def test_only_the_right_id_with_a_legal_action_is_played(reply):
    if outcome(json.dumps(reply).encode()) in LEGAL:
        assert (reply["id"], reply["action"] in LEGAL) == (1, True)
        assert reply["id"] is not True


@given(st.sampled_from(LEGAL), st.dictionaries(st.text(), st.text() | st.lists(st.booleans())))
def test_unknown_keys_change_nothing(action, extras):
    assert outcome(json.dumps({**extras, "id": 1, "action": action}).encode()) == action


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (b'\xef\xbb\xbf{"id":1.0,"action":"pass"}', "pass"),
        (b'{"id":1,"action":"pass","value":1e999,"seen":123456789012345678901234567890}', "pass"),
        (b'{"id":1,"action":"PASS"}', "illegal"),
        (b'{"id":"1","action":"pass"}', "malformed"),
        (b'{"id":true,"action":"pass"}', "malformed"),
        (b'{"id":1,"action":"\\ud800"}', "malformed"),
        pytest.param(b'{"id":1,"action":"pass","x":' + b"[" * 60000, "malformed", id="deep"),
    ],
)
def test_edges(line, expected):
    assert outcome(line) == expected


def test_hello_wants_ready():
    read_ready(b'{"type":"ready","name":"x"}')
    with pytest.raises(FaultError, match="without"):
        read_ready(b'{"type":"hello"}')
