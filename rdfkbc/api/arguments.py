"""The forms in which the public methods take their arguments."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from rdfkbc.frames import Table

if TYPE_CHECKING:
    import rdflib

    from rdfkbc.extract.plugins import Plugin

    Loadable = str | os.PathLike[str] | rdflib.Graph | Table | Iterable[str | os.PathLike[str] | rdflib.Graph | Table]
    Plugins = Plugin | Iterable[Plugin]

StrPath = str | os.PathLike[str]
Paths = StrPath | Iterable[StrPath]


def flattened(groups: Iterable[Paths]) -> list[str]:
    return [
        os.fspath(each) for group in groups for each in ([group] if isinstance(group, str | os.PathLike) else group)
    ]
