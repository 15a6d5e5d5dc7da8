"""The CRF against enumeration, and the KBLSTM against its equations written out."""

import math
from collections import defaultdict
from itertools import pairwise, product

import pytest
import torch

from rdfkbc.neural.tagger.crf import NEVER, Crf
from rdfkbc.neural.tagger.embeddings import embed, margin_loss
from rdfkbc.neural.tagger.kblstm import Kblstm
from rdfkbc.neural.training import seeded
from rdfkbc.progress import silent

TAGS = ["O", "B0", "I0", "B1", "I1"]


def random_crf(seed, length):
    with seeded(seed):
        crf = Crf(2)
        torch.nn.init.normal_(crf.transitions)
        return crf, 2 * torch.randn(length, len(TAGS))


def taggings(crf, emissions):
    """The score of every valid sequence."""
    scores, moves = emissions.tolist(), crf.transitions.tolist()
    return {
        tags: sum(scores[word][tag] for word, tag in enumerate(tags)) + sum(moves[a][b] for a, b in pairwise(tags))
        for tags in product(range(len(TAGS)), repeat=len(scores))
        if all(TAGS[b][0] != "I" or TAGS[a][1:] == TAGS[b][1:] for a, b in pairwise((0, *tags)))
    }


def chunks_of(tags):
    chunks = []
    for word, tag in enumerate(TAGS[number] for number in tags):
        if tag != "O":
            chunks.append((chunks.pop()[0] if tag[0] == "I" else word, word + 1, int(tag[1])))
    return chunks


def log_total(scores):
    return math.log(sum(map(math.exp, scores)))


@pytest.mark.parametrize("seed", range(3))
def test_the_partition_function_sums_over_all_taggings_and_ignores_padding(seed):
    crf, emissions = random_crf(seed, 5)
    found = crf.log_partition(emissions.expand(5, -1, -1), torch.arange(1, 6))
    assert found.tolist() == pytest.approx([log_total(taggings(crf, emissions[:n]).values()) for n in range(1, 6)])


def test_the_loss_sums_over_the_taggings_that_fit_partial_labels():
    crf, emissions = random_crf(0, 4)
    fits = torch.zeros(4, 5)
    fits[0, 1:] = fits[2, :3] = fits[2, 4] = NEVER
    scores = taggings(crf, emissions)
    fitting = [score for tags, score in scores.items() if (tags[0], tags[2]) == (0, 3)]
    loss = crf.loss(emissions[None], fits[None], torch.tensor([4]))
    assert loss.item() == pytest.approx(log_total(scores.values()) - log_total(fitting), rel=1e-5)


@pytest.mark.parametrize("seed", range(10))
def test_viterbi_and_the_marginals_of_chunks_equal_enumeration(seed):
    crf, emissions = random_crf(seed, 1 + seed % 5)
    scores, lattice = taggings(crf, emissions), crf.lattice(emissions)
    best, total, chances = max(scores, key=scores.get), log_total(scores.values()), defaultdict(float)
    for tags, score in scores.items():
        for chunk in chunks_of(tags):
            chances[chunk] += math.exp(score - total)
    assert (tuple(lattice.best_tags()), list(lattice.best_chunks())) == (best, chunks_of(best))
    assert lattice.chunks(0.01) == pytest.approx({chunk: p for chunk, p in chances.items() if p >= 0.01})


def written_out_cell(direction, inputs):
    lstm = direction.lstm
    h = c = torch.zeros(lstm.hidden_size)
    for x in inputs:
        i, f, g, o = (lstm.weight_ih_l0 @ x + lstm.weight_hh_l0 @ h + lstm.bias_ih_l0 + lstm.bias_hh_l0).chunk(4)
        b = direction.gate(torch.cat([x, h])).sigmoid()
        c = f.sigmoid() * c + i.sigmoid() * g.tanh()
        h = o.sigmoid() * c.tanh()
        yield torch.stack([h, b * c.tanh()])


def written_out(model, inputs, candidates):
    ahead, back = written_out_cell(model.forwards, inputs), list(written_out_cell(model.backwards, inputs.flip(0)))
    for *directions, numbers in zip(ahead, back[::-1], candidates.tolist(), strict=True):
        h, s = torch.cat(directions, 1)
        if model.concepts is None:
            yield model.to_tags @ h
            continue
        vectors = [model.concepts[number] for number in numbers if number]
        shares = torch.stack([*(v @ model.to_concept @ h for v in vectors), s @ model.to_sentinel @ h]).softmax(0)
        yield model.to_tags @ (h + sum(share * v for share, v in zip(shares, [*vectors, s], strict=True)))


@pytest.mark.parametrize("has_concepts", [True, False])
def test_scores_and_gradients_equal_the_equations(has_concepts):
    with seeded(1):
        model = Kblstm(5, 8, 3, torch.randn(4, 8) if has_concepts else None)
        inputs, candidates, lengths = 4 * torch.randn(3, 6, 5), torch.randint(4, (3, 6, 2)), [6, 1, 4]
    candidates[0, 0] = 0
    padded = model(inputs, candidates, torch.tensor(lengths))
    found = torch.cat([padded[row, :n] for row, n in enumerate(lengths)])
    wanted = torch.stack(
        [z for row, n in enumerate(lengths) for z in written_out(model, inputs[row, :n], candidates[row, :n])]
    )
    gradients = (
        torch.autograd.grad(scores.square().sum(), list(model.parameters()), materialize_grads=True)
        for scores in (found, wanted)
    )
    torch.testing.assert_close(found, wanted)
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-4)


def test_the_embedding_loss_is_the_bilinear_margin():
    with seeded(0):
        heads, tails, others, relation = torch.randn(4, 3, 3)
    is_wrong = ~torch.eye(3, dtype=torch.bool)
    wanted = sum(
        max(0, 1 - heads[q] @ relation @ tails[q] + heads[q] @ relation @ others[n]) for q, n in is_wrong.nonzero()
    )
    assert margin_loss(heads, relation, tails, others, is_wrong).item() == pytest.approx(wanted.item(), rel=1e-5)


def test_concepts_with_the_same_members_get_similar_vectors():
    groups = [("town", "place"), ("poet", "person"), ("ode", "work")]
    triples = [(f"{group[0]}{n}", "a", concept) for group in groups for concept in group for n in range(20)]
    with seeded(0):
        vectors = embed([concept for group in groups for concept in group], triples, 16, silent)
    assert (vectors @ vectors.T).fill_diagonal_(-1).argmax(1).tolist() == [1, 0, 3, 2, 5, 4]
