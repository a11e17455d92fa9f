"""The `arena` command. Commands are thin: they read options, call the layers below, and print."""

INTERRUPTED = 130


def main() -> None:
    # Loaded here, so that an early Ctrl-C is quiet too, and workers do not load them at all.
    try:
        from arena.cli.commands import arena
    except KeyboardInterrupt:
        raise SystemExit(INTERRUPTED) from None
    arena()
