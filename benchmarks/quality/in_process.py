"""A task's statements, scored in this process and held against the gold, with no reasoning."""

import re
import tempfile
from collections import defaultdict
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from prepare import Record
from score import Tally, inputs, score_document

from rdfkbc import KnowledgeBase
from rdfkbc.evidence.reading import Reading
from rdfkbc.knowledge import Knowledge
from rdfkbc.link.names import plain_words
from rdfkbc.pipeline.corpus import StoredCorpus
from rdfkbc.progress import silent
from rdfkbc.rdf.terms import is_literal, value_of
from rdfkbc.score.arrays import Floats
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.judging.inquiry import Judging
from rdfkbc.score.judging.verdicts import Verdicts
from rdfkbc.score.scorer import Scorer
from rdfkbc.score.statements import Statements
from rdfkbc.store.transaction import write
from rdfkbc.workers import WorkerPool


class Evidence(NamedTuple):
    knowledge: Knowledge
    readings: list[Reading]
    judging: Judging | None


class Scored(NamedTuple):
    knowledge: Knowledge
    corpus: Corpus
    scorer: Scorer
    gold: dict[str, Record]

    @property
    def verdicts(self) -> Verdicts:
        assert self.scorer.judge
        return self.scorer.judge.verdicts()

    @property
    def by_spelling(self) -> bool:
        return "triples" in next(iter(self.gold.values()))


def evidence_of(task: Path, setting: str, *, fast: bool, judgements: int | None = None) -> Evidence:
    with tempfile.TemporaryDirectory() as scratch:
        knowledge, documents = inputs(task, setting, Path(scratch))
        kb = KnowledgeBase(Path(scratch, "store"))
        kb.load(knowledge)
        kb.extract(documents, fast=fast, judgements=judgements)
        with write(kb.store, silent, create=False) as transaction:
            stored = StoredCorpus(transaction, WorkerPool(), silent)
            return Evidence(stored.knowledge, stored.readings(), stored.models.judging())


def as_exported(knowledge: Knowledge, corpus: Corpus, statements: Statements) -> list[Record]:
    """Each as an accepted fact between the likeliest meanings."""
    properties, facts = list(knowledge.properties), []
    for row, number, confidence in zip(statements.occurrence, statements.property, statements.probability, strict=True):
        reading, occurrence = corpus.locate(row)
        evidence: Record = {"document": reading.document.id, "confidence": confidence}
        fact: Record = {"predicate": value_of(properties[number]), "status": "accepted", "evidence": [evidence]}
        for role, mention in (("subject", occurrence.left), ("object", occurrence.right)):
            referent = reading.referent_of(mention)
            meaning = referent.meanings[0].term
            name = value_of(meaning) if is_literal(meaning) else knowledge.names.get(meaning, [referent.name])[0]
            fact |= {role: value_of(meaning), f"{role}_label": name}
            evidence[role] = reading.mentions[mention].span
        facts.append(fact)
    return facts


def truth_of(knowledge: Knowledge, corpus: Corpus, statements: Statements, gold: dict[str, Record]) -> Floats:
    """1 or 0 as the task's measure would count each, and NaN where it would not.

    Where the gold wants exact names, near ones count too, or the weights would learn that new names are false.
    """
    table, truth = corpus.occurrences, np.full(len(statements), np.nan)
    is_scored = np.array([each.document.id in gold for each in corpus.readings])[table.document] & table.asserted
    rows = np.flatnonzero(is_scored[statements.occurrence])
    for row, fact in zip(rows, as_exported(knowledge, corpus, statements[rows]), strict=True):
        [evidence], tallies = fact["evidence"], defaultdict[str, Tally](Tally)
        score_document(gold[evidence["document"]], [(fact, evidence)], tallies, set())
        for _, is_right in tallies["all"].predictions[:1]:
            truth[row] = is_right or any(
                _is_near(fact, *each) for each in gold[evidence["document"]].get("triples", ())
            )
    return truth


def _is_near(fact: Record, subject: str, predicate: str, object_: str) -> bool:
    pairs = (fact["subject_label"], subject), (fact["object_label"], object_)
    return fact["predicate"] == predicate and all(_are_alike(*each) for each in pairs)


@cache
def _are_alike(name: str, title: str) -> bool:
    """As "rock" is to "Rock_music", or "Al Anderson" to "Al_Anderson_(NRBQ_band)"."""
    ours, theirs = ("".join(plain_words(re.sub(r"\(.*?\)", "", each))) for each in (name, title))
    is_opening = len(ours) > 3 and theirs.startswith(ours) and len(ours) >= 0.45 * len(theirs)
    return is_opening or SequenceMatcher(None, ours, theirs).ratio() > 0.9
