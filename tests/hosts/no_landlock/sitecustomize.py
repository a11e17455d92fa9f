"""A Linux kernel without Landlock."""

import landlockpy

landlockpy.abi_version = lambda: 0
