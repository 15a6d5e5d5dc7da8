#!/usr/bin/env python3
"""Turn five public data sets into text-to-facts tasks in rdfkbc's input formats.

usage: prepare.py PUBLISHED OUT [--split dev|test]

README.md lists the files expected under PUBLISHED and what each task folder holds.
"""

import argparse
import csv
import gzip
import hashlib
import html
import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any
from urllib.parse import quote

Record = dict[str, Any]

PREFIXES = """\
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""
WIKIDATA = "http://www.wikidata.org/entity/"
DATE_FORMATS = {
    "%d %B %Y": ("%Y-%m-%d", "date"),
    "%B %d, %Y": ("%Y-%m-%d", "date"),
    "%B %Y": ("%Y-%m", "gYearMonth"),
    "%Y": ("%Y", "gYear"),
}


def literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


@cache
def date_literal(text: str) -> str | None:
    for spelling, (lexical, datatype) in DATE_FORMATS.items():
        try:
            return f'"{datetime.strptime(text, spelling).strftime(lexical)}"^^xsd:{datatype}'
        except ValueError:
            continue
    return None


def literal_label(turtle: str) -> Record:
    """A typed literal, as the argument of a labelled fact."""
    lexical, datatype = turtle.rsplit("^^xsd:", 1)
    return {"value": json.loads(lexical), "datatype": "http://www.w3.org/2001/XMLSchema#" + datatype}


def name_triples(names: dict[str, set[str]]) -> set[str]:
    """The longest name of an entity is its label; the others are aliases."""
    triples = set()
    for entity, spellings in names.items():
        label, *aliases = sorted(spellings, key=lambda name: (-len(name), name))
        triples.add(f"<{entity}> rdfs:label {literal(label)} .")
        triples.update(f"<{entity}> skos:altLabel {literal(alias)} ." for alias in aliases)
    return triples


def write_task(folder: Path, ontology: str, names: set[str], facts: set[str], **jsonl: Iterable[Record]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "ontology.ttl").write_text(ontology, encoding="utf-8")
    for stem, triples in (("names", names), ("facts", facts)):
        (folder / f"{stem}.ttl").write_text(PREFIXES + "\n".join(sorted(triples)) + "\n", encoding="utf-8")
    for stem, records in jsonl.items():
        lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
        (folder / f"{stem}.jsonl").write_text("".join(lines), encoding="utf-8")


def text_only(documents: Iterable[Record]) -> list[Record]:
    return [{"id": document["id"], "text": document["text"]} for document in documents]


# KnowledgeNet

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
PRONOUNS = frozenset(
    [
        "i",
        "me",
        "my",
        "mine",
        "myself",
        "we",
        "us",
        "our",
        "ours",
        "you",
        "your",
        "he",
        "him",
        "his",
        "himself",
        "she",
        "her",
        "hers",
        "herself",
        "it",
        "its",
        "itself",
        "they",
        "them",
        "their",
        "theirs",
        "who",
        "whom",
        "whose",
        "which",
        "that",
    ]
)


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


# BioCreative V CDR

CDR = "https://example.org/cdr/"
MESH = "http://id.nlm.nih.gov/mesh/"
CDR_ONTOLOGY = f"""{PREFIXES}@prefix : <{CDR}> .

:Chemical a owl:Class ; rdfs:label "chemical" ; owl:disjointWith :Disease .
:Disease a owl:Class ; rdfs:label "disease" .
:induces a owl:ObjectProperty ; rdfs:label "induces" ;
  rdfs:comment "The chemical causes the disease, for instance as a side effect." ;
  rdfs:domain :Chemical ; rdfs:range :Disease .
"""


def read_pubtator(path: Path) -> Iterator[Record]:
    for block in gzip.decompress(path.read_bytes()).decode().replace("\r", "").strip().split("\n\n"):
        title, abstract, *rows = block.split("\n")
        pmid, _, heading = title.split("|", 2)
        text = heading + "\n" + abstract.split("|", 2)[2]
        mentions, facts = [], []
        for cells in (row.split("\t") for row in rows):
            if cells[1] == "CID":
                facts.append({"subject": MESH + cells[2], "predicate": CDR + "induces", "object": MESH + cells[3]})
            else:
                entity = {"entity": MESH + cells[5]} if re.fullmatch(r"[CD]\d+", cells[5]) else {}
                mentions.append({"span": [int(cells[1]), int(cells[2])], "class": CDR + cells[4], **entity})
        complete = [{"span": [0, len(text)], "for": [CDR + name for name in ("induces", "Chemical", "Disease")]}]
        yield {"id": pmid, "text": text, "mentions": mentions, "facts": facts, "complete": complete}


def cdr(published: Path, out: Path, split: str) -> None:
    """The seed keeps a CTD pair only if an article outside the scored and test sets supports it."""
    training, development, test = (
        list(read_pubtator(published / f"CDR_{part}Set.PubTator.txt.gz"))
        for part in ("Training", "Development", "Test")
    )
    train, scored = (training, development) if split == "dev" else (training + development, test)
    hidden = {document["id"] for document in scored + test}

    names: dict[str, set[str]] = defaultdict(set)
    types, facts = set(), set()
    with (published / "mesh-names.tsv").open(encoding="utf-8") as table:
        for kind, code, name in csv.reader(table, delimiter="\t", quoting=csv.QUOTE_NONE):
            names[MESH + code].add(name)
            types.add(f"<{MESH}{code}> a <{CDR}{kind}> .")
    with (published / "ctd-pairs.tsv").open(encoding="utf-8") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            if set(re.findall(r"\d+", row["PubMedIDs"])) - hidden:
                facts.add(f"<{MESH}{row['ChemicalID']}> <{CDR}induces> <{MESH}{row['DiseaseID']}> .")
    write_task(
        out, CDR_ONTOLOGY, name_triples(names) | types, facts, train=train, documents=text_only(scored), gold=scored
    )


# Text2KGBench, Wikidata-TekGen


def read_jsonl(path: Path) -> list[Record]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def llm_claims(published: Path, ontology: Path, scored: list[Record]) -> list[Record]:
    """The triples that Vicuna-13B answered for the scored sentences, as it spelled them."""
    (responses,) = (published / "vicuna").glob(f"*{ontology.stem.removeprefix('ont_')}_*responses.jsonl")
    wanted = {document["id"] for document in scored}
    return [
        dict(zip(("subject", "predicate", "object"), triple, strict=False), document=row["id"], extractor="vicuna-13b")
        for row in read_jsonl(responses)
        if row["id"] in wanted
        for triple in row["triples"]
    ]


def tekgen(published: Path, out: Path, split: str) -> None:
    """One task per ontology. A hash of the sentence splits the published test set into dev and test."""
    for path in sorted((published / "ontologies" / "owl").glob("*.ttl")):
        ontology = path.read_text(encoding="utf-8")
        properties = re.findall(r'<(\S+#(P\d+))> a owl:ObjectProperty ;\s+rdfs:label ("[^.;]*?") ?[;.]', ontology)
        by_code = {code: iri for iri, code, _ in properties}
        by_label = {label: iri for iri, _, labels in properties for label in re.findall(r'"([^"]+)"', labels)}

        names: dict[str, set[str]] = defaultdict(set)
        facts = set()
        train: dict[str, Record] = {}
        for part in ("train", "validation"):
            for row in read_jsonl(published / part / f"{path.stem}_{part}.jsonl"):
                document = train.setdefault(row["sent"], {"id": row["id"], "text": row["sent"], "facts": []})
                subject, predicate = WIKIDATA + row["sub"], by_code[row["rel"]]
                names[subject].add(row["sub_label"])
                if row["obj"]:
                    names[WIKIDATA + row["obj"]].add(row["obj_label"])
                    facts.add(f"<{subject}> <{predicate}> <{WIKIDATA}{row['obj']}> .")
                    document["facts"].append(
                        {"subject": subject, "predicate": predicate, "object": WIKIDATA + row["obj"]}
                    )
                elif date := date_literal(row["obj_label"].removeprefix("01 January ")):
                    facts.add(f"<{subject}> <{predicate}> {date} .")
                    document["facts"].append(
                        {"subject": subject, "predicate": predicate, "object": literal_label(date)}
                    )

        scored = [
            {
                "id": row["id"],
                "text": row["sent"],
                "triples": [[triple["sub"], by_label[triple["rel"]], triple["obj"]] for triple in row["triples"]],
            }
            for row in read_jsonl(published / "ground_truth" / f"{path.stem}_ground_truth.jsonl")
            if row["triples"]
            and row["sent"] not in train
            and hashlib.sha256(row["sent"].encode()).digest()[0] % 2 == (split == "test")
        ]
        write_task(
            out / path.stem.split("_")[-1], ontology, name_triples(names), facts,
            train=train.values(), documents=text_only(scored), gold=scored, claims=llm_claims(published, path, scored),
        )  # fmt: skip


# Text2KGBench, DBpedia-WebNLG

DBPEDIA = "http://dbpedia.org/resource/"


def webnlg(published: Path, out: Path, split: str) -> None:
    """One task per ontology. The two splits take alternate ontologies, so they share no domain."""
    for path in sorted((published / "ontologies" / "owl").glob("*.ttl"))[split == "dev" :: 2]:
        ontology = path.read_text(encoding="utf-8")
        properties = re.findall(r'<(\S+)> a owl:\w+Property[^;]*;\s+rdfs:label "([^"]+)"', ontology)
        by_label = {label: iri for iri, label in properties}
        names: dict[str, set[str]] = defaultdict(set)
        facts, train = set(), []
        for row in read_jsonl(published / "train" / f"{path.stem}_train.jsonl"):
            train.append({"id": row["id"], "text": row["sent"], "facts": []})
            for triple in (triple for triple in row["triples"] if triple["rel"] in by_label):
                subject, predicate = DBPEDIA + quote(triple["sub"], safe=""), by_label[triple["rel"]]
                names[subject].add(triple["sub"].replace("_", " "))
                if term := webnlg_literal(triple["obj"]):
                    value: str | Record = literal_label(term)
                else:
                    value = DBPEDIA + quote(triple["obj"], safe="")
                    names[value].add(triple["obj"].replace("_", " "))
                    term = f"<{value}>"
                train[-1]["facts"].append({"subject": subject, "predicate": predicate, "object": value})
                facts.add(f"<{subject}> <{predicate}> {term} .")
        scored = [
            {
                "id": row["id"],
                "text": row["sent"],
                "triples": [[t["sub"], by_label.get(t["rel"], t["rel"]), t["obj"].strip('"')] for t in row["triples"]],
            }
            for row in read_jsonl(published / "ground_truth" / f"{path.stem}_ground_truth.jsonl")
        ]
        write_task(
            out / path.stem.split("_")[-1], ontology, name_triples(names), facts,
            train=train, documents=text_only(scored), gold=scored, claims=llm_claims(published, path, scored),
        )  # fmt: skip


def webnlg_literal(text: str) -> str | None:
    value = text.strip('"')
    if re.fullmatch(r"\d{4}-\d\d-\d\d", value):
        return f'"{value}"^^xsd:date'
    if re.fullmatch(r"-?\d+(\.\d+)?", value):
        return f'"{value}"^^xsd:{"decimal" if "." in value else "integer"}'
    return literal(value) + "^^xsd:string" if text.startswith('"') else None


# Re-DocRED

REDOCRED = "https://example.org/redocred/"
REDOCRED_CLASSES = {"PER": "Person", "ORG": "Organization", "LOC": "Place"}
# Wikidata's number and label; then domain and range: Person, Organization, Location, Date, or - for anything.
REDOCRED_PROPERTIES = """
6 head of government LP; 17 country -L; 19 place of birth PL; 20 place of death PL; 22 father PP; 25 mother PP;
26 spouse PP; 27 country of citizenship PL; 30 continent -L; 31 instance of --; 35 head of state LP; 36 capital LL;
37 official language L-; 39 position held P-; 40 child PP; 50 author -P; 54 member of sports team P-; 57 director -P;
58 screenwriter -P; 69 educated at PO; 86 composer --; 102 member of political party PO; 108 employer PO;
112 founded by --; 118 league --; 123 publisher -O; 127 owned by --;
131 located in the administrative territorial entity -L; 136 genre --; 137 operator --; 140 religion --;
150 contains administrative territorial entity LL; 155 follows --; 156 followed by --; 159 headquarters location OL;
161 cast member -P; 162 producer --; 166 award received --; 170 creator --; 171 parent taxon --; 172 ethnic group --;
175 performer --; 176 manufacturer -O; 178 developer --; 179 series --; 190 sister city LL; 194 legislative body LO;
205 basin country LL; 206 located in or next to body of water -L; 241 military branch PO; 264 record label -O;
272 production company -O; 276 location -L; 279 subclass of --; 355 subsidiary OO; 361 part of --;
364 original language of work --; 400 platform --; 403 mouth of the watercourse LL; 449 original network -O;
463 member of --; 488 chairperson OP; 495 country of origin -L; 527 has part --; 551 residence PL;
569 date of birth PD; 570 date of death PD; 571 inception -D; 576 dissolved, abolished or demolished -D;
577 publication date -D; 580 start time -D; 582 end time -D; 585 point in time -D; 607 conflict --; 674 characters --;
676 lyrics by -P; 706 located on terrain feature -L; 710 participant --; 737 influenced by --;
740 location of formation OL; 749 parent organization OO; 800 notable work --; 807 separated from --;
840 narrative location -L; 937 work location PL; 1001 applies to jurisdiction -L; 1056 product or material produced --;
1198 unemployment rate L-; 1336 territory claimed by LL; 1344 participant of --; 1365 replaces --; 1366 replaced by --;
1376 capital of LL; 1412 languages spoken, written or signed P-; 1441 present in work --; 3373 sibling PP
"""
REDOCRED_SYMMETRIC = frozenset(REDOCRED + code for code in ("P26", "P190", "P3373"))


def redocred_ontology() -> str:
    terms = {"P": ":Person", "O": ":Organization", "L": ":Place", "D": "xsd:date"}
    lines = [PREFIXES + f"@prefix : <{REDOCRED}> .\n"]
    lines += [f':{name} a owl:Class ; rdfs:label "{name.lower()}" .' for name in REDOCRED_CLASSES.values()]
    for number, label, domain, range_ in re.findall(r"(\d+) ([^;]+) (\S)(\S)(?:;|\n$)", REDOCRED_PROPERTIES):
        parts = [f"a owl:{'Datatype' if range_ == 'D' else 'Object'}Property", f'rdfs:label "{label}"']
        parts += ["a owl:SymmetricProperty"] * (f"{REDOCRED}P{number}" in REDOCRED_SYMMETRIC)
        parts += [f"rdfs:{side} {terms[kind]}" for side, kind in (("domain", domain), ("range", range_)) if kind != "-"]
        lines.append(f":P{number} {' ; '.join(parts)} .")
    return "\n".join(lines) + "\n"


def detokenised(tokens: list[str]) -> tuple[str, list[list[int]]]:
    """The text as it was printed, as far as the tokens tell, and each token's span."""
    text, spans, glued, in_quotes = "", [], True, False
    for token in tokens:
        closes = re.fullmatch(r"[.,;:!?%)\]/-]|['\u2019]s?|n't", token) or (token == '"' and in_quotes)
        text += ("" if glued or closes else " ") + token
        spans.append([len(text) - len(token), len(text)])
        in_quotes ^= token == '"'
        glued = token in ("(", "[", "$", "£", "/", "-") or (token == '"' and in_quotes)
    return text, spans


def redocred_document(article: Record) -> Record:
    """The text, its entities with their mentions, and relations between the entities by their index."""
    text, spans = detokenised([token for sentence in article["sents"] for token in sentence])
    starts = [0, *accumulate(map(len, article["sents"]))]
    entities = []
    for mentions in article["vertexSet"]:
        tokens = [[starts[mention["sent_id"]] + position for position in mention["pos"]] for mention in mentions]
        places = sorted({(spans[first][0], spans[end - 1][1]) for first, end in tokens})
        names = sorted({text[start:end] for start, end in places}, key=lambda name: (-len(name), name))
        entities.append({"type": mentions[0]["type"], "spans": places, "names": names})
    relations = [[label["h"], REDOCRED + label["r"], label["t"]] for label in article["labels"]]
    return {"id": article["title"], "text": text, "entities": entities, "relations": relations}


def redocred(published: Path, out: Path, split: str) -> None:
    """The published development set is the training data. The dev split keeps 150 of its articles to score."""
    known, unseen = (
        [redocred_document(article) for article in json.loads((published / f"{part}_revised.json").read_bytes())]
        for part in ("dev", "test")
    )
    known, scored = (known[:350], known[350:]) if split == "dev" else (known, unseen[:250])
    names: dict[str, set[str]] = defaultdict(set)
    types, facts, train = set[str](), set[str](), []
    for document in known:
        terms: dict[int, tuple[str, str | Record]] = {}
        mentions = []
        for index, entity in enumerate(document["entities"]):
            if entity["type"] in ("TIME", "NUM"):
                if date := date_literal(entity["names"][0]):
                    terms[index] = date, literal_label(date)
                continue
            iri = f"{REDOCRED}{entity['type'].lower()}/{quote(entity['names'][0], safe='')}"
            names[iri].update(entity["names"])
            terms[index] = f"<{iri}>", iri
            if kind := REDOCRED_CLASSES.get(entity["type"]):
                types.add(f"<{iri}> a <{REDOCRED}{kind}> .")
                mentions += [{"span": span, "class": REDOCRED + kind, "entity": iri} for span in entity["spans"]]
        usable = [
            (terms[head], predicate, terms[tail])
            for head, predicate, tail in document["relations"]
            if head in terms and tail in terms and terms[head][0].startswith("<")
        ]
        facts.update(f"{head[0]} <{predicate}> {tail[0]} ." for head, predicate, tail in usable)
        labels = [{"subject": head[1], "predicate": predicate, "object": tail[1]} for head, predicate, tail in usable]
        everything = [f"{REDOCRED}P{number}" for number in re.findall(r"\d+", REDOCRED_PROPERTIES)]
        complete = [{"span": [0, len(document["text"])], "for": everything}]
        train.append(text_only([document])[0] | {"mentions": mentions, "facts": labels, "complete": complete})
    write_task(
        out, redocred_ontology(), name_triples(names) | types, facts,
        train=train, documents=text_only(scored), gold=scored,
    )  # fmt: skip


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("published", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    arguments = parser.parse_args()
    for convert in (knowledgenet, cdr, tekgen, webnlg, redocred):
        convert(arguments.published / convert.__name__, arguments.out / convert.__name__, arguments.split)


if __name__ == "__main__":
    main()
