"""Embeds texts one at a time with a peer, and prints the median time as JSON.

usage: embed_peer.py onnx|sentence-transformers < TEXTS    (each text ends in a zero byte)
"""

import json
import os
import sys
import time
from collections.abc import Callable
from importlib import import_module
from statistics import median

MODEL = "all-MiniLM-L6-v2"


def onnx() -> Callable[[str], object]:
    np, runtime = import_module("numpy"), import_module("onnxruntime")
    download = import_module("huggingface_hub").hf_hub_download
    tokenizer = import_module("tokenizers").Tokenizer.from_file(
        download(f"Xenova/{MODEL}", "tokenizer.json")
    )
    tokenizer.no_padding()
    options = runtime.SessionOptions()
    options.intra_op_num_threads = len(os.sched_getaffinity(0))
    session = runtime.InferenceSession(
        download(f"Xenova/{MODEL}", "onnx/model_quantized.onnx"), options
    )

    def embed(text: str) -> object:
        ids = np.array([tokenizer.encode(text).ids])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        total = session.run(None, inputs)[0][0].sum(axis=0)
        return total / np.linalg.norm(total)

    return embed


def sentence_transformers() -> Callable[[str], object]:
    model = import_module("sentence_transformers").SentenceTransformer(
        f"sentence-transformers/{MODEL}", device="cpu"
    )
    embed: Callable[[str], object] = model.encode
    return embed


def main() -> None:
    embed = onnx() if sys.argv[1] == "onnx" else sentence_transformers()
    seconds = []
    for text in sys.stdin.read().removesuffix("\0").split("\0"):
        start = time.perf_counter()
        embed(text)
        seconds.append(time.perf_counter() - start)
    print(json.dumps({"seconds": median(seconds)}))


if __name__ == "__main__":
    main()
