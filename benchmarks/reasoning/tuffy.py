"""Time `rdfkbc reason` on Tuffy's RC program, which classifies papers by their authors and citations.

usage: python -m benchmarks.reasoning.tuffy FOLDER

FOLDER holds Tuffy's `prog.mln`, from which the categories' priors are read, and `evidence.db.gz`.
"""

import argparse
import gzip
import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from benchmarks.measure import RDFKBC, measure

RULES = """
@prefix : <http://example.org/rc/> .
@prefix kbc: <https://w3id.org/rdfkbc#> .
@prefix var: <https://w3id.org/rdfkbc/var#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .

:sameAuthor a kbc:Rule ; kbc:weight 1 ;
  kbc:if (var:a :wrote var:p), (var:a :wrote var:q), (var:p :category var:c) ;
  kbc:where (var:p kbc:different var:q) ; kbc:then (var:q :category var:c) .
:cited a kbc:Rule ; kbc:weight 2 ;
  kbc:if (var:p :refers var:q), (var:p :category var:c) ; kbc:then (var:q :category var:c) .
:citing a kbc:Rule ; kbc:weight 2 ;
  kbc:if (var:p :refers var:q), (var:q :category var:c) ; kbc:then (var:p :category var:c) .
:oneCategory a kbc:Rule ; kbc:weight 10 ;
  kbc:if (var:p :category var:c) ; kbc:where (var:c kbc:different var:d) ; kbc:thenNot (var:p :category var:d) .
:prior a kbc:Rule ; kbc:weight var:w ;
  kbc:if (var:p rdf:type :Paper), (var:c :prior var:w) ; kbc:then (var:p :category var:c) .
:denied a kbc:Rule ; kbc:hard true ; kbc:if (var:p :notCategory var:c) ; kbc:thenNot (var:p :category var:c) .
"""


def facts(folder: Path) -> Iterator[str]:
    def name(constant: str) -> str:
        return f"<http://example.org/rc/{quote(constant)}>"

    for weight, category in re.findall(r"^([-.\d]+)\s+category\(\w+,(\w+)\)", (folder / "prog.mln").read_text(), re.M):
        yield f"{name(category)} :prior {weight} ."
    evidence = gzip.decompress((folder / "evidence.db.gz").read_bytes()).decode()
    for negated, predicate, *pair in re.findall(r"^(!?)(wrote|refers|category)\((.+),(.+)\)", evidence, re.M):
        yield f"{name(pair[0])} :{'notCategory' if negated else predicate} {name(pair[1])} ."
        yield from (f"{name(constant)} a :Paper ." for constant in pair if constant.startswith("Paper"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    with TemporaryDirectory() as scratch:
        program, store = Path(scratch, "rc.ttl"), Path(scratch, "kb")
        program.write_text(RULES + "\n".join(facts(parser.parse_args().folder)))
        print(f"load: {measure(RDFKBC, 'load', program, '--store', store)}")
        print(f"reason: {measure(RDFKBC, 'reason', '--store', store)}")


if __name__ == "__main__":
    main()
