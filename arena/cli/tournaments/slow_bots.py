"""What a run with a budget says of the bots that get fewer boards for being slow."""

from collections import defaultdict
from collections.abc import Iterator

from arena.reports.sentences import some_of
from arena.tournament.budget import enough_for
from arena.tournament.run import Run


def slow_bots(run: Run) -> dict[str, str]:
    """Return a sentence for each slow bot."""
    sentences = {}
    for bot, games in _games_by_slow_bot(run).items():
        paces = [run.state.pace.of(game, bot) for game in games]
        per_move, per_start = map(max, zip(*paces, strict=True))
        sentences[bot] = (
            f"{run.state.results.present_name(bot)} is slow: about "
            f"{1000 * per_move:,.{0 if per_move >= 0.01 else 1}f} ms per move "
            f"and {per_start:.2f} s to start. It gets fewer boards, and so a wider interval."
        )
    return sentences


def slow_bots_without_matches(run: Run) -> Iterator[str]:
    state = run.state
    tournament, totals = state.results.tournament, state.results.totals()
    for bot, games in _games_by_slow_bot(run).items():
        if missed := [game for game in games if bot not in totals.in_game(game)]:
            assert state.shares
            titles = some_of([tournament.game(game).title for game in missed])
            enough = enough_for(state.shares.seconds_to_seat(bot, games, state.executor.workers))
            name = state.results.present_name(bot)
            yield f"{name} had no time for a board of {titles}. That would take --for {enough}."


def _games_by_slow_bot(run: Run) -> dict[str, list[str]]:
    games = defaultdict(list)
    if shares := run.state.shares:
        for game in run.state.results.tournament.settings.games:
            for bot in shares.slow(game).bots:
                games[bot].append(game)
    return dict(sorted(games.items()))
