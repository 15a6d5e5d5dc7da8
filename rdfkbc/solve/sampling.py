"""The schedule of the sampler: sweeps of single updates, with swaps and block moves between them."""

import numpy as np
from numpy.typing import NDArray

from rdfkbc.progress import Progress
from rdfkbc.solve._blocks import Blocks
from rdfkbc.solve._closure import Closure
from rdfkbc.solve._gibbs import Gibbs

BLOCK_SIZES = (2, 4, 16, 3, 2, 8, 64)
# A block move costs ten times a single update, so a large problem gets few for its size, and a small one many.
BLOCK_SHARE, SPARE_BLOCK_UPDATES = 1 / 32, 200
SWAP_PERIOD = 4


class Sampler:
    """A Markov chain over the components of `world` that are not `settled`."""

    def __init__(
        self, world: Closure, settled: NDArray[np.bool_], entailed: NDArray[np.bool_], clauses: int, seed: int
    ) -> None:
        free = np.flatnonzero(~settled & ~entailed)
        gibbs_seed, block_seed, self._phase = np.random.SeedSequence(seed % 2**64).generate_state(3, np.uint64).tolist()
        self.gibbs, self.blocks = Gibbs(world, free, clauses, gibbs_seed), Blocks(world, settled, block_seed)
        self._block_updates = SPARE_BLOCK_UPDATES + int(BLOCK_SHARE * len(free))

    def run(self, sweeps: int, flips: float, progress: Progress) -> None:
        """The first tenth is burn-in. So many `flips` end it early, as where each link of a chain entails much."""
        for sweep in range(sweeps):
            progress("Sampling", sweep, sweeps)
            is_measured = sweep >= sweeps // 10 or self.gibbs.flips >= flips / 10
            turn = self._phase + sweep
            if turn % SWAP_PERIOD == 0:
                self.blocks.swap_holders()
            size, through_soft = BLOCK_SIZES[turn % len(BLOCK_SIZES)], turn % 3 == 0
            self.blocks.regrow_neighbourhoods(size, through_soft, self._block_updates)
            self.gibbs.sweep(is_measured)
            if is_measured and self.gibbs.flips >= flips:
                break
