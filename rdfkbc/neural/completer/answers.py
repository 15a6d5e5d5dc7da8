"""Asking a trained completer."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from rdfkbc.knowledge import Knowledge
from rdfkbc.neural.completer.catalogue import Catalogue
from rdfkbc.neural.completer.features import EXCLUDED, Features, Shortlists, Survey
from rdfkbc.neural.completer.known import Known
from rdfkbc.neural.completer.missing import without_value
from rdfkbc.neural.completer.model import load
from rdfkbc.neural.completer.ranker import Lists
from rdfkbc.neural.completer.rationales import Rationales
from rdfkbc.neural.completer.words import Ints
from rdfkbc.progress import Progress
from rdfkbc.rdf.terms import Term, value_of
from rdfkbc.sources.predictions import Prediction

_ROWS = 64


class Completer:
    """With the names, descriptions and facts that the store has now, whichever it was trained on."""

    def __init__(self, file: Path, knowledge: Knowledge, cache: Path, progress: Progress) -> None:
        language, retriever, self._ranker = load(file, list(knowledge.properties), cache)
        self.catalogue, self._progress = Catalogue(knowledge, language, progress), progress
        self._survey = Survey(self.catalogue, Known(_with_entailed(self.catalogue), self.catalogue.size), retriever)
        # Its sums are rounded by the shape of the batch. In double precision that never reaches a score.
        retriever.double()

    def without_value(self, property: Term, *, heads: bool) -> list[Term]:
        """The entities that have no value, and could have one."""
        role = self._role(property, heads)
        return [self.catalogue.entities[each] for each in without_value(self.catalogue, self._survey.known, role)]

    def predictions(self, entities: Sequence[Term], property: Term, *, heads: bool, top: int) -> Iterator[Prediction]:
        """Each entity's likeliest answers, without the known ones and those of a class that the ontology rules out."""
        catalogue, role = self.catalogue, self._role(property, heads)
        features = Features(self._survey, role)
        rationales, barred = Rationales(catalogue, features.contexts, role), self._barred(property, heads)
        things = [(value_of(term), text.name) for term, text in zip(catalogue.entities, catalogue.texts, strict=False)]
        predicate, label = value_of(property), catalogue.texts[catalogue.size + role // 2].name
        for start in range(0, len(entities), _ROWS):
            self._progress("Completing", start, len(entities))
            asked = np.array([catalogue.numbers[term] for term in entities[start : start + _ROWS]])
            # Batches of one shape are rounded alike, whatever else is asked.
            shortlists = features.shortlists(np.resize(asked, _ROWS), barred)
            answers, logs, chances = self._best(shortlists, Lists.of(shortlists, role, features.usual_count), top)
            for row, entity in enumerate(asked.tolist()):
                found = answers[row][logs[row] > EXCLUDED / 2].numpy()
                for answer, chance, words in zip(
                    found.tolist(), chances[row].tolist(), rationales.of(entity, found), strict=False
                ):
                    subject, value = (things[answer], things[entity]) if heads else (things[entity], things[answer])
                    score = float(f"{chance:.6g}")
                    yield Prediction(subject[0], predicate, value[0], score, words, subject[1], label, value[1])

    @torch.no_grad()
    def _best(self, shortlists: Shortlists, lists: Lists, top: int) -> tuple[Tensor, Tensor, Tensor]:
        """The entities beyond the shortlist share what the ranker leaves them, by their rough scores."""
        ranked, others = self._ranker(lists), shortlists.others
        logs = others - others.logsumexp(1, keepdim=True).clamp(min=EXCLUDED / 4) + ranked[:, -1:]
        best = logs.scatter(1, torch.from_numpy(shortlists.answers), ranked[:, :-1]).topk(min(top, logs.shape[1]))
        return best.indices, best.values, self._ranker.probabilities(best.values, lists.usual_counts)

    def _role(self, property: Term, heads: bool) -> int:
        return 2 * self.catalogue.property_numbers[property] + heads

    def _barred(self, property: Term, heads: bool) -> NDArray[np.bool_]:
        knowledge = self.catalogue.knowledge
        wanted = knowledge.properties[property].domains if heads else knowledge.properties[property].ranges
        fits = cache(lambda types: knowledge.classes.compatible(types, wanted))
        return np.array([not fits(knowledge.types.get(term, frozenset())) for term in self.catalogue.entities])


def _with_entailed(catalogue: Catalogue) -> Ints:
    """The facts, with what superproperties, inverses and symmetry add to them."""
    facts, numbers = [catalogue.facts], catalogue.property_numbers
    for term, property in catalogue.knowledge.properties.items():
        above, mirrors = (
            property.superproperties - {term},
            property.inverses | ({term} if property.symmetric else set()),
        )
        for others, order in ((above, 1), (mirrors, -1)):
            for other in sorted(others & numbers.keys()):
                facts.append(facts[0][facts[0][:, 1] == numbers[term], ::order].copy())
                facts[-1][:, 1] = numbers[other]
    return np.concatenate(facts)
