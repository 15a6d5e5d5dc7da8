"""The forward passes of DeBERTa-v3 (He et al., ICLR 2023), BERT and RoBERTa, from their published weights.

A batch holds texts of one length, so there is no padding and no mask. Hidden states have a row for each token.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from rdfkbc.pretrained.graph import Array, Graph, Value

Config = Mapping[str, Any]


class Network(NamedTuple):
    onnx: bytes
    feed: Callable[[Array], dict[str, Array]]
    """The graph's inputs for a batch of token ids. Embeddings are looked up here, so the graph needs no copy."""


def deberta_classifier(weights: Mapping[str, Array], config: Config) -> Network:
    """Gives each text's logits."""
    graph, heads, buckets = (
        Graph(weights, config["layer_norm_eps"]),
        config["num_attention_heads"],
        config["position_buckets"],
    )
    states = graph.normalised(_rows(graph, config), "deberta.embeddings.LayerNorm")
    distances = graph.normalised(graph.weight("deberta.encoder.rel_embeddings.weight"), "deberta.encoder.LayerNorm")
    scale = (3 * config["hidden_size"] / heads) ** -0.5
    length = graph("Shape", "embedded", start=1, end=2)

    def relative(content: Value, layer: str, index: Value) -> Value:
        """Each token against its distance from each other one, by the skewing of Huang et al. (ICLR 2019)."""
        table = graph("Reshape", graph.dense(distances, layer), [2 * buckets, heads, -1])
        table = graph("Gather", graph("Transpose", table, perm=[1, 0, 2]), index, axis=1)
        flat = graph("Reshape", graph("FusedMatMul", content, table, transB=1, alpha=scale), [0, 0, -1])
        flat = graph("Slice", flat, length, [2**31], [2])
        skewed = graph("Reshape", flat, graph("Concat", [0, 0], length, [-1], axis=0))
        return graph("Slice", skewed, [0], length, [3])

    for number in range(layers := config["num_hidden_layers"]):
        layer = f"deberta.encoder.layer.{number}"
        names = [f"{layer}.attention.self.{name}_proj" for name in ("query", "key", "value")]
        query, key, value = _heads(graph, states, names, config)
        scores = graph(
            "Sum",
            graph("FusedMatMul", query, key, transB=1, alpha=scale),
            relative(query, names[1], "backwards"),
            graph("Transpose", relative(key, names[0], "forwards"), perm=[0, 1, 3, 2]),
        )
        attended = _attend(graph, scores, value, config)
        if number == layers - 1:  # only the first token reaches the classifier
            attended, states = (graph("Slice", each, [0], [2**31], [0], length) for each in (attended, states))
        states = _feed_forward(graph, attended, states, layer)
    logits = graph.dense(graph("Gelu", graph.dense(states, "pooler.dense")), "classifier")
    words = weights["deberta.embeddings.word_embeddings.weight"]

    def feed(ids: Array) -> dict[str, Array]:
        steps = _bucket(np.arange(-ids.shape[1], ids.shape[1]), buckets // 2, config["max_position_embeddings"])
        return {"embedded": words[ids].astype(np.float32), "forwards": buckets + steps, "backwards": buckets - steps}

    return Network(
        graph.serialised({"embedded": np.float32, "forwards": np.int64, "backwards": np.int64}, logits), feed
    )


def roberta_answerer(weights: Mapping[str, Array], config: Config) -> Network:
    """Gives each token's logits for starting and for ending the answer."""
    return _token_classifier(weights, config, "qa_outputs", first_position=config["pad_token_id"] + 1)


def bert_tagger(weights: Mapping[str, Array], config: Config) -> Network:
    """Gives each token's logits for its tags."""
    return _token_classifier(weights, config, "classifier", first_position=0)


def _token_classifier(weights: Mapping[str, Array], config: Config, head: str, first_position: int) -> Network:
    graph, body = Graph(weights, config["layer_norm_eps"]), config["model_type"]
    scale = (config["hidden_size"] / config["num_attention_heads"]) ** -0.5
    states = graph.normalised(_rows(graph, config), f"{body}.embeddings.LayerNorm")
    for number in range(config["num_hidden_layers"]):
        layer = f"{body}.encoder.layer.{number}"
        names = [f"{layer}.attention.self.{name}" for name in ("query", "key", "value")]
        query, key, value = _heads(graph, states, names, config)
        attended = _attend(graph, graph("FusedMatMul", query, key, transB=1, alpha=scale), value, config)
        states = _feed_forward(graph, attended, states, layer)
    shape = graph("Concat", graph("Shape", "embedded", end=2), [-1], axis=0)
    logits = graph("Reshape", graph.dense(states, head), shape)
    kinds = "word", "position", "token_type"
    words, places, segments = (weights[f"{body}.embeddings.{kind}_embeddings.weight"] for kind in kinds)
    places = places[first_position:] + segments[0]
    onnx = graph.serialised({"embedded": np.float32}, logits)
    return Network(onnx, lambda ids: {"embedded": words[ids] + places[: ids.shape[1]]})


def _rows(graph: Graph, config: Config) -> Value:
    return graph("Reshape", "embedded", [-1, config["hidden_size"]])


def _heads(graph: Graph, states: Value, layers: list[str], config: Config) -> list[Value]:
    """Projections, each by text, head, token and dimension."""
    shape = graph("Concat", graph("Shape", "embedded", end=2), [config["num_attention_heads"], -1], axis=0)
    quantised = graph.quantised(states)
    projected = (graph("Reshape", graph.linear(quantised, each), shape) for each in layers)
    return [graph("Transpose", each, perm=[0, 2, 1, 3]) for each in projected]


def _attend(graph: Graph, scores: Value, value: Value, config: Config) -> Value:
    attended = graph("Transpose", graph("MatMul", graph("Softmax", scores), value), perm=[0, 2, 1, 3])
    return graph("Reshape", attended, [-1, config["hidden_size"]])


def _feed_forward(graph: Graph, attended: Value, states: Value, layer: str) -> Value:
    states = graph.residual(attended, states, f"{layer}.attention.output")
    wide = graph.product(graph.quantised(states), f"{layer}.intermediate.dense")
    wide = graph("BiasGelu", wide, graph.weight(f"{layer}.intermediate.dense.bias"))
    return graph.residual(wide, states, f"{layer}.output")


def _bucket(distance: Array, exact: int, farthest: int) -> Array:
    """Distances above `exact` share buckets that grow geometrically."""
    far = (
        np.ceil(np.log(np.maximum(abs(distance), exact) / exact) / np.log((farthest - 1) / exact) * (exact - 1)) + exact
    )
    return np.where(abs(distance) <= exact, distance, np.sign(distance) * far).astype(np.int64)
