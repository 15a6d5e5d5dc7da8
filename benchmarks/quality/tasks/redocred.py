"""Re-DocRED: 96 properties in whole articles."""

import json
import re
from collections import defaultdict
from itertools import accumulate
from pathlib import Path
from urllib.parse import quote

from tasks.formats import PREFIXES, Record, date_literal, literal_label, name_triples, text_only, write_task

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
