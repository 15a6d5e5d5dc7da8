"""The published equations, against sums by hand and a plain convolution of one text at a time."""

import math

import pytest
import torch
from torch.nn.functional import conv1d, max_pool1d

from rdfkbc.neural.completer.conmask import ConMask, TargetFusion, average, listwise_loss, masked, mcrw, mwrw
from rdfkbc.neural.training import seeded

HALF = math.sqrt(0.5)


def test_a_word_weighs_its_greatest_cosine_with_the_relation():
    description = torch.tensor([[2.0, 0], [3, 4], [-1, -1]])
    relation = torch.tensor([[5.0, 0], [0, 1], [0, 0]])
    assert mwrw(description, relation).tolist() == pytest.approx([1, 0.8, -HALF])


def test_a_weight_reaches_the_next_six_words_and_none_before():
    weights = torch.tensor([-0.5, 0.75, 0, 0, 0, 0, 0.25, 0, 0, 0])
    assert mcrw(weights).tolist() == [-0.5, *[0.75] * 7, 0.25, 0.25]


def test_masking_keeps_the_name_after_an_indicator():
    other, married, name = [0.0, 2], [3.0, 4], [0.0, -1]
    result = masked(torch.tensor([other, married, name]), torch.tensor([[1.0, 0]]))
    assert result.flatten().tolist() == pytest.approx([0, 0, 1.8, 2.4, 0, -0.6])


def test_averaging_leaves_padding_out():
    assert average(torch.tensor([[[1.0, 2], [3, 0], [0, 0]], [[0, 0]] * 3])).tolist() == [[2, 1], [0, 0]]


def test_the_loss_is_the_mean_over_the_answers_of_a_list():
    scores = torch.tensor([[1.0, 2, 5, 0]]).log()
    assert listwise_loss(scores, torch.tensor([[1, 1, 0, 0]])).item() == pytest.approx((math.log(8) + math.log(4)) / 2)


def fused_alone(fusion, text):
    channels = text.T[None]
    for block, norm in enumerate(fusion.norms):
        for layer in fusion.convolutions[2 * block : 2 * block + 2]:
            channels = conv1d(channels, layer.weight.unflatten(1, (3, -1)).mT, layer.bias, padding=1).sigmoid()
        channels = norm(channels)
        channels = max_pool1d(channels, 2, ceil_mode=True) if block < 2 else channels.mean(2)
    return channels[0]


def test_fusion_is_three_convolutional_blocks_whatever_the_padding():
    lengths = [9, 1, 6, 3]
    with seeded(0):
        fusion, texts = TargetFusion(4), 3 * torch.randn(4, 9, 4)
        real = torch.arange(9) < torch.tensor(lengths)[:, None]
        for _ in range(60):
            fusion(texts, real)
    expected = torch.stack([fused_alone(fusion.eval(), text[:n]) for text, n in zip(texts, lengths, strict=True)])
    assert expected.std(0).min() > 0.01
    torch.testing.assert_close(fusion(texts, real), expected, atol=1e-4, rtol=0)


def test_the_score_weighs_seven_cosines():
    model = ConMask(torch.tensor([[0.0, 0], [1, 0]]))
    model.weights.data = torch.tensor([1.0, 2, 3, 4, 5, 6, 7])
    head, tail = torch.tensor([[1.0, 0], [3, 4], [1, 1]]), torch.tensor([[0.0, 2], [4, 3], [-1, 0]])
    cosines = [0, 0.8, 0.8, 0.96, 0.8, 0.6, -HALF]
    expected = sum(weight * cosine for weight, cosine in enumerate(cosines, 1))
    assert model(head, torch.tensor([1, 0]), tail).item() == pytest.approx(expected)


def test_with_its_first_weights_the_published_model_cannot_tell_head_from_tail():
    with seeded(0):
        model = ConMask(torch.cat([torch.zeros(1, 4), torch.randn(5, 4)])).eval()
    relation = torch.tensor([5, 0])
    one, other = model.read(torch.tensor([[1], [2]]), torch.tensor([[1, 3, 4], [2, 5, 0]]), relation)
    assert model(one, relation, other).item() == pytest.approx(model(other, relation, one).item())
    model.weights.data[4] = 3
    assert model(one, relation, other).item() != pytest.approx(model(other, relation, one).item())
