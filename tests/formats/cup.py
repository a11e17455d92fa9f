"""A tournament of Cöch for the scripted executor, in a real home."""

from contextlib import closing
from itertools import islice

from arena.tournament.budget import Budget
from arena.tournament.file import read_tournament
from arena.tournament.formats.base import RunState
from arena.tournament.formats.ladder import Ladder, Usage
from arena.tournament.live import enter_bots
from arena.tournament.pace import Pace
from arena.tournament.run import Run, begin_run

STRENGTHS = {"heuristic": 0.6, "greedy": 0.4, "passive": 0, "random": -0.5}


class Cup:
    def __init__(self, folder, runtime):
        self.folder, self.runtime, self.warnings = folder, runtime, []

    def file(self, lines="", bots=STRENGTHS, name="cup", boards=10):
        """A name that is no bundled bot's enters a variant of one."""
        path = self.folder / f"{name}.toml"
        listed = (
            repr(bot)
            if bot in STRENGTHS
            else f'{{ bot = "passive", name = "{bot}", args = "{bot}" }}'
            for bot in bots
        )
        lines = f"boards = {boards}\n{lines}" if boards else lines
        lines = f"bots = [{', '.join(listed)}]\n{lines}" if bots else lines
        path.write_text(f'games = "coch"\n{lines}')
        return read_tournament(path)

    def run(self, file, executor, seconds=None, stop_after=None):
        budget = seconds and Budget("", seconds, executor.now + seconds, executor.clock)
        options = {"budget": budget, "clock": executor.clock}
        with begin_run(file, self.runtime, executor, self.warnings.append, **options) as (_, run):
            self.last_run = run
            with closing(run.play()) as moments:
                list(islice(filter(None, moments), stop_after))
            return run.state.results.schedule(), run.standings()

    def ladder(self, file, executor, margin=0.25):
        results, warn = enter_bots(file, self.runtime, print), self.warnings.append
        ladder, pace = Ladder(results.tournament), Pace(results.tournament)
        run = Run(ladder, RunState(results, self.runtime, executor, pace, warn, executor.clock))
        ladder.follow(results, margin, Usage())
        return run
