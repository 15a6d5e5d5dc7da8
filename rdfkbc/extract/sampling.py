"""The part of a corpus that the span proposer's budget pays for."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from rdfkbc.documents.document import Document
from rdfkbc.rdf.terms import digest

PART_CHARACTERS = 2000
"""So much of a long document is sampled together."""
_COST = 0.025
"""Of a character, in judgements: a sentence has about 150, and takes up to nine questions."""


class Sample(NamedTuple):
    """Whether it holds a part of a document depends on nothing but its text."""

    rate: float

    @classmethod
    def within(cls, budget: float, documents: Sequence[Document]) -> "Sample":
        """The rate falls in steps, so that most updates leave the stored documents as they were read."""
        share = budget / max(_COST * sum(len(each.text) for each in documents), budget)
        return cls(2 ** (math.floor(2 * math.log2(share)) / 2))

    def parts(self, document: Document) -> set[int]:
        texts = (
            document.text[start : start + PART_CHARACTERS] for start in range(0, len(document.text), PART_CHARACTERS)
        )
        return {number for number, text in enumerate(texts) if int(digest(text)[:8], 16) < self.rate * 16**8}
