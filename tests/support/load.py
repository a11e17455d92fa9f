"""A host whose cores are all busy."""

import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager


@contextmanager
def loaded_host():
    burn = "import time\nend = time.time() + 200\nwhile time.time() < end: pass"
    with ExitStack() as burners:
        for _ in range(4 * len(os.sched_getaffinity(0))):
            # Each in its own session, or the kernel may give them one share between them.
            burner = subprocess.Popen([sys.executable, "-c", burn], start_new_session=True)
            burners.enter_context(burner)
            burners.callback(burner.kill)
        yield
