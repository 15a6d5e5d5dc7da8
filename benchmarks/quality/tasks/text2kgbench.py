"""Text2KGBench's two sets, Wikidata-TekGen and DBpedia-WebNLG."""

import hashlib
import re
from collections import defaultdict
from pathlib import Path
from urllib.parse import quote

from tasks.formats import (
    WIKIDATA,
    Record,
    date_literal,
    literal,
    literal_label,
    name_triples,
    read_jsonl,
    text_only,
    write_task,
)

DBPEDIA = "http://dbpedia.org/resource/"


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
