"""Entering a whole class, from a course system's download and a roster.

`labels` takes each name in a download apart, `senders` finds whom a label names, and `hand_ins`
walks the folders. A new system needs code only if it puts something between the sender and the
file's name that `labels` does not know.
"""
