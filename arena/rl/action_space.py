"""This module gives a discrete space that is quick to sample under a mask."""

from typing import Any

import numpy as np

from arena.rl.extra import needing_the_extra

with needing_the_extra():
    from gymnasium.spaces import Discrete


class ActionSpace(Discrete):
    """It draws the same actions from a seed as `Discrete`, whose checks outlast a whole step."""

    def sample(self, mask: Any = None, *others: Any, **named: Any) -> Any:
        is_array = type(mask) is np.ndarray and mask.dtype == np.int8
        if is_array and mask.shape == (self.n,) and not others and not named:
            legal = mask.nonzero()[0]
            if 0 < len(legal) == mask.tobytes().count(1):
                return legal[self.np_random.integers(len(legal))]
        return super().sample(mask, *others, **named)
