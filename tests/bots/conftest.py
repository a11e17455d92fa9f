import pytest


@pytest.fixture
def submit(arena):
    arena.write("cup.toml", 'games = "coch"\nboards = 1\nbots = ["ace", "passive"]')

    def run(files, **options):
        for name, content in files.items():
            arena.write(f"ace/{name}", content)
        done = arena("submit", "ace", "--tournament", "cup.toml", **options)
        return done.stdout + done.stderr

    return run
