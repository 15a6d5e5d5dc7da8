"""Makes `store.tar.xz`. Run it with rdfkbc 0.2.0, the last version that wrote format 2: `python make.py`.

The store has invented documents, a table, and a decision of each kind.
"""

import tarfile
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from rdfkbc import KnowledgeBase
from rdfkbc.store.manifest import FORMAT

TEXTS = {
    "rejected": "Bram Oakes works for Zenith Bank.",
    "titled": "Rep. Janet Crewe lives in Hull.",
    "accepted": "Delta Ltd was founded in 1990.",
    "one": "Max Same was born in Hull.",
    "namesake": "Max Same was born in Porto.",
    "merged": "Lou Twice studied at Tarn College. Louisa Tweed studied at Velm College.",
}


def anonymous(entry):
    """Oxigraph's logs name the machine's folders."""
    is_needless = Path(entry.name).name.startswith(("LOG", "cache"))
    return None if is_needless else entry.replace(uname="", gname="", deep=False)


def main():
    assert FORMAT == 2
    here = Path(__file__).resolve().parent
    with TemporaryDirectory() as scratch, chdir(scratch):
        Path("seed.csv").write_text("subject,predicate,object\nAda Quill,lives in,Porto\n")
        kb, documents = KnowledgeBase("store"), [{"id": name, "text": text} for name, text in TEXTS.items()]
        kb.build(documents, load=["starter", "seed.csv"], workers=1, fast=True)
        kb.review.reject(("Bram Oakes", "works for", "Zenith Bank"))
        kb.review.accept(("Rep. Janet Crewe", "lives in", "Hull"))
        kb.review.accept(("Delta Ltd", "founding date", "1990"))
        kb.review.merge("Lou Twice", "Louisa Tweed")
        kb.review.split("Max Same", "namesake")
        kb.reason()
        with tarfile.open(here / "store.tar.xz", "w:xz") as archive:
            archive.add("store", filter=anonymous)


if __name__ == "__main__":
    main()
