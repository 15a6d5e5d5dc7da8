"""The classes, properties and ids that the columns of `column_tables.py` mean, once all files are loaded."""

import re
from collections import defaultdict
from collections.abc import Sequence
from urllib.parse import unquote

from rdfkbc.errors import KbcError
from rdfkbc.logic.atoms import add_certain
from rdfkbc.rdf.prefixes import expansions
from rdfkbc.rdf.terms import Term, Triple, folded, iri, literal, short_name, value_of
from rdfkbc.rdf.vocabulary import NAME_PROPERTIES, OWL, RDF, RDFS
from rdfkbc.sources.column_tables import CLASS, COLUMN, ID, PROPERTY, encoded
from rdfkbc.tables import Tables, one_of, quote, within


def resolve_columns(tables: Tables, namespaces: Sequence[tuple[str, str]], base: str) -> None:
    """Replace the provisional IRIs in `loaded` by the ontology's terms, or else by new ones, which are declared."""
    used = f"""SELECT s FROM loaded WHERE {within("s", ID)} UNION SELECT p FROM loaded WHERE {within("p", PROPERTY)}
               UNION SELECT o FROM loaded WHERE {within("o", ID, CLASS)} ORDER BY 1"""
    if not (terms := [term for (term,) in tables.rows(used)]):
        return
    ontology = _Ontology(tables, namespaces, base)
    renamed = [(term, ontology.resolved(term)) for term in terms]
    tables.create_from_rows("renamed", "old VARCHAR, new VARCHAR", renamed)
    for place in "spo":
        tables.run(f"UPDATE loaded SET {place} = new FROM renamed WHERE {place} = old")
    add_certain(tables, "loaded", sorted(ontology.added | ontology.separations()))


class _Ontology:
    def __init__(self, tables: Tables, namespaces: Sequence[tuple[str, str]], base: str) -> None:
        self.added: set[Triple] = set()
        self._tables, self._namespaces, self._base = tables, namespaces, base
        self._new_classes: set[Term] = set()
        self._joined: set[tuple[Term, Term]] = set()
        self._values: dict[Term, dict[Term, set[Term]]] = defaultdict(lambda: defaultdict(set))
        schema = f"""p IN {one_of([RDFS.domain, RDFS.range])}
                     OR o IN {one_of([OWL.Class, RDFS.Class, OWL.ObjectProperty, RDF.Property])}"""
        named = f"p IN {one_of(NAME_PROPERTIES)} AND s IN (SELECT unnest([s, o]) FROM loaded WHERE {schema})"
        for term, predicate, value in tables.rows(f"SELECT s, p, o FROM loaded WHERE {schema} OR {named}"):
            self._values[term][predicate].add(value)
        self._classes, self._properties = set[Term](), set[Term]()
        for term, values in self._values.items():
            self._classes |= values[RDFS.domain] | values[RDFS.range]
            if values[RDF.type] & {OWL.Class, RDFS.Class}:
                self._classes.add(term)
            elif values[RDF.type] or values[RDFS.domain] or values[RDFS.range]:
                self._properties.add(term)

    def resolved(self, term: Term) -> Term:
        path = value_of(term).removeprefix(COLUMN)
        parts = [unquote(part) for part in path.split("/")[1:]]
        if term in CLASS:
            return self._class(*parts)
        if term in PROPERTY:
            return self._property(*parts)
        return next(iter(expansions(parts[0], self._namespaces)), iri(self._base + path))

    def separations(self) -> set[Triple]:
        """Two new classes that a table pairs exclude each other, unless something is listed as both."""
        members = f"SELECT s FROM loaded WHERE p = {quote(RDF.type)} AND o ="
        return {
            (first, OWL.disjointWith, second)
            for first, second in self._joined
            if {first, second} <= self._new_classes
            and not self._tables.rows(f"{members} {quote(first)} INTERSECT {members} {quote(second)} LIMIT 1")
        }

    def _named(self, name: str, among: set[Term]) -> list[Term]:
        def names(term: Term) -> set[str]:
            labels = (value_of(label) for each in NAME_PROPERTIES for label in self._values[term][each])
            return {folded(each).replace(" ", "") for each in (short_name(term), *labels)}

        prefixed = expansions(name, self._namespaces)[:1]
        return prefixed or sorted(term for term in among if folded(name).replace(" ", "") in names(term))

    def _class(self, name: str) -> Term:
        if found := self._named(name, self._classes):
            return _only(found, f"The class {name!r} of a loaded table", "Give its column a name that fits only one")
        new = iri(f"{self._base}class/{encoded(name.title().replace(' ', ''))}")
        self._new_classes.add(new)
        self.added |= {(new, RDF.type, OWL.Class), (new, RDFS.label, literal(name))}
        return new

    def _property(self, left: str, name: str, right: str) -> Term:
        domain, range_ = self._class(left), self._class(right)
        self._joined.add((domain, range_))

        def joining(first: Term, second: Term) -> list[Term]:
            ends = ((term, self._values[term]) for term in sorted(self._properties))
            return [term for term, each in ends if first in each[RDFS.domain] and second in each[RDFS.range]]

        what = f"A loaded table's pairs of {left} and {right}"
        forwards, backwards = joining(domain, range_), joining(range_, domain)
        if name:
            named = self._named(name, self._properties)
            backwards = [term for term in backwards if term in named]
            forwards = [term for term in forwards if term in named] or ([] if backwards else named)
        if backwards and not forwards:
            raise KbcError(f"{what} go against {backwards[0]}. Swap the two columns, and load the table again.")
        if forwards:
            return _only(forwards, what, "Add a column `predicate` with the IRI that you mean")
        words = [left, name, right] if name else [left, right]
        new = iri(f"{self._base}property/{encoded(re.sub(r'[ /]', '_', ' '.join(words)))}")
        self.added |= {
            (new, RDF.type, OWL.ObjectProperty),
            (new, RDFS.label, literal(name or right)),
            (new, RDFS.domain, domain),
            (new, RDFS.range, range_),
        }
        return new


def _only(terms: list[Term], what: str, remedy: str) -> Term:
    if len(terms) > 1:
        raise KbcError(f"{what} may mean {' or '.join(terms[:5])}. {remedy}, and load the table again.")
    return terms[0]
