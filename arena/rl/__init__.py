"""Train a policy in a PettingZoo environment, and enter it as a bot. See docs/learning.md."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from arena.rl.extra import install_hint

with install_hint():
    from arena.rl.encoding import ENCODING_VERSION, action_names, encode

if TYPE_CHECKING:
    from arena.rl.environment import Environment

__all__ = ["ENCODING_VERSION", "action_names", "encode", "make_env"]


def make_env(
    game: str,
    *,
    episode: str = "board",
    options: Mapping[str, object] | None = None,
    render_mode: str | None = None,
) -> "Environment":
    """Return a PettingZoo AEC environment in which an episode is one `board` or one `deal`.

    `options` are house rules, and `render_mode` is `ansi`, `human` or None.
    """
    # Imported late, so that a bot needs numpy alone.
    from arena.rl.environment import Environment

    return Environment(game, episode, options, render_mode)
