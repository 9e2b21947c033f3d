"""A job on another engine, in single precision: ENGINE METRIC MODEL FILE_OF_WEIGHTS THREADS FILE...

It times one call after the model is in memory.
"""

import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from timing import lines, report
from transformers import AutoTokenizer

BATCH = 16

engine, metric, model, weights, threads, *paths = sys.argv[1:]
tokenizer = AutoTokenizer.from_pretrained(model)


def load_encoder() -> Callable[[dict[str, np.ndarray]], np.ndarray]:
    if engine == "ONNX Runtime":
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = int(threads)
        session = onnxruntime.InferenceSession(weights, options)
        return lambda inputs: session.run(["hidden"], inputs)[0]
    # Importing OpenVINO would otherwise send usage statistics.
    sys.modules["openvino_telemetry"] = None
    import openvino

    settings = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": int(threads)}
    compiled = openvino.Core().compile_model(weights, "CPU", settings)
    return lambda inputs: compiled(inputs)["hidden"]


def encode(network: Callable, texts: list[str]) -> dict[str, np.ndarray]:
    """Each distinct text's output. Texts of like length share a batch, to save padding."""
    distinct = list(set(texts))
    space = " " if metric == "bertscore" else ""
    encoded = tokenizer([space + text.strip() for text in distinct]).input_ids
    by_length = sorted(zip(distinct, encoded, strict=True), key=lambda pair: len(pair[1]))
    outputs = {}
    for start in range(0, len(by_length), BATCH):
        batch = by_length[start : start + BATCH]
        padded = tokenizer.pad({"input_ids": [ids for _, ids in batch]}, return_tensors="np")
        hidden = network({"ids": padded.input_ids, "mask": padded.attention_mask})
        outputs.update((text, hidden[row, : len(ids)]) for row, (text, ids) in enumerate(batch))
    return outputs


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def similarity(hypothesis: np.ndarray, reference: np.ndarray) -> float:
    if metric == "embedding":
        return float(unit(hypothesis.mean(0)) @ unit(reference.mean(0)))
    cosines = unit(hypothesis) @ unit(reference).T
    precision = cosines.max(1)[1:-1].mean()
    recall = cosines.max(0)[1:-1].mean()
    return float(2 * precision * recall / (precision + recall))


def time_encoder() -> None:
    network = load_encoder()
    hyps, refs = map(lines, paths)

    def call() -> list[float]:
        outputs = encode(network, hyps + refs)
        pairs = zip(hyps, refs, strict=True)
        return [np.mean([similarity(outputs[hyp], outputs[ref]) for hyp, ref in pairs])]

    encode(network, ["Load the model."])
    report(call, list)


def time_llama_cpp() -> None:
    """The loss per token of a text that fits one window."""
    from llama_cpp import GGML_TYPE_F32, Llama

    text = Path(paths[0]).read_text("utf-8")
    sizes = {"n_ctx": 1024, "n_batch": 1024, "n_threads_batch": int(threads)}
    cache = {"type_k": GGML_TYPE_F32, "type_v": GGML_TYPE_F32}
    network = Llama(weights, logits_all=True, verbose=False, **sizes, **cache)

    def call() -> list[float]:
        ids = [tokenizer.bos_token_id, *tokenizer(text).input_ids]
        network.reset()
        network.eval(ids[:-1])
        logits = network.scores[: len(ids) - 1]
        largest = logits.max(1, keepdims=True)
        totals = np.log(np.exp(logits - largest).sum(1)) + largest[:, 0]
        return [(totals - logits[np.arange(len(logits)), ids[1:]]).mean(dtype=np.float64)]

    network.eval([1, 2])
    report(call, list)


if engine == "llama.cpp":
    time_llama_cpp()
else:
    time_encoder()
