"""Measure the environments' steps per second in PettingZoo's usual loop, in CPU time."""

from statistics import median
from time import process_time

import click
from tabulate import tabulate

from arena.games import DEFAULT_GAMES, GAMES
from arena.rl import make_env


def steps_per_second(game: str, steps: int) -> float:
    """Play whole boards with random actions. The time includes each reset and each choice."""
    env = make_env(game)
    for number, agent in enumerate(env.possible_agents):
        env.action_space(agent).seed(number)
    made, start = 0, process_time()
    while made < steps:
        env.reset(seed=None if made else 1)
        for agent in env.agent_iter():
            seen, _, is_over, _, _ = env.last()
            env.step(None if is_over else env.action_space(agent).sample(seen["action_mask"]))
            made += 1
    return made / (process_time() - start)


@click.command(help=__doc__)
@click.option("--steps", default=50_000, type=click.IntRange(1), help="Per run.")
@click.option("--runs", default=5, type=click.IntRange(1), help="Per game.")
def main(steps: int, runs: int) -> None:
    rows = [
        (GAMES[game].title, f"{median(steps_per_second(game, steps) for _ in range(runs)):,.0f}")
        for game in DEFAULT_GAMES
    ]
    click.echo(tabulate(rows, ["game", "steps per second"], disable_numparse=True))


if __name__ == "__main__":
    main()
