"""Concept vectors from triples, with the bilinear score S(a, r, b) = v_a' M_r v_b and a max-margin loss."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import embedding, normalize

from rdfkbc.neural.tagger.concepts import ConceptGraph
from rdfkbc.progress import Progress
from rdfkbc.rdf.terms import Term, Triple

_BATCH, _NEGATIVES = 512, 32
_LENGTH = 8
_EPOCHS, _LEAST_STEPS, _MOST_STEPS = 3, 100, 1500


def concept_vectors(graph: ConceptGraph, width: int, progress: Progress) -> Tensor:
    """By number. They are about as long as the states that they are added to."""
    vectors = (
        _LENGTH * embed(graph.concepts, graph.triples, width, progress) if graph.concepts else torch.zeros(0, width)
    )
    return torch.cat([torch.zeros(1, width), vectors])


def margin_loss(heads: Tensor, relation: Tensor, tails: Tensor, others: Tensor, is_wrong: Tensor) -> Tensor:
    """The sum of max(0, 1 - S(q) + S(q')), where q' is the triple q with each wrong one of `others` as its tail."""
    queries = heads @ relation
    true = (queries * tails).sum(1, keepdim=True)
    return ((1 - true + queries @ others.T).relu() * is_wrong).sum()


def embed(concepts: Sequence[Term], triples: Sequence[Triple], width: int, progress: Progress) -> Tensor:
    """A unit vector for each concept. The steps are small and sparse, so they stay on the CPU."""
    numbers = {term: number for number, term in enumerate(concepts)}
    grouped = defaultdict(list)
    for head, relation, tail in triples:
        grouped[relation].append([numbers.setdefault(term, len(numbers)) for term in (head, tail)])
    groups = [torch.tensor(pairs) for pairs in grouped.values()]
    true = [(pairs[:, 0] * len(numbers) + pairs[:, 1]).sort().values for pairs in groups]
    tails = [torch.unique(pairs[:, 1]) for pairs in groups]
    vectors = (0.1 * normalize(torch.randn(len(numbers), width))).requires_grad_()
    relations = [torch.eye(width, requires_grad=True) for _ in groups]
    rates: list[dict[str, Any]] = [{"params": [vectors], "lr": 0.05}, {"params": relations, "lr": 0.005}]
    optimizer = torch.optim.Adagrad(rates)
    steps = min(max(_EPOCHS * len(triples) // _BATCH, _LEAST_STEPS), _MOST_STEPS)
    sizes = torch.tensor([len(pairs) for pairs in groups], dtype=torch.float)
    # A batch has one relation, so that it takes one product of matrices.
    for step, group in enumerate(torch.multinomial(sizes, steps, replacement=True).tolist()):
        progress("Embedding concepts", step, steps)
        pairs = groups[group][torch.randint(len(groups[group]), (_BATCH,))]
        others = tails[group][torch.randint(len(tails[group]), (_NEGATIVES,))]
        corrupted = pairs[:, :1] * len(numbers) + others
        is_wrong = true[group][torch.searchsorted(true[group], corrupted).clamp(max=len(true[group]) - 1)] != corrupted
        rows = torch.split(embedding(torch.cat([*pairs.T, others]), vectors, sparse=True), _BATCH)
        optimizer.zero_grad()
        torch.autograd.backward(margin_loss(rows[0], relations[group], rows[1], rows[2], is_wrong))
        with torch.sparse.check_sparse_tensor_invariants(enable=False):  # type: ignore[no-untyped-call]
            optimizer.step()
    return normalize(vectors.detach()[: len(concepts)])
