"""Describes each fact that a document may state, given the first pass over the whole corpus.

A fact's best occurrence stands beside its other occurrences, its rivals for the same subject or object, how prominent
its two sides are, and how they fare in other documents.
"""

import numpy as np

from rdfkbc.evidence.reading import Source
from rdfkbc.score.arrays import Bools, Column, Floats, Groups, Ints, compact, logit
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.entities import OBJECT, SUBJECT, Entities
from rdfkbc.score.statements import Statements

_NO_RIVAL, _CLEAR_LEAD = -5.0, 3.0
_USUAL_BEST = 0.25
_MANY = 50
"""The default weights know nothing of larger counts."""


def document_facts(corpus: Corpus, statements: Statements) -> Groups:
    """Groups the statements by which one document would state one fact."""
    table, rows = corpus.occurrences, statements.occurrence
    return Groups(table.document[rows], statements.property, *corpus.meanings(rows), table.asserted[rows])


def describe(corpus: Corpus, entities: Entities, statements: Statements, is_best: Bools) -> dict[str, Column]:
    """A row for each fact of a document."""
    table, mentions, cluster = corpus.occurrences, corpus.mentions, corpus.mentions.cluster
    same_fact, best = document_facts(corpus, statements), statements[is_best]
    rows, property_, score = best.occurrence, best.property, logit(best.probability)
    left, right, total = table.left[rows], table.right[rows], same_fact.sum(statements.probability)[is_best]
    in_document = Groups(table.document[rows], property_)

    def lead(*keys: Ints) -> Floats:
        """0 for a clear lead, or none to compare with."""
        return np.minimum(score - Groups(*keys).best_other(score, -np.inf) - _CLEAR_LEAD, 0)

    pair_elsewhere, pair_documents = _elsewhere(corpus, best, *corpus.meanings(rows))
    columns: dict[str, Column] = {
        "score": score,
        "other occurrences": (total - best.probability).clip(0, _MANY),
        "facts in document": in_document.size().clip(0, _MANY),
        "occurrences": same_fact.size()[is_best].clip(0, _MANY) - 1,
        "lead in document": lead(in_document.index),
        "pairs in sentence": np.bincount(table.sentence)[table.sentence[rows]],
        "distance": corpus.distance(rows).clip(0, _MANY),
        "pair documents": pair_documents.clip(0, _MANY),
        "pair elsewhere": pair_elsewhere,
        "lead for pair": lead(cluster[left], cluster[right]),
        "best in sentence": Groups(table.sentence[rows], property_).max(score),
        "share of document": total / in_document.sum(total),
        "order": mentions.first[left] < mentions.first[right],
    }
    columns = compact(columns)
    for name, side, mention in (("subject", SUBJECT, left), ("object", OBJECT, right)):
        referent, partner = mentions.referent[mention], corpus.meanings(rows)[1 - side]
        same_role = Groups(in_document.index, corpus.referents.meaning[referent])
        # A text that says "hemolytic anemia" and then "the anemia" means the former.
        size = mentions.stop[mention] - mentions.first[mention]
        same_noun = Groups(in_document.index, partner, corpus.tokens.lemma[mentions.head[mention]])
        usual, documents = _elsewhere(corpus, best, corpus.referents.meaning[referent])
        count = np.zeros(len(rows))
        for number, chosen in best.by_property():
            count[chosen] = entities.seed_count(number, side, elsewhere=True)[referent[chosen]]
        described = {
            "lead in document": lead(same_role.index),
            "lead on other roles": lead(cluster[mention]),
            "rival": Groups(cluster[mention], property_).best_other(score, _NO_RIVAL),
            "share": total / same_role.sum(total),
            "total": same_role.sum(total) / in_document.sum(total),
            "size": size,
            "documents": documents,
            "boundary": Groups(mention).sum(best.probability) / Groups(cluster[mention]).sum(best.probability) - 1,
            "narrowed": (size < same_noun.max(size)) * (same_noun.best_other(score, _NO_RIVAL) - _NO_RIVAL),
            "frequency": corpus.things.frequency[mention].clip(0, _MANY) - 1,
            "earliest": corpus.things.earliest[mention],
            "position": mentions.first[mention] - corpus.sentences.first[mentions.sentence[mention]],
            "phrase": mentions.source[mention] == Source.PHRASE.value,
            "anaphor": mentions.source[mention] & Source.ANAPHOR.value > 0,
            "known": entities.is_known[referent],
            "elsewhere": usual - _USUAL_BEST,
            "in seed": count,
            # What texts often name and the seed seldom holds is background, such as "patient" or "placebo".
            "seed to text": count.clip(2) / (documents + 1),
        }
        columns |= {f"{name} {signal}": column for signal, column in compact(described).items()}
    return columns


def _elsewhere(corpus: Corpus, best: Statements, *things: Ints) -> tuple[Floats, Floats]:
    """The mean best probability of the same things in the other documents that may state anything of them, and how
    many those are. Copies do not count."""
    anywhere = Groups(best.property, *things)
    here = Groups(anywhere.index, corpus.occurrences.document[best.occurrence])
    own, counts = here.max(best.probability), here.is_best(best.probability) & corpus.is_original[best.occurrence]
    others = np.maximum(anywhere.sum(counts) - 1, 0)
    return (np.maximum(anywhere.sum(own * counts) - own, 0) + _USUAL_BEST) / (others + 1), others


def precedent(corpus: Corpus, best: Statements, truth: Floats, is_sure: Bools) -> Floats:
    """By how many log-odds the labels of other documents put the same fact above its first scores there."""
    same_fact = Groups(best.property, *corpus.meanings(best.occurrence))
    own_text = Groups(same_fact.index, corpus.fingerprint[corpus.occurrences.document[best.occurrence]])
    residual, variance = (
        same_fact.sum(is_sure * each) - own_text.sum(is_sure * each)
        for each in (truth - best.probability, best.probability * (1 - best.probability))
    )
    return (residual / (variance + 1)).round(4)
