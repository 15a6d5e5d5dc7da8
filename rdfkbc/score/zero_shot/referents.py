"""The coarse entity type of each referent, as far as the text and the entity recogniser tell."""

from collections.abc import Iterator

import numpy as np

from rdfkbc.evidence.reading import Source
from rdfkbc.extract.language.countries import COUNTRIES
from rdfkbc.extract.language.english import FEMININE, MASCULINE, ROLES, WORK_NOUNS
from rdfkbc.knowledge.properties import kind_of
from rdfkbc.link.names import LEGAL_FORMS, name_key
from rdfkbc.link.sorts import LABEL_SORTS, SORT_NOUNS
from rdfkbc.pretrained.encoder import Encode
from rdfkbc.rdf.terms import is_literal
from rdfkbc.score.arrays import code
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.zero_shot.cues import Vocabulary

_NAMES = (
    Source.NAME | Source.VARIANT | Source.ENTITY | Source.TITLE | Source.ABBREVIATION | Source.EXPRESSION | Source.MODEL
)
_DEFINING_NOUNS = dict.fromkeys(WORK_NOUNS, "thing") | {
    noun: sort for sort, nouns in SORT_NOUNS.items() for noun in nouns
}
_ORGANISATION_ENDINGS = SORT_NOUNS["organisation"] | LEGAL_FORMS


def defining_nouns(corpus: Corpus, vocabulary: Vocabulary) -> list[str]:
    """By referent, the noun with which its document first says what it is: "Tarn is a village", "the firm Acme"."""
    table = corpus.occurrences
    starts = (pattern.split()[1:3] for pattern in table.patterns)
    by_pattern = [steps[1] if steps[0] == "=is" and vocabulary.pos.get(steps[1]) == "NOUN" else "" for steps in starts]
    nouns = [""] * len(corpus.referents.items)
    for referent, pattern in zip(table.subject[table.asserted].tolist(), table.pattern[table.asserted], strict=True):
        nouns[referent] = nouns[referent] or by_pattern[pattern]
    return nouns


def coarse_types(corpus: Corpus, defined: list[str], vocabulary: Vocabulary, encode: Encode) -> Iterator[str]:
    """For each referent: "person", "organisation", "place", another "thing", a noun "phrase", or a literal's kind.

    Where nothing tells, it is "listed" in the knowledge base, a capitalised "noun", or just a "name". What the text
    says counts for more than the recogniser's label: whoever is called "she" is a person, and "a party" is none.
    """
    referents, mentions = corpus.referents.items, corpus.mentions
    sources = np.zeros(len(referents), np.int64)
    np.bitwise_or.at(sources, mentions.referent, mentions.source)
    is_personal = np.isin(corpus.tokens.word[mentions.head], [code(word) for word in MASCULINE | FEMININE])
    people = set(mentions.referent[is_personal].tolist())
    nouns = [vocabulary.noun_in(each.name) for each in referents]
    in_names = {noun for noun, each in zip(nouns, referents, strict=True) if not each.name.islower()}
    by_noun = _types_of_nouns(sorted(in_names - {""}), encode)
    for index, (referent, source) in enumerate(zip(referents, map(Source, sources.tolist()), strict=True)):
        is_office = nouns[index] in ROLES and Source.NAME not in source and referent.label != "PERSON"
        if is_literal(referent.meanings[0].term):
            yield kind_of(referent.meanings[0].term)
        elif index in people and (referent.label == "PERSON" or not nouns[index]):
            yield "person"
        elif not source & _NAMES or is_office:
            yield "phrase"
        elif " " in referent.name and name_key(referent.name).rpartition(" ")[2] in _ORGANISATION_ENDINGS:
            yield "organisation"
        elif defined[index] in _DEFINING_NOUNS:
            yield _DEFINING_NOUNS[defined[index]]
        elif referent.label == "NORP" and name_key(referent.name) not in COUNTRIES:
            yield "thing"
        elif referent.label in LABEL_SORTS:
            yield LABEL_SORTS[referent.label]
        elif referent.label in ("", "FAC") and " " in referent.name and nouns[index] in by_noun:
            yield by_noun[nouns[index]]
        else:
            yield (
                "thing" if referent.label else "listed" if Source.NAME in source else "noun" if nouns[index] else "name"
            )


def _types_of_nouns(nouns: list[str], encode: Encode) -> dict[str, str]:
    """Of those that clearly resemble the nouns for one sort: a "Road" is a place, a "Laboratory" an organisation."""
    if not nouns:
        return {}
    sorts, vectors = ("organisation", "place"), encode(nouns)
    first, second = ((vectors @ encode(sorted(SORT_NOUNS[sort])).T).max(axis=1).round(4) for sort in sorts)
    is_clear = (np.maximum(first, second) > 0.45) & (abs(first - second) > 0.04)
    return {noun: sorts[int(second[index] > first[index])] for index, noun in enumerate(nouns) if is_clear[index]}
