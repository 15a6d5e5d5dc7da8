"""From the ontology's words to weighted statements."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress
from pathlib import Path

import numpy as np

from rdfkbc.evidence.reading import Reading
from rdfkbc.knowledge import Knowledge
from rdfkbc.progress import Progress
from rdfkbc.rdf.terms import Term
from rdfkbc.score.arrays import Groups, Ints, ints, logit, mix, sigmoid
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.entities import Entities
from rdfkbc.score.estimate import Estimate
from rdfkbc.score.features import Features
from rdfkbc.score.statements import Statements
from rdfkbc.score.zero_shot.bootstrap import bootstrap
from rdfkbc.score.zero_shot.cues import Cue, Cues, Vocabulary
from rdfkbc.score.zero_shot.descriptions import MOST_PROPERTIES, example_occurrence, names_of, readable, untaught
from rdfkbc.score.zero_shot.encoder import Encode, Encoder, EncoderUnavailable, spelling_vectors
from rdfkbc.score.zero_shot.judge import Judge
from rdfkbc.score.zero_shot.sorts import Sorts

_CAUTION = 1.3
"""The log-odds that a guess loses for each reason to be careful, up to three."""

_ECHO = 0.25
_MOST_NAMED = 5


def cold_start(
    knowledge: Knowledge,
    corpus: Corpus,
    entities: Entities,
    examples: Sequence[Reading],
    learned: Estimate,
    *,
    cache: Path | None,
    seed: int,
    progress: Progress,
) -> tuple[Statements, list[str]]:
    """Statements that add to the learned ones, and notes for the user. `examples` are the read `example_documents`.

    A property without facts or labels starts cold. One with too few still gets what its example phrases match.
    """
    cold, notes = _starting_cold(knowledge, corpus)
    unsettled = untaught(knowledge, compress(knowledge.properties, learned.is_settled))
    wanted = cold | {iri for iri in unsettled if knowledge.properties[iri].phrases}
    if not wanted:
        return Statements.of([]), notes
    encode: Encode = spelling_vectors
    if cold:
        try:
            encode = Encoder(cache, progress)
        except EncoderUnavailable as error:
            notes.append(f"{error} Without it, only wordings spelled like a label or an example phrase were found.")

    cues = Cues(Vocabulary(each for reading in (*corpus.readings, *examples) for each in reading.sentences))
    shown = _example_cues(examples, cues, notes)
    sorts = Sorts(knowledge, corpus, entities, cues.vocabulary, encode)
    # The more phrases users give, the less is guessed. And a property that a seed never uses is probably rare.
    is_rare = len(cold) < len(readable(knowledge))
    reasons = (len(shown[iri]) + is_rare if iri in cold else 3 for iri in knowledge.properties)
    caution = _CAUTION * np.minimum(ints(reasons), 3)
    judged = Judge(knowledge, corpus, sorts, cues, encode).statements(shown, caution)
    judged = judged[np.array([iri in wanted for iri in knowledge.properties])[judged.property]]
    judged = _without_echoes(corpus, judged, sorts.vague)
    found = bootstrap(corpus, sorts, Features(knowledge, corpus, entities), judged, caution, seed, progress)
    found = _tempered(_without_echoes(corpus, found, sorts.vague), sorts.vague)
    likely = learned.statements[learned.statements.probability > 0.5]
    is_new = ~np.isin(_pairs(corpus, found), _pairs(corpus, likely))
    return _without_inverses(knowledge, corpus, found[is_new]), notes


def _starting_cold(knowledge: Knowledge, corpus: Corpus) -> tuple[set[Term], list[str]]:
    """The properties, and notes on them."""
    iris = list(knowledge.properties)
    labelled = (fact.predicate for reading in corpus.readings for fact in reading.document.facts)
    open_ = untaught(knowledge, {*labelled, *(predicate for _, predicate, _ in knowledge.facts)})
    cold = open_.intersection(iris[number] for number in readable(knowledge))
    notes = []
    if cold:
        notes.append(
            f"No facts or labels teach {_listed([names_of(iri, knowledge)[0] for iri in sorted(cold)])}. Such "
            "properties are read by their labels, comments and example phrases. Their confidences are not calibrated."
        )
    if left_out := len(open_ - cold):
        notes.append(
            f"{left_out:,} properties have no facts and were not looked for: among more than {MOST_PROPERTIES}, labels "
            "alone give mostly wrong facts. Give those that you want a kbc:examplePhrase, or some facts."
        )
    return cold, notes


def _example_cues(examples: Sequence[Reading], cues: Cues, notes: list[str]) -> dict[Term, list[Cue]]:
    """By property. Phrases that have no cue are named in a note."""
    shown = defaultdict(list)
    unusable = []
    for example in examples:
        occurrence = example_occurrence(example)
        if occurrence and (cue := cues.of(example, occurrence)) and cue.text:
            shown[example.document.facts[0].predicate].append(cue)
        else:
            unusable.append(f'"{example.document.title}"')
    if unusable:
        notes.append(
            f"The example phrases {_listed(unusable)} taught nothing. "
            'Write short ones in which a verb or a noun joins X to Y, such as "X was born in Y".'
        )
    return shown


def _pairs(corpus: Corpus, statements: Statements) -> Ints:
    """A number for each statement's two mentions, in either order."""
    left, right = corpus.occurrences.left[statements.occurrence], corpus.occurrences.right[statements.occurrence]
    return mix(np.minimum(left, right), np.maximum(left, right))


def _without_echoes(corpus: Corpus, statements: Statements, vague: list[int]) -> Statements:
    """The labels of one field resemble each other's cues: "directed by" is near "screenwriter" too. Only the
    likeliest property of two mentions stays likely.
    """
    probability = statements.probability
    is_echo = np.isin(statements.property, vague) & (probability < Groups(_pairs(corpus, statements)).max(probability))
    return statements.with_probability(np.where(is_echo, np.minimum(probability, _ECHO), probability))


def _tempered(statements: Statements, vague: list[int]) -> Statements:
    """With half the log-odds, where they are positive: far fewer of these are right than their scores claim."""
    probability = statements.probability
    halved = np.minimum(probability, sigmoid((logit(probability) / 2).round(2)))
    return statements.with_probability(np.where(np.isin(statements.property, vague), halved, probability))


def _without_inverses(knowledge: Knowledge, corpus: Corpus, statements: Statements) -> Statements:
    """The words "her son Ben" state a child and a parent, but are one witness. The reasoner entails the other."""
    numbers = {iri: number for number, iri in enumerate(knowledge.properties)}
    pairs = ((each.inverses | {iri}) & numbers.keys() for iri, each in knowledge.properties.items())
    first = ints(numbers[min(pair)] for pair in pairs)[statements.property]
    table, rows = corpus.occurrences, statements.occurrence
    sides = table.left[rows], table.right[rows]
    same_claim = Groups(first, *np.where(first == statements.property, sides, sides[::-1]))
    return statements[same_claim.is_best(statements.probability)]


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
