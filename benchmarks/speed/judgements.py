#!/usr/bin/env python3
"""Time the entailment model on one core: as rdfkbc runs it, and in bfloat16 by transformers.

usage: judgements.py DOCUMENTS.jsonl [SENTENCES]

Both judge the same claims about whole sentences. transformers gets a batch for each sentence.
"""

import json
import re
import sys
import time
from itertools import islice, permutations
from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from rdfkbc.pretrained.entailment import MODEL, Entailment
from rdfkbc.progress import silent
from rdfkbc.workers import WorkerPool


def claims_about(sentence: str) -> list[tuple[str, str]]:
    names = dict.fromkeys(re.findall(r"[A-Z]\w+(?: [A-Z]\w+)+", sentence))
    return [(sentence, f"{one} works for {other}.") for one, other in islice(permutations(names, 2), 12)]


def main(documents: str, sentences: str = "60") -> None:
    texts = (json.loads(line)["text"] for line in Path(documents).read_text("utf-8").splitlines())
    found = (claims_about(each) for text in texts for each in re.split(r"(?<=[.!?])\s+", text) if len(each) < 400)
    batches = list(islice(filter(None, found), int(sentences)))
    pairs = [pair for batch in batches for pair in batch]

    torch.set_num_threads(1)
    tokenizer = AutoTokenizer.from_pretrained(MODEL.name, revision=MODEL.revision)
    model = AutoModelForSequenceClassification.from_pretrained(MODEL.name, revision=MODEL.revision).bfloat16()
    judge = Entailment(None, WorkerPool(1), silent)
    judge.log_odds(pairs[:1], lambda _: None)

    started = time.process_time()
    ours = judge.log_odds(pairs, lambda _: None)
    between = time.process_time()
    with torch.no_grad():
        inputs = (tokenizer(*map(list, zip(*each, strict=True)), padding=True, return_tensors="pt") for each in batches)
        logits = torch.cat([model(**each).logits.float() for each in inputs])
    for name, seconds in (("rdfkbc", between - started), ("transformers", time.process_time() - between)):
        print(f"{name}: {1000 * seconds / len(pairs):.1f} ms for each of {len(pairs)} judgements")
    print(f"Mean difference in log-odds: {abs(ours - (logits[:, 0] - logits[:, 1]).numpy()).mean():.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
