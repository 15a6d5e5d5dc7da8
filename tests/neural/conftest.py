import string

import pytest
import torch
from transformers import BertConfig, BertModel, BertTokenizer

WORDS = """a an and as at born by died far for founded from in is it lives met near not of on the to town visited was
who with works"""


@pytest.fixture(scope="session")
def encoder_folder(tmp_path_factory):
    """A tiny BERT with random weights, which spells all but a few words letter by letter."""
    folder = tmp_path_factory.mktemp("encoder")
    letters = string.ascii_lowercase + string.digits
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS.split(), *letters, *string.punctuation]
    pieces = dict.fromkeys([*pieces, *(f"##{letter}" for letter in letters)])
    BertTokenizer(vocab={piece: number for number, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(pieces), **sizes)).save_pretrained(folder)
    return str(folder)
