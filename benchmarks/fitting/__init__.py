"""The fits of the numbers in the search bot's weights_*.py files."""

import os
import sys

from arena.bundled import bundled_bots

# The arrays are small, so more threads would only wait for each other.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

FOLDER = bundled_bots()["search"]
sys.path.append(str(FOLDER))
