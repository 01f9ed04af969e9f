"""Write the image tower as two ONNX graphs without weights: in 8 bits for processors, in float32 for GPUs."""

import itertools

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from geocap.captioner.subject.encoder import FLOAT_GRAPH, INT8_GRAPH
from geocap.captioner.subject.tower.layout import HEADS, LAYERS, PATCH, PICTURE_SIZE, TOKENS, WIDTH, tensor_shapes
from geocap.captioner.subject.tower.quantization import float_weights, int8_weights

# Old enough for ONNX Runtime 1.23, the last one for Intel Macs.
OPSET, IR_VERSION = 18, 8
RUNTIME = "com.microsoft"
# GELU is never below -0.17, so its outputs need few of the 256 levels below zero.
GELU_ZERO, GELU_LEAST = 24, -0.17
SIGNED_ZERO = 128


class FloatTower:
    """Each method adds nodes, and returns the name of their result."""

    convert = staticmethod(float_weights)

    def __init__(self):
        self.nodes, self.constants, self.numbers = [], {}, itertools.count()

    def node(self, operator, *inputs, **attributes):
        output = f"t{next(self.numbers)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def constant(self, value, dtype=np.float32):
        name = f"{np.dtype(dtype)} {value}"
        self.constants[name] = numpy_helper.from_array(np.array(value, dtype), name)
        return name

    def operand(self, values, *, after_gelu=False):
        """`values` in the form that `product` takes."""
        return values

    def product(self, name, operand):
        return self.node("MatMul", operand, f"{name}.matrix")

    def linear(self, name, operand):
        return self.node("Add", self.product(name, operand), f"{name}.bias")

    def normalize(self, name, values):
        return self.node("LayerNormalization", values, f"{name}.weight", f"{name}.bias", epsilon=1e-6)

    def attend(self, name, asking, answering):
        operands = {"q": asking, "k": answering, "v": answering}
        parts = [self.linear(f"{name}.{part}_proj", operand) for part, operand in operands.items()]
        attended = self.node("MultiHeadAttention", *parts, num_heads=HEADS, domain=RUNTIME)
        return self.linear(f"{name}.out_proj", self.operand(attended))

    def feed(self, name, values):
        widened = self.product(f"{name}.fc1", self.operand(values))
        hidden = self.node("FastGelu", widened, f"{name}.fc1.bias", domain=RUNTIME)
        return self.linear(f"{name}.fc2", self.operand(hidden, after_gelu=True))

    def embed_patches(self, pixels):
        name = "embeddings.patch_embedding"
        patches = self.node("Conv", pixels, f"{name}.weight", f"{name}.bias", strides=[PATCH, PATCH])
        flat = self.node("Reshape", patches, self.constant([1, WIDTH, TOKENS], np.int64))
        return self.node("Add", self.node("Transpose", flat, perm=[0, 2, 1]), "embeddings.position_embedding.weight")

    def embed(self, pixels):
        tokens = self.embed_patches(pixels)
        for layer in LAYERS:
            normal = self.operand(self.normalize(f"{layer}.layer_norm1", tokens))
            tokens = self.node("Add", tokens, self.attend(f"{layer}.self_attn", normal, normal))
            tokens = self.node("Add", tokens, self.feed(f"{layer}.mlp", self.normalize(f"{layer}.layer_norm2", tokens)))
        # One learned query attends over the patches.
        normal = self.operand(self.normalize("post_layernorm", tokens))
        pooled = self.attend("head.attention", self.operand("head.probe"), normal)
        return self.node("Add", pooled, self.feed("head.mlp", self.normalize("head.layernorm", pooled)))

    def model(self):
        pixels = helper.make_tensor_value_info("pixels", TensorProto.FLOAT, [1, 3, PICTURE_SIZE, PICTURE_SIZE])
        embedding = helper.make_tensor_value_info(self.embed("pixels"), TensorProto.FLOAT, [1, 1, WIDTH])
        stand_ins = ((name, np.ones(shape, np.float32)) for name, shape in tensor_shapes().items())
        weights = [given_later(name, tensor) for name, tensor in self.convert(stand_ins)]
        graph = helper.make_graph(self.nodes, "tower", [pixels], [embedding], [*weights, *self.constants.values()])
        opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid(RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION)


class Int8Tower(FloatTower):
    """Each token is rounded on a scale of its own.

    A few tokens hold values a hundred times the others', so one scale for a whole picture rounds the rest to nothing.
    """

    convert = staticmethod(int8_weights)

    def operand(self, values, *, after_gelu=False):
        zero = GELU_ZERO if after_gelu else SIGNED_ZERO
        sizes = values if after_gelu else self.node("Abs", values)
        largest = self.node("ReduceMax", sizes, self.constant([-1], np.int64))
        least_step = -GELU_LEAST / zero if after_gelu else 1e-9
        steps = self.node("Max", self.node("Div", largest, self.constant(255 - zero)), self.constant(least_step))
        listed = self.node("Reshape", steps, self.constant([-1], np.int64))
        zeros = self.node("Expand", self.constant(zero, np.uint8), self.node("Shape", listed))
        return self.node("QuantizeLinear", values, listed, zeros, axis=1), steps, zero

    def product(self, name, operand):
        levels, steps, zero = operand
        inputs = levels, f"{name}.matrix", self.constant(1), f"{name}.scale", self.constant(zero, np.uint8)
        return self.node("Mul", self.node("MatMulIntegerToFloat", *inputs, domain=RUNTIME), steps)


def given_later(name, tensor):
    data_type = helper.np_dtype_to_tensor_dtype(tensor.dtype)
    weight = TensorProto(name=name, data_type=data_type, dims=tensor.shape, data_location=TensorProto.EXTERNAL)
    weight.external_data.add(key="location", value="none")
    return weight


if __name__ == "__main__":
    for path, tower in ((FLOAT_GRAPH, FloatTower()), (INT8_GRAPH, Int8Tower())):
        path.write_bytes(tower.model().SerializeToString())
