"""WSL2, with the current folder under /mnt/c: Landlock takes a rule for it, and then loses it."""

import os

from landlockpy import Ruleset

from arena.sandbox import kernel

_WINDOWS_DRIVE = os.environ["WINDOWS_DRIVE"]


def _losing_rules(allow_path):
    def allow(ruleset, path, *access):
        if not path.startswith(_WINDOWS_DRIVE):
            allow_path(ruleset, path, *access)

    return allow


kernel.allow_path = _losing_rules(kernel.allow_path)
Ruleset.allow_path = _losing_rules(Ruleset.allow_path)
