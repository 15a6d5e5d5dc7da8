"""Models of the Hugging Face Hub, at fixed revisions."""

import os
from pathlib import Path
from typing import NamedTuple

from rdfkbc.errors import KbcError
from rdfkbc.progress import Progress


class ModelUnavailable(KbcError):
    """It is not on this machine and cannot be fetched."""


class HubModel(NamedTuple):
    name: str
    revision: str
    role: str
    megabytes: int
    tokenizer: str = "tokenizer.json"

    def file(self, name: str, remedy: str, progress: Progress) -> Path:
        """In the hub's cache, else fetched into it. `remedy` is what a user without a network can do."""
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        if isinstance(cached := try_to_load_from_cache(self.name, name, revision=self.revision), str):
            return Path(cached)
        progress(f"Fetching the {self.role} {self.name} ({self.megabytes} MB)")
        try:
            return Path(hf_hub_download(self.name, name, revision=self.revision))
        except Exception as error:  # the hub's errors, its HTTP client's and the file system's
            raise ModelUnavailable(
                f"The {self.role} {self.name} could not be fetched ({type(error).__name__}). "
                f"Check the network, or {remedy}."
            ) from error
