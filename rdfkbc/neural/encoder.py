"""A pretrained transformer that gives each word piece of a text a vector."""

import os
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from rdfkbc.errors import KbcError
from rdfkbc.neural.training import DEVICE, HAS_BFLOAT16
from rdfkbc.progress import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_MOST_PIECES = 512
_BATCH_PIECES = 4096 if DEVICE.type == "cuda" else 512


class Pieces(NamedTuple):
    ids: list[int]
    spans: list[tuple[int, int]]
    """In the text. Those of the marks that open and close it are empty."""


class Encoder(nn.Module):
    def __init__(self, network: Any, tokenizer: Tokenizer) -> None:
        super().__init__()
        self.network, self._tokenizer = network, tokenizer
        self.width: int = network.config.hidden_size
        tokenizer.no_padding()
        tokenizer.enable_truncation(min(_MOST_PIECES, getattr(network.config, "max_position_embeddings", 999) - 8))

    @classmethod
    def pretrained(cls, name: str, progress: Progress) -> "Encoder":
        """From a folder, or by its name on the Hugging Face hub, which is asked only if the cache lacks it."""
        transformers = _transformers()

        def load(**options: bool) -> "Encoder":
            options["trust_remote_code"] = False
            tokenizer = transformers.AutoTokenizer.from_pretrained(name, **options).backend_tokenizer
            encoder = cls(transformers.AutoModel.from_pretrained(name, dtype=torch.float32, **options), tokenizer)
            with torch.no_grad():
                encoder(*padded(encoder.pieces(["Is it an encoder?"])))
            return encoder

        try:
            return load(local_files_only=True)
        except Exception as error:  # the errors of transformers, the hub and its HTTP client share no base class
            if Path(name).exists():
                raise _unusable(name, error) from error
        progress(f"Fetching the encoder {name}")
        try:
            return load()
        except Exception as error:
            raise _unusable(name, error) from error

    def description(self) -> dict[str, Any]:
        """What `described` needs, as JSON."""
        return {"config": _plain(self.network.config.to_dict()), "tokenizer": self._tokenizer.to_str()}

    @classmethod
    def described(cls, description: Mapping[str, Any]) -> "Encoder":
        """The same architecture and vocabulary, waiting for its weights."""
        transformers = _transformers()
        config = transformers.AutoConfig.for_model(**_plain(description["config"]))
        network = transformers.AutoModel.from_config(config, dtype=torch.float32, trust_remote_code=False)
        return cls(network, Tokenizer.from_str(description["tokenizer"]))

    def pieces(self, texts: Sequence[str]) -> list[Pieces]:
        """Of sentences. The end of a text that is too long for the encoder is left out."""
        encodings = self._tokenizer.encode_batch(list(texts))
        return [Pieces(each.ids, each.offsets) for each in encodings]

    def forward(self, ids: Tensor, mask: Tensor, added: Tensor | None = None) -> tuple[Tensor, ...]:
        """The states of each layer, from the input's to the last. `added` joins the input vectors."""
        inputs = self.network.get_input_embeddings()(ids)
        inputs = inputs if added is None else inputs + added.to(inputs.dtype)
        return tuple(self.network(inputs_embeds=inputs, attention_mask=mask, output_hidden_states=True).hidden_states)

    def lighten(self) -> None:
        """For fine-tuning on a CPU: the word vectors stay as they are, and attention keeps its quick kernel."""
        self.network.get_input_embeddings().requires_grad_(False)
        for name, module in self.named_modules():
            if isinstance(module, nn.Dropout) and name.endswith(("self.dropout", "attention.dropout")):
                module.p = 0

    def freeze(self) -> None:
        """For inference alone, in the quickest precision of this machine."""
        self.eval().requires_grad_(False).to(DEVICE, torch.bfloat16 if HAS_BFLOAT16 else torch.float32)


def rounded(length: int) -> int:
    """To one of few lengths, because the CPU's kernels are compiled anew for each shape."""
    return length + -length % (4 if length <= 64 else 8 if length <= 128 else 16)


def padded(texts: Sequence[Pieces], shape: tuple[int, int] | None = None) -> tuple[Tensor, Tensor]:
    """The ids, and which of them are real. Both are on the CPU."""
    rows, length = shape or (len(texts), rounded(max(len(each.ids) for each in texts)))
    rest = [[0]] * (rows - len(texts))
    lists = [*(each.ids for each in texts), *rest]
    ids = torch.tensor([each + [0] * (length - len(each)) for each in lists])
    return ids, torch.arange(length) < torch.tensor([len(each) for each in lists])[:, None]


def in_fixed_shapes(
    items: Sequence[Item], lengths: Sequence[int], run: Callable[[list[Item], tuple[int, int]], Sequence[Result]]
) -> list[Result]:
    """The result for each item. `run` gets some items of about one length, and the shape to pad them to.

    A matrix product rounds differently in another shape or with other threads. So an item's shape follows from its
    own length, and each batch has one thread, which makes its result independent of the other items.
    """
    by_length: dict[int, list[int]] = defaultdict(list)
    for index, length in enumerate(lengths):
        by_length[rounded(length)].append(index)
    batches = [
        (indices[start : start + rows], (rows, length))
        for length, indices in by_length.items()
        for rows in [max(1, _BATCH_PIECES // length)]
        for start in range(0, len(indices), rows)
    ]

    def results(batch: tuple[list[int], tuple[int, int]]) -> dict[int, Result]:
        with torch.inference_mode():
            return dict(zip(batch[0], run([items[index] for index in batch[0]], batch[1]), strict=False))

    threads = torch.get_num_threads()
    try:
        with ThreadPoolExecutor(threads if DEVICE.type == "cpu" else 1, "", torch.set_num_threads, (1,)) as pool:
            found = {index: result for part in pool.map(results, batches) for index, result in part.items()}
    finally:
        torch.set_num_threads(threads)
    return [found[index] for index in range(len(items))]


def _transformers() -> Any:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import transformers

    logging: Any = transformers.logging
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    return transformers


def _plain(config: Mapping[str, Any]) -> dict[str, Any]:
    """Without the settings that name code to fetch, or a path of the machine that trained it."""
    risky = ("implementation", "auto_map", "quantization", "kernel")
    return {key: value for key, value in config.items() if key[0] != "_" and not any(word in key for word in risky)}


def _unusable(name: str, error: Exception) -> KbcError:
    cause = next(iter(str(error).strip().splitlines()), type(error).__name__).rstrip(".")
    return KbcError(
        f"{name}: cannot be used as an encoder: {cause}. Check the network, and give --encoder the hub name or the"
        " folder of a model such as BERT."
    )
