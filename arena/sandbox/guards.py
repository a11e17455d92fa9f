"""The steps by which a new child limits and confines itself, before it runs a program's code."""

import os
import resource
from collections.abc import Iterable
from typing import NamedTuple

from arena.sandbox import kernel

OUT_OF_REACH = "\0"
"""A child's error has this before a path that it cannot reach. No other message starts with it."""


class Guards(NamedTuple):
    """Plain data, so that it can be sent to the child of a warm interpreter."""

    parent: int
    scratch: str
    rlimits: dict[int, int]
    process_folders: tuple[str, ...] | None
    """As `kernel.isolate_mounts` takes them, or None if there is to be no mount namespace."""

    def confine(self, file_rules: int, will_exec: bool) -> None:
        """Take every step but the last, which is the filter of system calls."""
        kernel.write_setting("oom_score_adj", "1000")  # Never the referee in its place.
        if self.process_folders is not None:
            kernel.isolate_mounts(self.scratch, self.process_folders, will_exec)
        kernel.drop_privileges()
        self.limit(is_confined=True)  # Not sooner: new privileges clear the parent-death signal.
        kernel.restrict_files(file_rules)

    def limit(self, is_confined: bool) -> None:
        kernel.die_with(self.parent)
        # A core limit of 0 would still let a dump be piped to the system's crash reporter.
        for kind, limit in {**self.rlimits, resource.RLIMIT_CORE: 1}.items():
            ceiling = resource.getrlimit(kind)[1]
            lowered = limit if ceiling == resource.RLIM_INFINITY else min(limit, ceiling)
            try:
                resource.setrlimit(kind, (lowered, lowered))
            except ValueError:
                # macOS refuses this one, which is only a backstop.
                if is_confined or kind != resource.RLIMIT_DATA:
                    raise


def require_reach(paths: Iterable[str]) -> None:
    for path in paths:
        if not os.access(path, os.X_OK, effective_ids=True):
            raise OSError(f"{OUT_OF_REACH}{path}")
