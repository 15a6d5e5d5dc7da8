"""Writes a transformer's weights into an ONNX graph whose linear layers multiply 8-bit integers.

Activations are quantised token by token. ONNX Runtime's own quantiser uses one scale for a batch, which drowns
DeBERTa's ordinary tokens beside its outliers, and makes a result depend on the other texts in the batch.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from scipy.linalg import hadamard

_MOST_WEIGHT = 63
"""Seven bits, since processors without VNNI add two products in 16 bits, and would overflow."""
_BLOCK = 64
_ROTATION = (hadamard(_BLOCK) / _BLOCK**0.5).astype(np.float32)
"""Turning activations and weights alike spreads their outliers over a block (QuaRot: Ashkboos et al., NeurIPS 2024)."""
_CONTRIBUTED = ("BiasGelu", "FusedMatMul", "MatMulIntegerToFloat")

Value = str
"""The name of a tensor in the graph."""
Array = NDArray[Any]


class Graph:
    def __init__(self, weights: Mapping[str, Array], epsilon: float) -> None:
        self._weights, self._epsilon = weights, epsilon
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def __call__(self, operator: str, *inputs: Value | ArrayLike, **attributes: Any) -> Value:
        """Adds a node. Inputs that are not values become constants."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        domain = "com.microsoft" if operator in _CONTRIBUTED else ""
        self._nodes.append(helper.make_node(operator, names, [f"v{len(self._nodes)}"], domain=domain, **attributes))
        return str(self._nodes[-1].output[0])

    def weight(self, name: str) -> Array:
        return self._weights[name].astype(np.float32)

    def quantised(self, rows: Value) -> tuple[Value, Value]:
        """Each row as bytes around 128, and its scale."""
        rows = self("Reshape", self("MatMul", self("Reshape", rows, [0, -1, _BLOCK]), _ROTATION), [0, -1])
        scale = self("Mul", self("ReduceMax", self("Abs", rows), [1], keepdims=0), np.float32(1 / 127))
        middle = self("Expand", np.uint8(128), self("Shape", scale))
        return self("QuantizeLinear", rows, scale, middle, axis=0), self("Unsqueeze", scale, [1])

    def product(self, quantised: tuple[Value, Value], layer: str) -> Value:
        """A linear layer without its bias."""
        matrix = self.weight(f"{layer}.weight")
        matrix = (matrix.reshape(-1, _BLOCK) @ _ROTATION).reshape(matrix.shape)
        scales = np.abs(matrix).max(axis=1) / _MOST_WEIGHT
        integers = np.rint(matrix / scales[:, None]).astype(np.int8).T
        unscaled = self("MatMulIntegerToFloat", quantised[0], integers, np.float32(1), scales, np.uint8(128))
        return self("Mul", unscaled, quantised[1])

    def dense(self, rows: Value, layer: str) -> Value:
        """A linear layer at full precision."""
        return self("Gemm", rows, self.weight(f"{layer}.weight"), self.weight(f"{layer}.bias"), transB=1)

    def residual(self, rows: Value, skipped: Value, block: str) -> Value:
        """The projection, residual connection and layer normalisation that end a block."""
        projected = self.linear(self.quantised(rows), f"{block}.dense")
        return self.normalised(self("Add", projected, skipped), f"{block}.LayerNorm")

    def linear(self, quantised: tuple[Value, Value], layer: str) -> Value:
        return self("Add", self.product(quantised, layer), self.weight(f"{layer}.bias"))

    def normalised(self, rows: Value | Array, layer: str) -> Value:
        parameters = self.weight(f"{layer}.weight"), self.weight(f"{layer}.bias")
        return self("LayerNormalization", rows, *parameters, epsilon=self._epsilon)

    def serialised(self, inputs: Mapping[str, type], output: Value) -> bytes:
        declared = [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(kind)), None)
            for name, kind in inputs.items()
        ]
        result = helper.make_tensor_value_info(output, TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, "transformer", declared, [result], self._constants)
        versions = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return bytes(helper.make_model(graph, opset_imports=versions, ir_version=9).SerializeToString())

    def _constant(self, value: ArrayLike) -> Value:
        self._constants.append(numpy_helper.from_array(np.asarray(value), f"c{len(self._constants)}"))
        return self._constants[-1].name
