"""Removes from this Python what conda-forge's lack, since they are built against an old glibc."""

import fcntl
import mmap
import os
import select
import signal

MISSING_PREFIXES = {
    fcntl: ("F_ADD_SEALS", "F_GET_SEALS", "F_SEAL_"),
    mmap: ("MADV_FREE",),
    os: (
        *("CLONE_NEWCGROUP", "CLONE_NEWTIME", "MFD_", "P_PIDFD", "RWF_"),
        *("copy_file_range", "memfd_create", "pidfd_"),
    ),
    select: ("EPOLLEXCLUSIVE",),
    signal: ("pidfd_",),
}

for module, prefixes in MISSING_PREFIXES.items():
    for name in dir(module):
        if name.startswith(prefixes):
            delattr(module, name)
