"""Writes ingest/ocr_weights from RapidOCR's models: `python -m fitting.ocr_weights`.

Their large matrix products are put in 8-bit integers, which processors multiply much faster.
"""

import numpy as np
from numpy.typing import NDArray

from ingest.layout.onnx_graph import RUNTIME_OPERATORS, Graph, Node, node
from ingest.layout.sessions import packaged
from ingest.ocr_models import WEIGHTS

ORIGINAL = "models/PP-OCRv6_{}_small.onnx"
# With an eighth bit, sums overflow on x86 processors that lack VNNI.
LARGEST_WEIGHT = 63
GELU = ("Identity", "Identity", "Div", "Erf", "Add", "Mul", "Mul")


def quantised(packed: bytes) -> bytes:
    """The pointwise layers of each block, and the recogniser's choice among its characters."""
    graph = Graph(packed)
    for run in graph.runs("Conv", "Add", *GELU, "Conv", "Add"):
        out = run[-1].output[0]
        graph.replace(
            run,
            node("Transpose", run[0].input[:1], f"{out}.rows", perm=[0, 2, 3, 1]),
            _product(graph, run[0], run[1], f"{out}.rows", f"{out}.wide"),
            node(f"{RUNTIME_OPERATORS}.Gelu", [f"{out}.wide"], f"{out}.gated"),
            _product(graph, run[-2], run[-1], f"{out}.gated", f"{out}.narrow"),
            node("Transpose", [f"{out}.narrow"], out, perm=[0, 3, 1, 2]),
        )
    for layer, bias, *_ in graph.runs("MatMul", "Add", "Identity", "Softmax"):
        graph.replace([layer, bias], _product(graph, layer, bias, layer.input[0], bias.output[0]))
    return graph.packed()


def _product(graph: Graph, layer: Node, bias: Node, source: str, out: str) -> Node:
    weights = graph.weights(layer.input[1])
    by_output = weights.T if layer.op_type == "MatMul" else weights[:, :, 0, 0]
    steps = np.abs(by_output).max(axis=1).clip(1e-9) / LARGEST_WEIGHT
    whole = rounded(by_output / steps[:, None]).clip(-LARGEST_WEIGHT, LARGEST_WEIGHT)
    inputs = [
        source,
        graph.constant(f"{out}.weights", whole.T.astype(np.int8)),
        graph.constant(f"{out}.steps", steps),
        "",  # no zero point
        graph.constant(f"{out}.bias", graph.weights(bias.input[1]).ravel()),
    ]
    return node(f"{RUNTIME_OPERATORS}.DynamicQuantizeMatMul", inputs, out)


def rounded(rows: NDArray[np.float32]) -> NDArray[np.float32]:
    """By largest remainders, so that each row keeps its sum.

    Most of a layer's inputs rest at one value, so an error in the sum would shift every output.
    """
    floors = np.floor(rows)
    remainders = rows - floors
    raised = np.rint(remainders.sum(axis=1, keepdims=True)).astype(int)
    descending = np.pad(np.sort(remainders, axis=1)[:, ::-1], [(0, 0), (0, 1)])
    whole: NDArray[np.float32] = floors + (remainders > np.take_along_axis(descending, raised, 1))
    return whole


if __name__ == "__main__":
    for job in ("det", "rec"):
        original = packaged("rapidocr", ORIGINAL.format(job)).read_bytes()
        packaged("ingest", WEIGHTS.format(job)).write_bytes(quantised(original))
