from typing import Any

import numpy as np
from numpy.typing import NDArray

from rdfkbc.logic.clauses import Clauses, Groups, Mask

class Chase:
    def __init__(self, clauses: Clauses, size: int) -> None: ...
    def derive(self, usable: Mask, first: Mask, late: Mask) -> NDArray[np.int32]:
        """The clause that first concludes each atom: -1 for a starting atom, -2 for one that is not reached.

        Usable clauses must conclude, and their negated atoms are ignored. A `late` atom starts only if
        nothing else reaches it. Following the clauses back never meets a cycle.
        """
    def obstacles(
        self,
        world: Mask,
        suspects: NDArray[Any],
        costs: NDArray[np.float64],
        priors: NDArray[np.float64],
        groups: Groups,
        room: NDArray[Any],
        real: int,
    ) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """What adding each false suspect to the world would run into, once hard rules (of infinite cost) follow.

        Three rows, with -1 for none: the nearest hard clause or else the costliest soft one; or the group
        that has no room left, and the atom below `real` that would have entered it; or only an atom, whose own
        odds in `priors` cost more than any such clause. Then two rows: a suspect's place in the list beside
        each hard clause on the way there.
        """
