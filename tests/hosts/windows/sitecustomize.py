"""Makes this Python name Windows as its platform, and lack the modules that only Unix has."""

import sys

sys.platform = "win32"
sys.modules.update(dict.fromkeys(("fcntl", "grp", "pwd", "resource", "termios")))
