"""The names in tables of seed facts. They have no context, so only their spelling and their types can join them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain

from rdfkbc.knowledge import Knowledge
from rdfkbc.link.clustering import Block, spellings
from rdfkbc.link.minting import Minter
from rdfkbc.link.names import Name, fold, parse_name
from rdfkbc.link.records import Record
from rdfkbc.link.sorts import Sorts
from rdfkbc.rdf.terms import Term, value_of
from rdfkbc.rdf.vocabulary import NAME_PROPERTIES, OWL, RDF, RDFS
from rdfkbc.tables import Tables, one_of

_SEPARATOR = re.compile(r"[.,]?(?:[\s_]+|$)|(?<=\w)[-'\N{RIGHT SINGLE QUOTATION MARK}](?=\w)")
_SCHEMA = (RDFS.domain, RDFS.range, RDFS.subClassOf, RDFS.subPropertyOf, OWL.inverseOf, OWL.equivalentClass)


def resolve_table_names(
    tables: Tables, minter: Minter, new: Mapping[Term, str], language: str
) -> tuple[dict[Term, Term], dict[Term, list[str]]]:
    """For the `new` entities that resemble another, or a loaded one: the IRI of each, and the names of each IRI."""
    if not new or minter.scheme == 1:  # whose tables keep the IRIs that they have
        return {}, {}
    loaded = tables.stream(f"SELECT s, o FROM loaded WHERE p IN {one_of(NAME_PROPERTIES)} AND o[1] = '\"'")
    if not (similar := _similar(new, ((term, value_of(name)) for term, name in loaded))):
        return {}, {}
    knowledge = _knowledge_of(tables, {term for term, _ in similar}, language)
    sorts, blocks = Sorts(knowledge), defaultdict[str, list[Record]](list)
    for term, text in (each for each in similar if each[0] in new or each[0] in knowledge.names):
        sort = sorts.of(knowledge.types.get(term, frozenset()))
        # "Help!" and "The Help" are two films, and nothing says that "Phoenix" is short for "Phoenix Corporation".
        name = parse_name(text, sort == "person") if sort else Name(tuple(filter(None, _SEPARATOR.split(fold(text)))))
        iri, pin = minter.in_table(text), None if term in new else term
        record = Record(term, text, name, iri, (text,), sorts=frozenset({sort} - {""}), is_typed=bool(sort), pin=pin)
        blocks[parse_name(text).block].append(record)
    entities, names = dict[Term, Term](), dict[Term, list[str]]()
    for records in blocks.values():
        block = Block(records, lambda term: term in knowledge.names, has_family_names=False)
        entities |= {record.key: next(iter(meanings)) for record, meanings in block.meanings() if not record.pin}
        names |= {each.iri: spellings(each) for each in block.clusters if each.iri and not each.members[0].pin}
    return entities, names


def _similar(new: Mapping[Term, str], loaded: Iterable[tuple[Term, str]]) -> list[tuple[Term, str]]:
    """Names that end alike, where the first word of one is in the other, and one is new."""
    blocks: dict[str, list[tuple[Term, str, tuple[str, ...]]]] = defaultdict(list)
    for term, text in chain(new.items(), loaded):
        name = parse_name(text)
        if term in new or name.block in blocks:
            blocks[name.block].append((term, text, name.stem))
    found = set()
    for block in (each for each in blocks.values() if len(each) > 1):
        by_word = defaultdict(set)
        for term, text, stem in block:
            for word in stem[:-1] or [""]:
                by_word[word].add((term, text))
        for first in {stem[0] if len(stem) > 1 else "" for _, _, stem in block}:
            if len(by_word[first]) > 1 and any(term in new for term, _ in by_word[first]):
                found |= by_word[first]
    return sorted(found)


def _knowledge_of(tables: Tables, entities: Iterable[Term], language: str) -> Knowledge:
    """Just enough to tell their types."""
    tables.create_from_rows("resembling", "term VARCHAR", ((term,) for term in entities))
    classes = f"SELECT o FROM loaded WHERE p IN {one_of([*_SCHEMA, RDF.type])}"
    triples = tables.rows(
        f"""SELECT s, p, o FROM loaded WHERE p IN {one_of(_SCHEMA)} OR s IN (FROM resembling) OR o IN (FROM resembling)
            OR (p IN {one_of(NAME_PROPERTIES)} AND s IN ({classes}))"""
    )
    return Knowledge.build(triples, (), language)
