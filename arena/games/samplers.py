"""Each game's sampler. They are kept off `Game`, so that only a bot that samples loads them."""

from arena.engine.sampling import Sampler
from arena.games.cego.sampling import CegoSampler
from arena.games.coinche.sampling import CoincheSampler

SAMPLERS = {"coch": Sampler, "coinche": CoincheSampler, "cego": CegoSampler}
