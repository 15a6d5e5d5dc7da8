"""The bundled example: short documents about invented islands, a seed, and a tour of what comes of them."""

from pathlib import Path

SEED = Path(__file__).resolve().with_name("seed.ttl")
DOCUMENTS = SEED.with_name("documents.jsonl")
"""JSON Lines, because a row's id does not depend on where the file is installed."""
