"""Confined processes. Nothing here knows of cards. See docs/security.md.

The caller forks, and the child confines itself before it becomes the program (`confine`): it gives
up its privileges and ties its life to the caller's, Landlock narrows the files that it can open
(`files`), and a seccomp allow-list narrows its system calls (`syscalls`). No helper process
stands in between, so the caller holds the pipes and reads the clocks itself. A Python script is
forked by a `warm` interpreter instead, as the caller's own child, and takes the same `guards`.

A bot is a `Process`: it has threads but no children, and runs only while it owes a reply. A build
is a `job`: it may have children, and runs once to its end. The kernel cannot cap memory, threads
or a folder's size for an ordinary user, so the caller watches those (`usage`).

A `FaultError` is the program's doing, and a `HostError` is the sandbox's own.
"""
