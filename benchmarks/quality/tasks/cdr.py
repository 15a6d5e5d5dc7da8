"""BioCreative V CDR: chemicals that induce diseases."""

import csv
import gzip
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from tasks.formats import PREFIXES, Record, name_triples, text_only, write_task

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
