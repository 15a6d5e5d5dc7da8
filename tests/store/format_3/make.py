"""Makes `store.tar.xz`. Run it with rdfkbc 0.3.0, the last version that wrote format 3: `python make.py`."""

import shutil
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from rdfkbc import KnowledgeBase
from rdfkbc.store.manifest import FORMAT

TEXTS = {"bram": "Bram Oakes works for Zenith Bank.", "max": "Max Same was born in Hull. He lives in Porto."}

if __name__ == "__main__":
    assert FORMAT == 3
    archive = Path(__file__).resolve().with_name("store")
    with TemporaryDirectory() as scratch, chdir(scratch):
        kb = KnowledgeBase("store")
        kb.build([{"id": name, "text": text} for name, text in TEXTS.items()], load=["starter"], workers=1, fast=True)
        for needless in [Path("store/cache/vectors.sqlite"), *Path("store").rglob("LOG*")]:
            needless.unlink()
        shutil.make_archive(str(archive), "xztar", base_dir="store")
