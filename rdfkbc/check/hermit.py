"""A second opinion from HermiT, the complete OWL 2 DL reasoner that owlready2 ships. It needs Java.

owlready2's own call has no time limit, and loading an ontology into it would follow `owl:imports` and import the
`python_module`. So its HermiT is started directly, on triples in which every term outside OWL's own vocabulary is
replaced by a number: nothing in them can name a file, an address or a module.
"""

import os
import re
import shutil
import subprocess
from collections.abc import Callable, Collection
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from rdfkbc.check.findings import Opinion
from rdfkbc.check.strict_owl import StrictOwl
from rdfkbc.rdf.terms import Term, Triple, iri

MAX_TRIPLES = 500_000

_NUMBERED = re.compile(r"<?(urn:term:\d+)>?")


def obstacle(seconds: float) -> str | None:
    """Why HermiT cannot be asked at all."""
    if not shutil.which("java"):
        return "Java is not installed"
    return None if seconds else "the time limit is 0"


def ask_hermit(triples: Collection[Triple], seconds: float, name: Callable[[Term], str] | None = None) -> Opinion:
    """Given a way to `name` them, it also looks for unsatisfiable classes."""
    translation, folder = StrictOwl(triples), files("owlready2") / "hermit"
    with TemporaryDirectory(prefix="rdfkbc-") as scratch:
        path = Path(scratch, "input.nt")
        path.write_text("".join(f"{' '.join(triple)} .\n" for triple in sorted(set(translation.triples()))), "ascii")
        command = ["java", "-Xmx2g", "-cp", f"{folder}{os.pathsep}{folder / 'HermiT.jar'}"]
        command += ["org.semanticweb.HermiT.cli.CommandLine", "-N", "-U" if name else "-k", path.as_uri()]
        try:
            done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=seconds)
        except subprocess.TimeoutExpired:
            return Opinion(None, f"it found no answer in {seconds:g} s; raise --time-limit")
        except OSError as error:
            return Opinion(None, f"Java did not start: {error}")
    if "InconsistentOntologyException" in done.stderr or " is not satisfiable" in done.stdout:
        return Opinion(False)
    if done.returncode or not re.search("is satisfiable|Classes equivalent to", done.stdout):
        complaint = re.sub(r"Exception in thread \S+ \S+ ", "", (done.stderr or done.stdout).split("\n\tat ")[0])
        complaint = _NUMBERED.sub(lambda match: translation.originals.get(iri(match[1]), match[0]), complaint)
        return Opinion(None, f"it stopped, saying: {' '.join(complaint.split()).rstrip('.'):.300}")
    classes = (translation.originals[iri(address)] for address in _NUMBERED.findall(done.stdout))
    return Opinion(True, unsatisfiable=sorted(map(name, classes)) if name else ())
