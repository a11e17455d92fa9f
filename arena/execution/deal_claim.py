"""This module keeps a machine from playing the same deals twice at once, lest a bot peek.

A cluster's worker plays its match to the end even when the run has stopped or has given it up,
so the next try can reach another worker of that machine meanwhile.
"""

import errno
import hashlib
import logging
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from arena.records.match import MatchSpec

_POLL_SECONDS = 0.1

_worker_log = logging.getLogger("distributed.worker")


@contextmanager
def claim_deals(spec: MatchSpec) -> Iterator[None]:
    """Wait until no other process or thread of this machine holds the match's deals."""
    if sys.platform != "linux":
        yield
        return
    # Every user can list abstract sockets, so the name must not give the key away.
    name = f"\0trick-arena-deals-{hashlib.sha256(spec.key).hexdigest()}"
    with socket.socket(socket.AF_UNIX) as claim:
        if not _bind(claim, name):
            _worker_log.info("match %s waits for an earlier try to end", spec.fixture.id)
            while not _bind(claim, name):
                time.sleep(_POLL_SECONDS)
        yield


def _bind(claim: socket.socket, name: str) -> bool:
    try:
        claim.bind(name)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        return False
    return True
