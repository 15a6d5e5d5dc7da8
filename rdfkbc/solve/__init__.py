"""Weighted MaxSAT and Markov logic: arrays in, arrays out."""

from rdfkbc.solve.formula import Formula
from rdfkbc.solve.learning import learn_weights
from rdfkbc.solve.markov import marginals
from rdfkbc.solve.maxsat import solve
from rdfkbc.solve.outcome import OutOfTime, Solution, Unsatisfiable
from rdfkbc.solve.wcnf import read_wcnf, write_wcnf

__all__ = [
    "Formula",
    "OutOfTime",
    "Solution",
    "Unsatisfiable",
    "learn_weights",
    "marginals",
    "read_wcnf",
    "solve",
    "write_wcnf",
]
