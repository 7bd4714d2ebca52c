"""An ONNX model that is edited between its file and its session.

The `onnx` package would add 20 MB to the install. Protobuf carries the fields that it does not
know through unchanged, so only the few that are edited are declared here.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from numpy.typing import NDArray

Node = Any
RUNTIME_OPERATORS = "com.microsoft"
# From onnx.proto: each field's number and type. A list marks a repeated field.
MESSAGES: dict[str, dict[str, tuple[int, str | list[str]]]] = {
    "Model": {"graph": (7, "Graph"), "opset_import": (8, ["Operators"])},
    "Operators": {"domain": (1, "string"), "version": (2, "int64")},
    "Graph": {"node": (1, ["Node"]), "initializer": (5, ["Tensor"]), "output": (12, ["Value"])},
    "Node": {
        "input": (1, ["string"]),
        "output": (2, ["string"]),
        "op_type": (4, "string"),
        "attribute": (5, ["Attribute"]),
        "domain": (7, "string"),
    },
    "Attribute": {
        "name": (1, "string"),
        "f": (2, "float"),
        "ints": (8, ["int64"]),
        "type": (20, "int32"),
    },
    "Tensor": {
        "dims": (1, ["int64"]),
        "data_type": (2, "int32"),
        "name": (8, "string"),
        "raw_data": (9, "bytes"),
    },
    "Value": {"name": (1, "string")},
}
FLOAT, INTS = 1, 7  # types of attribute
DATA_TYPES = {"<f4": 1, "|i1": 3}


class Graph:
    def __init__(self, packed: bytes) -> None:
        self._model = _message("Model").FromString(packed)
        self._model.opset_import.add(domain=RUNTIME_OPERATORS, version=1)
        self._graph = self._model.graph
        self._tensors = {tensor.name: tensor for tensor in self._graph.initializer}
        self.nodes: list[Node] = list(self._graph.node)

    def weights(self, name: str) -> NDArray[np.float32]:
        tensor = self._tensors[name]
        return np.frombuffer(tensor.raw_data, "<f4").reshape(tensor.dims)

    def constant(self, name: str, values: NDArray[Any]) -> str:
        kind = DATA_TYPES[values.dtype.str]
        self._tensors[name] = _message("Tensor")(
            name=name, dims=values.shape, data_type=kind, raw_data=values.tobytes()
        )
        return name

    def runs(self, *operators: str) -> Iterator[list[Node]]:
        """Each stretch of nodes with these operators, in this order."""
        nodes, kinds = list(self.nodes), tuple(each.op_type for each in self.nodes)
        for at in range(len(nodes)):
            if kinds[at : at + len(operators)] == operators:
                yield nodes[at : at + len(operators)]

    def replace(self, old: Sequence[Node], *new: Node) -> None:
        at = next(at for at, each in enumerate(self.nodes) if each is old[0])
        self.nodes[at : at + len(old)] = new

    def packed(self, outputs: Sequence[str] = ()) -> bytes:
        """With only the nodes and weights that lead to the outputs, which default to its own."""
        if outputs:
            del self._graph.output[:]
            self._graph.output.extend(_message("Value")(name=name) for name in outputs)
        needed, nodes = {output.name for output in self._graph.output}, []
        for each in reversed(self.nodes):
            if not needed.isdisjoint(each.output):
                needed.update(each.input)
                nodes.append(each)
        del self._graph.node[:], self._graph.initializer[:]
        self._graph.node.extend(reversed(nodes))
        self._graph.initializer.extend(t for name, t in self._tensors.items() if name in needed)
        return bytes(self._model.SerializeToString())


def node(
    operator: str, inputs: Sequence[str], output: str, **attributes: float | list[int]
) -> Node:
    """An operator outside the standard is named with its domain."""
    domain, _, kind = operator.rpartition(".")
    made = _message("Node")(op_type=kind, domain=domain, input=inputs, output=[output])
    for name, value in attributes.items():
        if isinstance(value, list):
            made.attribute.add(name=name, type=INTS, ints=value)
        else:
            made.attribute.add(name=name, type=FLOAT, f=value)
    return made


@cache
def _message(name: str) -> Any:
    return message_factory.GetMessageClass(_schema().FindMessageTypeByName(name))


@cache
def _schema() -> Any:
    field = descriptor_pb2.FieldDescriptorProto
    file = descriptor_pb2.FileDescriptorProto(name="onnx")
    for name, fields in MESSAGES.items():
        message = file.message_type.add(name=name)
        for label, (number, kind) in fields.items():
            added = message.field.add(name=label, number=number, label=field.LABEL_OPTIONAL)
            if isinstance(kind, list):
                kind, added.label = kind[0], field.LABEL_REPEATED
            if kind in MESSAGES:
                added.type_name = kind
            else:
                added.type = field.Type.Value(f"TYPE_{kind.upper()}")
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return pool
