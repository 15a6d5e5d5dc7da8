"""KnowledgeNet: 15 properties of people and organisations."""

import html
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from tasks.formats import PREFIXES, WIKIDATA, Record, date_literal, name_triples, text_only, write_task

KN = "https://example.org/knowledgenet/"
# column value: local name, label, domain, range, OWL characteristics, comment
KN_PROPERTIES = {
    "CEO": ("ceo", "chief executive officer", "Organization", "Person", "", "Who is or was its CEO."),
    "CHILD_OF": ("childOf", "child of", "Person", "Person", "Asymmetric Irreflexive", "A parent of the person."),
    "DATE_FOUNDED": ("dateFounded", "date founded", "Organization", "date", "Functional", "When it was founded."),
    "DATE_OF_BIRTH": ("birthDate", "date of birth", "Person", "date", "Functional", "When the person was born."),
    "DATE_OF_DEATH": ("deathDate", "date of death", "Person", "date", "Functional", "When the person died."),
    "EDUCATED_AT": ("educatedAt", "educated at", "Person", "Organization", "", "Where the person studied."),
    "EMPLOYEE_OR_MEMBER_OF": (
        "memberOf", "employee or member of", "Person", "Organization", "", "Where the person works or is a member.",
    ),
    "FOUNDED_BY": ("foundedBy", "founded by", "Organization", "Person", "", "Who founded it."),
    "HEADQUARTERS": ("headquarters", "headquarters", "Organization", "Place", "", "Where it is based."),
    "NATIONALITY": ("nationality", "nationality", "Person", "Place", "", "The country the person is a citizen of."),
    "PLACE_OF_BIRTH": ("birthPlace", "place of birth", "Person", "Place", "", "Where the person was born."),
    "PLACE_OF_RESIDENCE": ("residence", "place of residence", "Person", "Place", "",
        "Where the person lives or lived."),
    "POLITICAL_AFFILIATION": (
        "party", "political affiliation", "Person", "Organization", "", "The party the person belongs to.",
    ),
    "SPOUSE": ("spouse", "spouse", "Person", "Person", "Symmetric Irreflexive",
        "Whom the person is or was married to."),
    "SUBSIDIARY_OF": (
        "subsidiaryOf", "subsidiary of", "Organization", "Organization", "Asymmetric Irreflexive",
        "Its parent company.",
    ),
}  # fmt: skip
PRONOUNS = frozenset({
    "i", "me", "my", "mine", "myself", "we", "us", "our", "ours", "you", "your", "he", "him", "his", "himself", "she",
    "her", "hers", "herself", "it", "its", "itself", "they", "them", "their", "theirs", "who", "whom", "whose", "which",
    "that",
})  # fmt: skip


def is_pronoun(mention: str) -> bool:
    return mention.lower() in PRONOUNS and mention not in ("US", "IT", "WHO")


def knowledgenet_ontology() -> str:
    lines = [PREFIXES + f"@prefix : <{KN}> .\n"]
    lines += [f':{name} a owl:Class ; rdfs:label "{name.lower()}" .' for name in ("Person", "Organization", "Place")]
    lines.append("[] a owl:AllDisjointClasses ; owl:members (:Person :Organization :Place) .")
    for name, label, domain, range_, traits, comment in KN_PROPERTIES.values():
        kinds = ["Datatype" if range_ == "date" else "Object", *traits.split()]
        lines.append(
            f"\n:{name} a {', '.join(f'owl:{kind}Property' for kind in kinds)} ;\n"
            f'  rdfs:label "{label}" ; rdfs:comment "{comment}" ;\n'
            f"  rdfs:domain :{domain} ; rdfs:range {'xsd:date' if range_ == 'date' else ':' + range_} ."
        )
    return "\n".join(lines) + "\n"


def knowledgenet_rows(archive: Path) -> Iterator[list[str]]:
    with zipfile.ZipFile(archive) as zipped:
        table = zipped.read("human_readable-v10-notest.html").decode()
    for row in re.findall(r"<tr><td.*?</tr>", table, re.S):
        yield re.findall(r"<td[^>]*>(.*?)</td>", row, re.S)


def knowledgenet(published: Path, out: Path, split: str) -> None:
    """Score fold 3 (dev) or 4 (test); the folds before it are the training documents."""
    scored_fold = 3 if split == "dev" else 4
    documents: dict[str, Record] = {}
    folds: dict[str, int] = {}
    names: dict[str, set[str]] = defaultdict(set)
    types, facts = set(), set()

    for fold, number, *offsets, column, markup in knowledgenet_rows(published / "human_readable-v10-notest.zip"):
        name, _, domain, range_, _, _ = KN_PROPERTIES[column]
        start, end = int(offsets[0]), int(offsets[1])
        passage = html.unescape(re.sub(r"</?(?:p|span|a)\b[^>]*>", "", markup))[1:]
        if int(fold) > scored_fold or len(passage) != end - start:
            continue
        key = f"kn-{number}"
        folds[key] = int(fold)
        document = documents.setdefault(key, {"id": key, "text": "", "facts": [], "complete": []})
        text = document["text"].ljust(end, "\n")
        document["text"] = text[:start] + passage + text[end:]
        region = {"span": [start, end], "for": [KN + name]}
        if region not in document["complete"]:
            document["complete"].append(region)
        if offsets[2] == "-":
            continue
        spans = {"subject": list(map(int, offsets[2:4])), "object": list(map(int, offsets[4:6]))}
        document["facts"].append({"predicate": KN + name, **spans})
        if int(fold) == scored_fold:
            continue

        terms = []
        for (role, (first, last)), kind in zip(spans.items(), (domain, range_), strict=True):
            mention = document["text"][first:last]
            link = re.search(rf'<span id="{role}"><a href="({WIKIDATA}Q\d+)"', markup)
            if kind == "date":
                terms.append(date_literal(mention))
            elif is_pronoun(mention):
                terms.append(link and f"<{link[1]}>")
            else:
                entity = link[1] if link else f"{KN}entity/{number}/{quote(mention, safe='')}"
                names[entity].add(mention)
                types.add(f"<{entity}> a <{KN}{kind}> .")
                terms.append(f"<{entity}>")
        if all(terms):
            facts.add(f"{terms[0]} <{KN}{name}> {terms[1]} .")

    for document in documents.values():
        close_gaps(document)
    scored = [document for key, document in sorted(documents.items()) if folds[key] == scored_fold]
    train = [document for key, document in sorted(documents.items()) if folds[key] < scored_fold]
    write_task(
        out, knowledgenet_ontology(), name_triples(names) | types, facts,
        train=train, documents=text_only(scored), gold=scored,
    )  # fmt: skip


def close_gaps(document: Record) -> None:
    """Only annotated passages are published: shrink what lay between them to a paragraph break."""
    text = document["text"]
    gaps = [(gap.start() + (2 if gap.start() else 0), gap.end()) for gap in re.finditer(r"^\n+|\n{3,}", text)]

    def moved(span: list[int]) -> list[int]:
        return [offset - sum(min(end, offset) - start for start, end in gaps if start < offset) for offset in span]

    for fact in document["facts"]:
        fact["subject"], fact["object"] = moved(fact["subject"]), moved(fact["object"])
    for region in document["complete"]:
        region["span"] = moved(region["span"])
    for start, end in reversed(gaps):
        text = text[:start] + text[end:]
    document["text"] = text
