"""Weighted MaxSAT and Markov logic: arrays in, arrays out."""

from rdfkbc.solve.formula import Formula
from rdfkbc.solve.markov import marginals
from rdfkbc.solve.maxsat import solve
from rdfkbc.solve.outcome import OutOfTime, Solution, Unsatisfiable

__all__ = ["Formula", "OutOfTime", "Solution", "Unsatisfiable", "marginals", "solve"]
