"""What pronouns, and descriptions such as "the company", point back at."""

import re
from collections.abc import Iterator, Sequence

from rdfkbc.evidence.reading import Sentence, Source
from rdfkbc.extract.language.countries import COUNTRIES
from rdfkbc.extract.language.english import FEMININE, MASCULINE, NEUTER, ORGANISATION_KINDS
from rdfkbc.extract.language.tree import SUBJECTS
from rdfkbc.extract.meanings.chains import Chain, Chains
from rdfkbc.extract.mentions.spots import Spot
from rdfkbc.link.names import name_key
from rdfkbc.link.sorts import NOUN_SORTS

_MEMORY = 6
"""How many sentences back a pronoun or a description reaches."""

_AGE = re.compile(r"the \d+ - year - old")
_FADING = 0.6
_SALIENCE = {"nsubj": 3, "nsubjpass": 3, "poss": 1.5, "compound": 0.5, "appos": 0.7}
_TOPIC_SALIENCE = 2.0
"""Less than the subject of the same sentence, and more than that of the one before."""


def resolve(sentences: Sequence[Sentence], spots: Sequence[list[Spot]], chains: Chains) -> None:
    """Adds each spot to its chain, and each anaphor to that of the most salient name that fits it."""
    recent: list[tuple[Spot, Chain]] = []
    for number, (sentence, found) in enumerate(zip(sentences, spots, strict=True)):
        recent = [(spot, chain) for spot, chain in recent[-100:] if spot.sentence >= number - _MEMORY]
        resolved = set()
        for spot in sorted(
            [*_anaphors(sentence, number, found), *found], key=lambda spot: (spot.span[0], -spot.span[1])
        ):
            if spot.source == Source.ANAPHOR:
                if not (chain := _antecedent(sentences, spot, recent, chains.topic)):
                    continue
                gender = _gender_of(spot.name.lower())
                if not chain.gender and not _has_rival(sentence, spot, chain, recent):
                    chain.gender = gender
                spot.label = "PERSON" if gender or chain.gender else chain.label
                chain.spots.append(spot)
                resolved.add(spot.head)
            elif spot.head in resolved and spot.source == Source.PHRASE:
                continue
            else:
                chain = chains.add(spot)
            is_aside = sentence.words[spot.first - 1] == "(" and sentence.words[spot.stop : spot.stop + 1] == (")",)
            if spot.value is None and not spot.is_common and spot.label != "NORP" and not is_aside:
                recent.append((spot, chain))


def _has_rival(sentence: Sentence, pronoun: Spot, chain: Chain, recent: list[tuple[Spot, Chain]]) -> bool:
    """Whether the choice is too unsure to tell a gender by: "Kim paid homage to Alex at her funeral"."""
    others = (other for spot, other in recent if spot.sentence == pronoun.sentence and other is not chain)
    is_subject = sentence.deps[pronoun.head] in SUBJECTS
    return (
        chain.sort == "person" and not is_subject and any(each.sort == "person" and not each.gender for each in others)
    )


def _antecedent(
    sentences: Sequence[Sentence], anaphor: Spot, recent: list[tuple[Spot, Chain]], topic: Chain | None
) -> Chain | None:
    sentence, word = sentences[anaphor.sentence], anaphor.name.lower()
    noun, is_object = sentence.lemmas[anaphor.head], sentence.deps[anaphor.head] == "dobj"
    saliences: dict[Chain, float] = {}
    if topic:
        saliences[topic] = (
            _TOPIC_SALIENCE * _fit(word, noun, topic, is_subject=anaphor.sentence <= 3) * (0.7 if word in NEUTER else 1)
        )
    excluded = []
    for spot, chain in recent:
        dep, distance = sentences[spot.sentence].deps[spot.head], anaphor.sentence - spot.sentence
        is_subject = dep in SUBJECTS
        if spot.span[1] > anaphor.span[0] or (
            word in NEUTER and distance > (is_subject - (not is_subject and dep != "dobj"))
        ):
            continue
        if is_object and is_subject and not distance and sentence.heads[spot.head] == sentence.heads[anaphor.head]:
            excluded += [] if word.endswith("self") else [chain]  # "Ann hired her" is about two people
        salience = _fit(word, noun, chain, is_subject) * _SALIENCE.get(dep, 1) * _FADING**distance
        saliences[chain] = max(salience, saliences.get(chain, 0))
    return max(
        (chain for chain, value in saliences.items() if value and chain not in excluded),
        key=saliences.__getitem__,
        default=None,
    )


def _fit(word: str, noun: str, chain: Chain, is_subject: bool) -> float:
    if gender := _gender_of(word):
        if chain.gender:
            return 1.1 * (chain.gender == gender)
        # Recognisers take many an unusual name for a company's.
        could_be_person = is_subject and not (chain.known_sort or chain.is_thing) and chain.nouns.isdisjoint(NOUN_SORTS)
        return 1 if chain.sort == "person" else 0.45 * could_be_person
    if word in NEUTER:
        return chain.sort != "person"
    if noun in chain.nouns:
        return 1.5
    if _AGE.fullmatch(word):
        return chain.sort == "person"
    if chain.sort != NOUN_SORTS.get(noun):
        return 0
    if chain.sort == "place":
        is_country = name_key(chain.spots[0].name) in COUNTRIES
        return is_country if noun == "country" else noun in ("city", "town") and chain.label == "GPE" and not is_country
    # "The club" may be any organisation that the text has not called something else.
    kinds = NOUN_SORTS.keys() if noun in ORGANISATION_KINDS else ORGANISATION_KINDS
    return (
        chain.sort == "organisation"
        and chain.nouns.isdisjoint(kinds)
        and (is_subject or noun not in ORGANISATION_KINDS)
    )


def _gender_of(pronoun: str) -> frozenset[str] | None:
    return MASCULINE if pronoun in MASCULINE else FEMININE if pronoun in FEMININE else None


def _anaphors(sentence: Sentence, number: int, spots: list[Spot]) -> Iterator[Spot]:
    """Third-person pronouns, "the 27-year-old", and "the" or "this" with one bare noun."""
    words, deps = sentence.words, sentence.deps
    named = {index for spot in spots if spot.source != Source.PHRASE for index in range(spot.first, spot.stop)}
    links = set(zip(sentence.heads, deps, strict=True))
    for index, word in enumerate(words):
        first, word = index, word.lower()
        if word in NEUTER:
            governor = sentence.heads[index]
            is_empty = word == "it" and ((governor, "ccomp") in links or (governor, "acomp") in links)  # "it is clear"
            is_anaphor = not (is_empty and deps[index] in SUBJECTS)
        elif word == "old" and _AGE.fullmatch(" ".join(words[max(0, index - 5) : index + 1]).lower()):
            first = index - 5
            is_anaphor = {"NOUN", "PROPN", "ADJ"}.isdisjoint(sentence.pos[index + 1 : index + 2])
        elif (
            index
            and words[index - 1].lower() in ("the", "this")
            and (sentence.pos[index] == "NOUN" or word in NOUN_SORTS)
        ):
            first = index - 1
            is_bare = words[index + 1 : index + 2] != ("of",) and (index, "appos") not in links
            is_anaphor = is_bare and sentence.lemmas[index] == word and deps[index] not in ("compound", "attr", "appos")
        else:
            is_anaphor = word in MASCULINE or word in FEMININE
        if is_anaphor and index not in named:
            span = sentence.starts[first], sentence.ends[index]
            yield Spot(span, number, first, index + 1, index, " ".join(words[first : index + 1]), Source.ANAPHOR)
