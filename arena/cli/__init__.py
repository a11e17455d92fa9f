"""The `arena` command, which reads options, calls the layers below, and prints."""

import gc
import os
import sys

# Loading a command makes many objects and no garbage.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def main() -> None:
    if sys.platform == "win32":
        sys.exit("Error: Trick Arena does not run on Windows itself: use WSL (wsl --install).")
    # The ratings' matrices are small, and a pool of threads would only take cores from bots.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # From Python 3.14 any multiprocessing lock, even the progress bar's, starts a second Python,
    # which would import an entrant's pickle.py from the current folder, outside the sandbox.
    os.environ["PYTHONSAFEPATH"] = "1"
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:  # Loaded here, so that an early Ctrl-C is quiet too, and workers do not load it at all.
        from arena.cli.commands import arena
    except KeyboardInterrupt:
        from arena.errors import INTERRUPTED

        raise SystemExit(INTERRUPTED) from None
    arena()
