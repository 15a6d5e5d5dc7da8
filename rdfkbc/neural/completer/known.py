"""Facts as questions and answers.

A role is a property asked one way: role 2p asks for the objects of property p, and role 2p + 1 for its subjects.
So `role ^ 1` is the opposite one.
"""

import numpy as np
from scipy.sparse import csr_array

from rdfkbc.neural.completer.words import Ints, incidence


class Known:
    def __init__(self, facts: Ints, size: int) -> None:
        subjects, properties, objects = facts.T
        roles = np.concatenate([2 * properties, 2 * properties + 1])
        order = np.argsort(roles, kind="stable")
        self.size, self.roles = size, roles[order]
        self.asked: Ints = np.concatenate([subjects, objects])[order]
        self.answers: Ints = np.concatenate([objects, subjects])[order]
        self.links = incidence(self.asked, self.answers, (size, size))
        self.degrees = np.bincount(self.asked, minlength=size)

    def of(self, role: int) -> csr_array:
        """Asked entities by their answers."""
        chosen = slice(*np.searchsorted(self.roles, [role, role + 1]))
        return incidence(self.asked[chosen], self.answers[chosen], (self.size, self.size))
