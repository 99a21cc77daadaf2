"""Models of BERT's architecture on ONNX Runtime, straight from the weights that their makers publish.

Few multilingual encoders are published as ONNX, and exporting one takes PyTorch. So the graph is put together here.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from idiom_spark.execution.arrays import Array

ARCHITECTURES = ("bert", "roberta", "xlm-roberta", "camembert")
BLOCK = 128  # weights that share a scale when they are rounded to a byte each
MICROSOFT = "com.microsoft"  # the domain of ONNX Runtime's own operators


def can_run(config: dict[str, Any]) -> bool:
    return (
        config.get("model_type") in ARCHITECTURES
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
    )


class Bert:
    """Gives each token's mean vector in the `depth` layers below the top one, which is not computed."""

    def __init__(self, folder: Path, config: dict[str, Any], depth: int, threads: int) -> None:
        import onnxruntime
        from safetensors import safe_open
        from tokenizers import Tokenizer

        if not (folder / "tokenizer.json").is_file():
            raise ValueError("its tokeniser's file, tokenizer.json, is missing")
        self.config, self.tokeniser = config, Tokenizer.from_file(str(folder / "tokenizer.json"))
        layers = range(1, max(config["num_hidden_layers"], 2))[-depth:]
        self.file = safe_open(folder / "model.safetensors", "numpy")
        self.names = {_plain_name(name): name for name in self.file.keys()}  # noqa: SIM118
        # RoBERTa's positions start after that of the padding.
        first = 0 if self.config["model_type"] == "bert" else self.config["pad_token_id"] + 1
        self.positions = self.weight("embeddings.position_embeddings.weight")[first:]
        self.positions += self.weight("embeddings.token_type_embeddings.weight")[0]
        # These are most of a multilingual model, so only the rows that a text needs are read.
        self.words = self.file.get_slice(self._name("embeddings.word_embeddings.weight"))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = threads, 3
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # The weights go to the session as they are. Inside the model's bytes they would be copied thrice.
        model = (graph := _Graph(self)).model(layers)
        self.constants = list(map(onnxruntime.OrtValue.ortvalue_from_numpy, graph.constants.values()))
        options.add_external_initializers(list(graph.constants), self.constants)
        self.session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])

    def _name(self, name: str) -> str:
        if name not in self.names:
            raise ValueError(f"its weights lack `{name}`")
        return self.names[name]

    def weight(self, name: str) -> Array:
        return self.file.get_tensor(self._name(name)).astype(np.float32, copy=False)

    def states(self, texts: Sequence[list[int]]) -> Iterator[Array]:
        """One text at a time needs no padding, and is no slower."""
        for ids in texts:
            embedded = np.concatenate([self.words[each : each + 1] for each in ids]) + self.positions[: len(ids)]
            yield np.concatenate(self.session.run(None, {"embedded": embedded[None].astype(np.float32)})).mean(axis=0)


def _plain_name(name: str) -> str:
    """A weight's name without the prefix of a model that has a head, and in today's spelling."""
    bare = name.removeprefix("roberta.").removeprefix("bert.")
    return bare.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias")


class _Graph:
    """Each method adds operators, and gives the name of their result."""

    def __init__(self, bert: Bert) -> None:
        self.weight, self.config = bert.weight, bert.config
        self.nodes: list[Any] = []
        self.constants: dict[str, Array] = {}

    def model(self, layers: Sequence[int]) -> bytes:
        from onnx import TensorProto, helper

        states = [self.normalised("embedded", "embeddings")]
        for number in range(max(layers)):
            states.append(self.layer(states[-1], f"encoder.layer.{number}"))
        shape = [1, "tokens", self.config["hidden_size"]]
        names = ["embedded", *(states[number] for number in layers)]
        given, *results = (helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name in names)
        constants = [
            TensorProto(
                name=name,
                dims=values.shape,
                data_type=helper.np_dtype_to_tensor_dtype(values.dtype),
                data_location=TensorProto.EXTERNAL,
                external_data=[{"key": "location", "value": name}],
            )
            for name, values in self.constants.items()
        ]
        graph = helper.make_graph(self.nodes, "bert", [given], results, constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(MICROSOFT, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString()

    def layer(self, state: str, name: str) -> str:
        heads = (self.dense(state, f"{name}.attention.self.{each}") for each in ("query", "key", "value"))
        mixed = self.add("MultiHeadAttention", *heads, domain=MICROSOFT, num_heads=self.config["num_attention_heads"])
        state = self.residual(state, mixed, f"{name}.attention.output")
        wide = self.add("Gelu", self.dense(state, f"{name}.intermediate.dense"), domain=MICROSOFT)
        return self.residual(state, wide, f"{name}.output")

    def residual(self, state: str, change: str, name: str) -> str:
        return self.normalised(self.add("Add", state, self.dense(change, f"{name}.dense")), name)

    def normalised(self, state: str, name: str) -> str:
        scale, bias = (self.weight(f"{name}.LayerNorm.{each}") for each in ("weight", "bias"))
        return self.add("LayerNormalization", state, scale, bias, epsilon=self.config["layer_norm_eps"])

    def dense(self, state: str, name: str) -> str:
        """A product in bytes, with a scale for each block, as a few dimensions are far larger than the others."""
        weights = self.weight(f"{name}.weight")
        rows, columns = weights.shape
        blocks = (np.pad(weights, ((0, 0), (0, -columns % BLOCK))) if columns % BLOCK else weights).reshape(
            rows, -1, BLOCK
        )
        scales = np.maximum(np.maximum(blocks.max(axis=2), -blocks.min(axis=2)), 1e-12) / 127
        blocks /= scales[..., None]
        blocks += 128.5
        rounded = blocks.astype(np.uint8)
        sizes = {"K": columns, "N": rows, "bits": 8, "block_size": BLOCK, "accuracy_level": 4}
        product = self.add("MatMulNBits", state, rounded, scales.ravel(), domain=MICROSOFT, **sizes)
        return self.add("Add", product, self.weight(f"{name}.bias"))

    def add(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        from onnx import helper

        names = []
        for each in inputs:
            names.append(each if isinstance(each, str) else f"constant{len(self.constants)}")
            if not isinstance(each, str):
                self.constants[names[-1]] = each
        self.nodes.append(helper.make_node(operator, names, [f"value{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]
