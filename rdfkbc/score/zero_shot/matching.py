"""From the ontology's labels, comments and example phrases to scored statements."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from rdfkbc.evidence.reading import Reading
from rdfkbc.knowledge import Knowledge
from rdfkbc.pretrained.encoder import Encode, Encoder, spelling_vectors
from rdfkbc.pretrained.hub import ModelUnavailable
from rdfkbc.progress import Progress
from rdfkbc.rdf.terms import Term
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.entities import Entities
from rdfkbc.score.notes import listed
from rdfkbc.score.statements import Statements
from rdfkbc.score.zero_shot.cues import Cue, Cues, Vocabulary
from rdfkbc.score.zero_shot.descriptions import example_occurrence
from rdfkbc.score.zero_shot.entity_types import EntityTypes
from rdfkbc.score.zero_shot.similarity import CueSimilarity


def available_encoder(cache: Path | None, notes: list[str], progress: Progress) -> Encode:
    try:
        return Encoder(cache, progress)
    except ModelUnavailable as error:
        notes.append(f"{error} Without it, labels and example phrases match only wordings that are spelled like them.")
        return spelling_vectors


def match_descriptions(
    knowledge: Knowledge,
    corpus: Corpus,
    entities: Entities,
    examples: Sequence[Reading],
    encode: Encode,
    notes: list[str],
) -> tuple[Statements, EntityTypes]:
    """How well the wordings match, and how well the sides do. `examples` are the read `example_documents`."""
    cues = Cues(Vocabulary(corpus.tokens.counts() + Corpus(examples).tokens.counts()))
    types = EntityTypes(knowledge, corpus, entities, cues.vocabulary, encode)
    return CueSimilarity(knowledge, corpus, types, cues, encode).statements(_example_cues(examples, cues, notes)), types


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
            f"The example phrases {listed(unusable)} taught nothing. "
            'Write short ones in which a verb or a noun joins X to Y, such as "X was born in Y".'
        )
    return shown
