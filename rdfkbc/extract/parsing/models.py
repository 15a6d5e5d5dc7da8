"""Finding a spaCy pipeline, and fetching it on first need. Nothing here imports spaCy."""

import hashlib
import importlib.util
import json
import os
import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from rdfkbc.errors import KbcError
from rdfkbc.progress import Progress
from rdfkbc.rdf.terms import digest

_SERIES = "3.8"
_PIPELINE_NAME = re.compile(r"[a-z]{2,3}(_[a-z0-9]+){3}")


def default_model(language: str) -> str:
    """spaCy's small pipeline of the language."""
    return f"{language}_core_{'web' if language in ('en', 'zh') else 'news'}_sm"


def identify_model(model: str) -> str:
    """A name that changes when the pipeline does. It fetches nothing."""
    if not (folder := _local_folder(model)):
        return f"{model}-{_SERIES}"
    files = sorted(path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return digest(*(f"{path.relative_to(folder).as_posix()} {_hash(path, path.stat().st_ctime_ns)}" for path in files))


@cache
def _hash(path: Path, changed: int) -> str:
    """A worker asks for every job, so a file is read again only when it has changed."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def locate_model(model: str, progress: Progress) -> Path:
    """The folder that `spacy.load` takes, given a folder, an installed pipeline, or one to fetch."""
    if folder := _local_folder(model):
        return folder
    home = Path(os.environ.get("RDFKBC_CACHE") or user_cache_path("rdfkbc")) / "pipelines" / f"{model}-{_SERIES}"
    if not home.is_dir():
        import asyncio  # slow to import

        progress(f"Fetching the spaCy pipeline {model}")
        # A thread of its own, because a notebook's thread already runs an event loop.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, _fetch(model, home)).result()
    return home


def language_of_model(folder: Path) -> str:
    return str(json.loads((folder / "meta.json").read_text("utf-8")).get("lang", ""))


def _local_folder(model: str) -> Path | None:
    """None for the name of a pipeline that is not installed."""
    if folder := _pipeline_in(Path(model)):
        return folder
    package = importlib.util.find_spec(model) if model.isidentifier() else None
    if package and package.origin and (folder := _pipeline_in(Path(package.origin).parent)):
        return folder
    if _PIPELINE_NAME.fullmatch(model):
        return None
    raise KbcError(
        f"{model}: not a spaCy pipeline. Give a name such as en_core_web_md or de_core_news_sm, "
        "or a folder that holds config.cfg and meta.json."
    )


def _pipeline_in(folder: Path) -> Path | None:
    """A packaged pipeline keeps its data one folder down."""
    configs = [folder / "config.cfg", *sorted(folder.glob("*-[0-9]*/config.cfg"))]
    return next((path.parent for path in configs if path.is_file() and path.with_name("meta.json").is_file()), None)


async def _fetch(model: str, home: Path) -> None:
    """Publishes the folder with one rename, so that an interrupted or simultaneous fetch does no harm."""
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    remedy = "Check the name and the network, or install the pipeline yourself and name it or its folder with --model."
    try:
        home.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=home.parent) as scratch:
            wanted = f"spacy-model-{model} {_SERIES}.*"
            found = await Gateway(Path(scratch, "index")).query(["conda-forge"], ["noarch"], [wanted], recursive=False)
            records = [record for channel in found for record in channel]
            if not records:
                raise LookupError(f"conda-forge has none for spaCy {_SERIES}")
            record = max(records, key=lambda record: (record.version, record.build_number))
            sha256, _ = await download_and_extract(Client(), record.url, Path(scratch, "package"))
            folder = _pipeline_in(Path(scratch, "package", "site-packages", model))
            if sha256 != record.sha256 or folder is None:
                raise ValueError("the download is not the published package")
            folder.rename(home)
    except Exception as error:  # rattler's errors share no base class
        if not home.is_dir():
            raise KbcError(f"Cannot fetch the spaCy pipeline {model}: {error}. {remedy}") from error
