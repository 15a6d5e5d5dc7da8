"""Variables resampled in a CPU second, by single updates alone and with the swaps and block moves between them.

usage: python -m benchmarks.solver.sampling FILE.wcnf [--scale 100]

The file's hard clauses must be Horn, as those of make_wcnf are.
"""

import argparse
import time

import numpy as np

from rdfkbc.progress import silent
from rdfkbc.solve import marginals, read_wcnf, solve
from rdfkbc.solve._closure import Closure
from rdfkbc.solve.markov import LEAST_SWEEPS, Model
from rdfkbc.solve.sampling import Sampler


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file")
    parser.add_argument("--scale", type=float, default=100, help="the weight of one unit of log-odds")
    arguments = parser.parse_args()
    formula = read_wcnf(arguments.file)
    start, entailed = solve(formula).values, np.zeros(formula.variables, np.bool_)

    began = time.process_time()
    marginals(formula, start, entailed=entailed, scale=arguments.scale)
    print(f"marginals, set-up included: {time.process_time() - began:.2f} s")

    rest = Model(formula, start, entailed, arguments.scale).open
    nothing = entailed[rest.variables]
    world = Closure(rest.formula, rest.formula.hard, nothing, start[rest.variables], arguments.scale)
    sampler = Sampler(world, nothing, nothing, 0, 0)
    began = time.process_time()
    sampler.run(LEAST_SWEEPS, np.inf, silent)
    updates = sampler.gibbs.updates + sampler.blocks.updates
    print(f"all moves: {updates / (time.process_time() - began) / 1e6:.1f}M updates a second")

    began, before = time.process_time(), sampler.gibbs.updates
    for _ in range(LEAST_SWEEPS):
        sampler.gibbs.sweep(measure=True)
    updates = sampler.gibbs.updates - before
    print(f"single updates: {updates / (time.process_time() - began) / 1e6:.1f}M updates a second")


if __name__ == "__main__":
    main()
