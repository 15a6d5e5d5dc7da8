"""Mines rules, weighs them on the held-out scores of labelled documents, and moves the other scores by them.

A rule's premises are the other facts that the same document may state, and the seed facts between things that it names.
"""

from collections.abc import Collection, Iterator, Mapping

import numpy as np
from scipy import sparse

from rdfkbc.bits import packed
from rdfkbc.knowledge import Knowledge
from rdfkbc.rdf.terms import Term, Triple
from rdfkbc.rdf.vocabulary import KBC
from rdfkbc.score.arrays import Floats, Groups, Ints, ints, logit, mix, sigmoid
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.mining.counts import RuleCounts
from rdfkbc.score.mining.graph import FactGraph, Facts, Form, Matches, matching, rule_parts
from rdfkbc.score.mining.weights import Examples, fit_bias, learn_weights
from rdfkbc.score.mining.wording import spelled
from rdfkbc.score.signals.context import document_facts
from rdfkbc.score.statements import Statements
from rdfkbc.score.supervision.alignment import Labels

_LEAST_PREMISE = 0.1
_LEAST_EFFECT = 0.1
"""In log-odds. A rule that moves a statement less is not worth naming."""


class MinedRules:
    def __init__(
        self,
        knowledge: Knowledge,
        corpus: Corpus,
        labels: Labels,
        held_out: Statements,
        *,
        left_out: Collection[Term] = (),
        seed: int = 0,
    ) -> None:
        """`held_out` has one statement for each fact of a document. `left_out` names vetoed and adopted rules."""
        self._knowledge, self._corpus, self._left_out = knowledge, corpus, set(left_out)
        self._properties = list(knowledge.properties)
        known, rows = self._seed_facts(), labels.positive.occurrence
        subject, object_ = corpus.meanings(rows)
        labelled = Facts(subject, labels.positive.property, object_, np.ones(len(rows)))
        self._premises = self._seed_by_document(known, labelled, corpus.occurrences.document[rows])
        known = known.plus(labelled)
        self._counts = RuleCounts(known.where(Groups(known.keys()).is_first()), seed)

        self._rules, self._weights, self._bias = ints(()), np.zeros(0), 0.0
        self._effects: dict[Term, tuple[Statements, Ints]] = {}
        held_out = held_out[corpus.occurrences.asserted[held_out.occurrence] & corpus.is_labelled[held_out.occurrence]]
        is_example = labels.is_complete(held_out) & corpus.is_original[held_out.occurrence]
        self._taught = np.unique(held_out.property[is_example])
        if is_example.any():
            facts, examples = self._by_document(held_out), held_out[is_example]
            matches = self._matches(facts, facts.where(is_example))
            self._rules = self._candidates(np.unique(matches.rule))
            is_true = np.isin(facts.keys()[is_example], self._by_document(labels.positive).keys())
            training = Examples(
                self._bodies(matches, len(examples)), logit(examples.probability), is_true.astype(float)
            )
            texts = corpus.fingerprint[corpus.occurrences.document[examples.occurrence]]
            weights = learn_weights(training, self._traits(), texts)
            self._bias = fit_bias(training, weights)
            self._rules, self._weights = self._rules[weights != 0], weights[weights != 0]

    def __len__(self) -> int:
        """How many are applied."""
        return len(self._rules)

    def applied_to(self, statements: Statements) -> Statements:
        if not len(self):
            return statements
        is_asserted = self._corpus.occurrences.asserted[statements.occurrence]
        same_fact = document_facts(self._corpus, statements)
        is_best = same_fact.is_best(statements.probability) & is_asserted
        is_moved = is_asserted & np.isin(statements.property, self._taught)
        facts, best = self._by_document(statements[is_best]), statements[is_best & is_moved]
        bodies = self._bodies(self._matches(facts, facts.where(is_moved[is_best])), len(best))
        # Names are linked better in labelled documents, so more premises hold there, and the learned bias is too low
        # for other text. The scores know how many facts that has: the rules only say which.
        scored = Examples(bodies, logit(best.probability), best.probability)
        bias = fit_bias(scored.where(~self._corpus.is_labelled[best.occurrence]), self._weights, self._bias)
        shift = np.zeros(len(statements))
        shift[is_best & is_moved] = bodies @ self._weights + bias
        rows, matched = np.flatnonzero(is_best & is_moved), bodies.tocoo()
        for link, sign in ((KBC.raises, 1), (KBC.lowers, -1)):
            effect, strongest = sign * matched.data * self._weights[matched.col], np.full(len(statements), -1)
            is_named = Groups(matched.row).is_best(effect) & (effect >= _LEAST_EFFECT)
            strongest[rows[matched.row[is_named]]] = matched.col[is_named]
            strongest = np.where(is_moved, same_fact.max(strongest), -1).astype(np.int64)
            self._effects[link] = statements[strongest >= 0], strongest[strongest >= 0]
        moved = sigmoid(logit(statements.probability) + same_fact.sum(shift)).round(4)
        return statements.with_probability(np.where(is_moved, moved, statements.probability))

    def effects(self, statements: Statements, occurrences: Mapping[int, Term]) -> Iterator[Triple]:
        """The rules that raised and lowered each of these statements most, where its occurrence has a term."""
        names = [rule.name for rule in spelled(self._rules, self._properties)]
        for link, (moved, rules) in self._effects.items():
            is_wanted = moved.among(statements) & np.isin(moved.occurrence, list(occurrences))
            for row, rule in zip(moved.occurrence[is_wanted].tolist(), rules[is_wanted].tolist(), strict=True):
                yield names[rule], link, occurrences[row]

    def records(self) -> Iterator[Triple]:
        """The rules that are applied, and those that the known facts alone speak for."""
        counts = self._counts
        listed = np.setdiff1d(np.r_[counts.implications(), counts.near_functional()], self._rules)
        rules, weights = np.r_[self._rules, listed], np.r_[self._weights, np.zeros(len(listed))]
        support, cases = counts.counts(rules, np.where(weights, weights < 0, rule_parts(rules)[0] > Form.CHAIN))
        for rule, held, total, weight in zip(spelled(rules, self._properties), support, cases, weights, strict=True):
            if rule.name not in self._left_out:
                yield from rule.records(
                    self._knowledge, round(held / counts.share), round(total / counts.share), weight
                )

    def _seed_facts(self) -> Facts:
        """Things have the numbers of the corpus's meanings, and further ones."""
        referents, properties = self._corpus.referents, {term: n for n, term in enumerate(self._properties)}
        numbers = dict(
            zip((each.meanings[0].term for each in referents.items), referents.meaning.tolist(), strict=True)
        )
        facts = self._knowledge.facts
        subject, object_ = (ints(numbers.setdefault(fact[side], len(numbers)) for fact in facts) for side in (0, 2))
        return Facts(subject, ints(properties[fact[1]] for fact in facts), object_, np.ones(len(facts)))

    def _seed_by_document(self, seed: Facts, labelled: Facts, labelled_in: Ints) -> Facts:
        """The seed may have come from the labels, so a document does not see what it alone is labelled with."""
        referents = self._corpus.referents
        named = np.flatnonzero(Groups(referents.document, referents.meaning).is_first())
        seed = seed.where(np.isin(seed.object, referents.meaning))
        places, rows = matching(referents.meaning[named], seed.subject)
        document, seed = referents.document[named[places]], seed.where(rows)
        same = Groups(labelled.keys())
        is_alone = same.max(labelled_in) == -same.max(-labelled_in)
        is_own = np.isin(mix(document, seed.keys()), mix(labelled_in, labelled.keys())[is_alone])
        is_named = np.isin(_within(document, seed.object), _within(referents.document, referents.meaning))
        seed = seed._replace(subject=_within(document, seed.subject), object=_within(document, seed.object))
        return seed.where(is_named & ~is_own)

    def _by_document(self, statements: Statements) -> Facts:
        document = self._corpus.occurrences.document[statements.occurrence]
        subject, object_ = (_within(document, side) for side in self._corpus.meanings(statements.occurrence))
        return Facts(subject, statements.property, object_, statements.probability)

    def _matches(self, stated: Facts, heads: Facts) -> Matches:
        graph = FactGraph(stated.where(stated.probability > _LEAST_PREMISE).plus(self._premises))
        return graph.matches(heads, graph.paths())

    def _candidates(self, rules: Ints) -> Ints:
        rules = rules[self._counts.is_frequent(rules)]
        if self._left_out:
            rules = rules[ints(each.name not in self._left_out for each in spelled(rules, self._properties)) > 0]
        return rules

    def _bodies(self, matches: Matches, rows: int) -> sparse.csr_array:
        kept, columns = matching(matches.rule, self._rules)
        return sparse.csr_array((matches.probability[kept], (matches.row[kept], columns)), (rows, len(self._rules)))

    def _traits(self) -> Floats:
        """The confidence, by form; and that two properties share a pair, which most of them seldom do."""
        is_form = rule_parts(self._rules)[0][:, None] == np.arange(len(Form))
        return np.hstack([is_form[:, [Form.PAIR]], is_form * self._counts.confidence(self._rules)[:, None]])


def _within(document: Ints, thing: Ints) -> Ints:
    """A number for a thing in one document, so that no rule joins the statements of two."""
    return packed(document, thing, 32)
