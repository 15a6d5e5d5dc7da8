"""ConMask trained as published, at a size that a CPU allows, and on the encoder's word vectors in place of GloVe."""

from collections.abc import Iterator
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from protocol import Scorer
from torch import Tensor

from rdfkbc.neural.completer.catalogue import Catalogue
from rdfkbc.neural.completer.conmask import ConMask, listwise_loss
from rdfkbc.neural.completer.known import Known
from rdfkbc.neural.completer.words import Ints
from rdfkbc.neural.training import DEVICE, Plan, fit, seeded
from rdfkbc.progress import silent

WIDTH, WORDS, STEPS, BATCH, NEGATIVES = 64, 32, 500, 200, 4


def published(catalogue: Catalogue, known: Known) -> Scorer:
    entities, places = np.arange(catalogue.size), np.arange(WORDS)
    texts = torch.tensor(catalogue.words.at(entities, places), device=DEVICE)
    names = (texts * torch.tensor(places < catalogue.words.name_lengths[entities, None], device=DEVICE))[:, :8]
    relations = torch.tensor(catalogue.property_words(np.arange(len(catalogue.properties))), device=DEVICE)
    generator, linked = np.random.default_rng(0), np.flatnonzero(known.degrees)
    true = set(zip(known.roles.tolist(), known.asked.tolist(), known.answers.tolist(), strict=True))

    def read(things: Ints, roles: Ints) -> Tensor:
        length = max(1, int((texts[things] > 0).sum(1).max()))
        return model.read(names[things], texts[things, :length], relations[roles // 2])

    def batches(_: Random) -> list[Ints]:
        return list(generator.integers(len(known.roles), size=(STEPS, BATCH)))

    def loss(examples: Ints) -> Tensor:
        roles, asked = known.roles[examples], known.asked[examples]
        rivals = generator.choice(linked, (BATCH, NEGATIVES))
        for (row, place), rival in np.ndenumerate(rivals):
            while (roles[row], asked[row], rival) in true:
                rival = rivals[row, place] = generator.choice(linked)
        things = np.column_stack([asked, known.answers[examples], rivals])
        one, listed = (
            read(things.ravel(), roles.repeat(things.shape[1])).view(*things.shape, 3, WIDTH).tensor_split([1], 1)
        )
        relation, asks_heads = relations[roles // 2, None], torch.tensor(roles[:, None] % 2 > 0, device=DEVICE)
        scores = torch.where(asks_heads, model(listed, relation, one), model(one, relation, listed))
        return listwise_loss(scores, torch.eye(1, 1 + NEGATIVES, device=DEVICE).expand_as(scores)).mean()

    with seeded(0):
        model = ConMask(catalogue.word_vectors[:, :WIDTH])
        fit(model, batches, loss, None, Plan(1, 1e-2, weight_decay=0), silent, "")
    lengths, last = (texts > 0).sum(1).cpu().numpy(), dict[int, Tensor]()

    @torch.no_grad()
    def scorer(role: int, asked: Ints, possible: Ints) -> Iterator[NDArray[np.floating]]:
        if role // 2 not in last:
            last.clear()
            order = np.argsort(lengths[possible], kind="stable")
            blocks = np.array_split(possible[order], len(order) // 512 + 1)
            last[role // 2] = torch.cat([read(each, np.full(len(each), role)) for each in blocks])[np.argsort(order)]
        listed, relation = last[role // 2][None], relations[role // 2]
        for ones in torch.split(read(asked, np.full(len(asked), role))[:, None], 64):
            yield from (model(listed, relation, ones) if role % 2 else model(ones, relation, listed)).cpu().numpy()

    return scorer
