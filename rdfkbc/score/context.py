"""Describes each fact that a document may state, given the classifier's view of the whole document.

A fact's best occurrence stands beside its other occurrences, its rivals for the same subject or object, how prominent
its two sides are, and how they fare in other documents.
"""

import numpy as np

from rdfkbc.score.arrays import Bools, Column, Floats, Groups, Ints, logit
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.entities import OBJECT, SUBJECT, Entities
from rdfkbc.score.rivals import clusters
from rdfkbc.score.statements import Statements

_NO_RIVAL = -7.0
_USUAL_BEST = 0.25


def claims(corpus: Corpus, statements: Statements) -> Groups:
    """Groups the statements by which one document would claim one fact."""
    table, rows = corpus.occurrences, statements.occurrence
    return Groups(table.document[rows], statements.property, *corpus.meanings(rows), table.asserted[rows])


def describe(corpus: Corpus, entities: Entities, statements: Statements, is_best: Bools) -> dict[str, Column]:
    """A row for each claim. More of a column whose name starts with "+" never counts against a claim."""
    table, mentions, cluster = corpus.occurrences, corpus.mentions, clusters(corpus)
    same_claim = claims(corpus, statements)
    score = logit(statements.probability)
    columns: dict[str, Column] = {
        "+score": score,
        "second": same_claim.best_other(score, _NO_RIVAL),
        "+sum": same_claim.sum(statements.probability),
        "count": same_claim.size(),
        "earliest": -same_claim.max(-corpus.sentences.position[table.sentence[statements.occurrence]].clip(0, 8)),
    }
    columns = {name: column[is_best] for name, column in columns.items()}
    best = statements[is_best]
    rows, property_, score, total = best.occurrence, best.property, columns["+score"], columns["+sum"]
    left, right = table.left[rows], table.right[rows]

    in_document = Groups(table.document[rows], property_)
    columns["+lead in document"] = score - in_document.best_other(score, _NO_RIVAL)
    columns["+share of document"] = total / in_document.sum(total)
    columns["document size"] = in_document.size()
    columns["+lead for pair"] = score - Groups(cluster[left], cluster[right]).best_other(score, _NO_RIVAL)
    either_way = Groups(np.minimum(cluster[left], cluster[right]), np.maximum(cluster[left], cluster[right]), property_)
    columns["+lead on reverse"] = score - either_way.best_other(score, _NO_RIVAL)
    columns["best in sentence"] = Groups(table.sentence[rows], property_).max(score)
    columns["pairs in sentence"] = np.bincount(table.sentence)[table.sentence[rows]]
    columns["distance"] = corpus.distance(rows)
    columns["order"] = mentions.first[left] < mentions.first[right]
    columns["crosses"] = corpus.crosses_sentences(rows)
    columns["+link"] = corpus.link_prior(rows)
    columns["property"] = property_
    columns["+pair elsewhere"], columns["pair documents"] = _elsewhere(corpus, best, *corpus.meanings(rows))

    frequency = corpus.things.frequency
    for name, side, mention in (("subject", SUBJECT, left), ("object", OBJECT, right)):
        referent = mentions.referent[mention]
        same_role = Groups(table.document[rows], corpus.referents.meaning[referent], property_)
        rival = Groups(cluster[mention], property_).best_other(score, _NO_RIVAL)
        columns[f"{name} rival"] = rival
        columns[f"+{name} lead"] = score - rival
        columns[f"+{name} lead in document"] = score - same_role.best_other(score, _NO_RIVAL)
        columns[f"+{name} share"] = total / same_role.sum(total)
        columns[f"{name} total"] = same_role.sum(total) / in_document.sum(total)
        anywhere = Groups(cluster[mention])
        columns[f"{name} other role"] = score - anywhere.best_other(score, _NO_RIVAL)
        columns[f"{name} boundary"] = Groups(mention).sum(best.probability) / anywhere.sum(best.probability)
        columns[f"{name} frequency"] = frequency[mention]
        columns[f"{name} prominence"] = frequency[mention] / in_document.max(frequency[mention])
        # A text that says "hemolytic anemia" and then "the anemia" means the former.
        size, partner = mentions.stop[mention] - mentions.first[mention], corpus.meanings(rows)[1 - side]
        same_noun = Groups(in_document.index, partner, corpus.tokens.lemma[mentions.head[mention]])
        narrower = np.where(size < same_noun.max(size), same_noun.best_other(score, _NO_RIVAL), _NO_RIVAL)
        columns[f"{name} narrower"] = narrower
        columns[f"{name} earliest"] = corpus.things.earliest[mention]
        columns[f"{name} latest"] = corpus.things.latest[mention]
        columns[f"{name} known"] = entities.is_known[referent]
        columns[f"{name} source"] = entities.source[mention]
        columns[f"{name} size"] = size
        columns[f"{name} position"] = mentions.first[mention] - corpus.sentences.first[mentions.sentence[mention]]
        fit, count = np.zeros(len(rows)), np.zeros(len(rows))
        for number, chosen in best.by_property():
            fit[chosen] = entities.fit(number, side)[referent[chosen]]
            count[chosen] = entities.seed_count(number, side, elsewhere=True)[referent[chosen]]
        columns[f"{name} fit"], columns[f"{name} in seed"] = np.where(entities.is_known[referent], fit, 1), count
        usual, documents = _elsewhere(corpus, best, corpus.referents.meaning[referent])
        columns[f"+{name} elsewhere"], columns[f"{name} documents"] = usual, documents
        # What texts often name and the seed seldom holds is background, such as "patient" or "placebo".
        columns[f"{name} seed to text"] = count.clip(2) / (documents + 1)
    return columns


def _elsewhere(corpus: Corpus, best: Statements, *things: Ints) -> tuple[Floats, Floats]:
    """The mean best probability of the same things in the other documents that claim anything of them, and how many
    those are. Copies do not count."""
    anywhere = Groups(best.property, *things)
    here = Groups(anywhere.index, corpus.occurrences.document[best.occurrence])
    own, counts = here.max(best.probability), here.is_best(best.probability) & corpus.is_original[best.occurrence]
    others = np.maximum(anywhere.sum(counts) - 1, 0)
    return ((np.maximum(anywhere.sum(own * counts) - own, 0) + _USUAL_BEST) / (others + 1)).round(4), others


def precedent(corpus: Corpus, best: Statements, truth: Floats, is_sure: Bools) -> Floats:
    """By how many log-odds the labels of other documents put the same fact above the classifier's scores there."""
    same_fact = Groups(best.property, *corpus.meanings(best.occurrence))
    own_text = Groups(same_fact.index, corpus.fingerprint[corpus.occurrences.document[best.occurrence]])
    surprise, spread = (
        same_fact.sum(is_sure * each) - own_text.sum(is_sure * each)
        for each in (truth - best.probability, best.probability * (1 - best.probability))
    )
    return (surprise / (spread + 1)).round(4)
