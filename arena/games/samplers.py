"""Each game's sampler. They are kept off `Game`, so that only a bot that samples loads them."""

from arena.games.cego.sampling import CegoSampler
from arena.games.coinche.sampling import CoincheSampler
from arena.games.sampling import Sampler

SAMPLERS = {"coch": Sampler, "coinche": CoincheSampler, "cego": CegoSampler}
