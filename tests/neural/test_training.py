from random import Random

import pytest
import torch
from torch import nn

from rdfkbc import KbcError
from rdfkbc.neural.encoder import Encoder, in_fixed_shapes, padded
from rdfkbc.neural.model_file import read_model, write_model
from rdfkbc.neural.training import DEVICE, Plan, batches_by_length, fit, seeded
from rdfkbc.progress import silent


def fitted_line(seed, score=None, epochs=60):
    """A line through points on y = 3x - 1, and its weight after each epoch that was scored."""
    x = torch.linspace(-1, 1, 40, device=DEVICE)[:, None]
    history = []
    with seeded(seed):
        line = nn.Linear(1, 1)

        def scored():
            history.append(line.weight.item())
            return score(len(history))

        best = fit(
            line,
            lambda random: batches_by_length([1] * 40, 8, random),
            lambda rows: (line(x[rows]) - (3 * x[rows] - 1)).square().mean(),
            scored if score else None,
            Plan(epochs, 0.1, patience=2, weight_decay=0),
            silent,
            "Fitting",
        )
    return line, best, history


def test_the_loop_finds_the_least_squares_solution():
    line, _, _ = fitted_line(0)
    assert (line.weight.item(), line.bias.item()) == pytest.approx((3, -1), abs=0.01)


def test_it_stops_early_and_keeps_the_best_epoch():
    line, best, history = fitted_line(0, lambda epoch: -abs(epoch - 5), epochs=10)
    assert (best, len(history), line.weight.item()) == (0, 7, history[4])


def test_the_seed_decides_and_the_callers_random_numbers_are_left_alone():
    before = torch.get_rng_state()
    first, again, other = (fitted_line(seed, epochs=2)[0].weight.item() for seed in (1, 1, 2))
    assert first == again != other
    assert torch.equal(before, torch.get_rng_state())


def test_threads_do_not_change_the_gradient_of_rows_that_are_picked_often():
    def gradient():
        with seeded(0):
            table = torch.randn(2, 1024, requires_grad=True)
            (table[torch.randint(2, [512])] * torch.randn(512, 1024)).sum().backward()
        return table.grad.numpy().tobytes()

    assert len({gradient() for _ in range(10)}) == 1
    assert not torch.are_deterministic_algorithms_enabled()


def test_batches_hold_each_example_once_within_their_size():
    random = Random(0)
    lengths = [random.randint(1, 120) for _ in range(500)]
    batches = batches_by_length(lengths, 100, random)
    assert sorted(index for batch in batches for index in batch) == list(range(500))
    assert all(len(batch) == 1 or len(batch) * max(lengths[index] for index in batch) <= 100 for batch in batches)


def test_a_texts_vectors_do_not_depend_on_its_neighbours(encoder_folder):
    encoder = Encoder.pretrained(encoder_folder, silent)
    encoder.freeze()

    def vectors(texts):
        pieces = encoder.pieces(texts)

        def run(some, shape):
            return encoder(*(each.to(DEVICE) for each in padded(some, shape)))[-1][:, 0].tolist()

        return dict(zip(texts, in_fixed_shapes(pieces, [len(each.ids) for each in pieces], run), strict=True))

    texts = [f"{'town ' * (number % 9)}{number}" for number in range(200)]
    together = vectors(texts)
    assert len(set(map(tuple, together.values()))) > 100
    assert vectors(texts[::-7]).items() <= together.items()


def test_a_stored_encoder_cannot_name_code_to_fetch(encoder_folder):
    description = Encoder.pretrained(encoder_folder, silent).description()
    description["config"] |= dict.fromkeys(["attn_implementation", "_attn_implementation_internal"], "nobody/kernel")
    assert Encoder.described(description).network.config._attn_implementation == "sdpa"


def test_a_folder_that_is_no_encoder_is_named(tmp_path):
    with pytest.raises(KbcError, match=r"cannot be used as an encoder.*--encoder"):
        Encoder.pretrained(str(tmp_path), silent)


def test_a_model_file_gives_back_what_was_written_or_says_that_it_is_damaged(tmp_path):
    write_model(file := tmp_path / "reader.safetensors", {"w": torch.arange(6).reshape(2, 3).T}, {"names": ["é"]})
    tensors, settings = read_model(file)
    assert (tensors["w"].tolist(), settings) == ([[0, 3], [1, 4], [2, 5]], {"names": ["é"]})
    file.write_bytes(file.read_bytes()[:-9])
    with pytest.raises(KbcError, match="rdfkbc train reader"):
        read_model(file)
