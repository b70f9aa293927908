"""Runs the embedding model in ONNX Runtime, as the baseline of the `embed` benchmarks.

Each line of input is a JSON request, and is answered with a line of JSON.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

ORIGINAL = "sentence-transformers/all-MiniLM-L6-v2"
CONVERTED = "Xenova/all-MiniLM-L6-v2"
MAX_TOKENS = 256
BATCH_TEXTS = 32


class Model:
    def __init__(self, weights: str, tokenizer: str, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        # Otherwise its idle threads keep spinning during the other side's turn.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self.session = onnxruntime.InferenceSession(weights, options)
        settings = Tokenizer.from_file(tokenizer)
        settings.padding = None
        settings.truncation = Truncation(MAX_TOKENS)
        self.tokenizer = settings.compile()

    def embed(self, texts: list[str]) -> NDArray[np.float32]:
        """Batches texts of like length together, so that little time goes on padding."""
        tokens = [encoding.ids for encoding in self.tokenizer.encode_batch(texts)]
        order = sorted(range(len(texts)), key=lambda index: len(tokens[index]))
        vectors = np.empty((len(texts), 384), np.float32)
        for start in range(0, len(order), BATCH_TEXTS):
            batch = order[start : start + BATCH_TEXTS]
            ids = np.zeros((len(batch), len(tokens[batch[-1]])), np.int64)
            mask = np.zeros_like(ids)
            for row, index in enumerate(batch):
                ids[row, : len(tokens[index])] = tokens[index]
                mask[row, : len(tokens[index])] = 1
            inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": ids * 0}
            states = self.session.run(None, inputs)[0]
            sums = np.einsum("btd,bt->bd", states, mask.astype(np.float32))
            vectors[batch] = sums / np.linalg.norm(sums, axis=1, keepdims=True)
        return vectors


def main() -> None:
    threads = int(sys.argv[1])
    weights = hf_hub_download(CONVERTED, "onnx/model.onnx")
    tokenizer = hf_hub_download(ORIGINAL, "tokenizer.json")
    model = Model(weights, tokenizer, threads)
    for line in sys.stdin:
        request = json.loads(line)
        answer: object
        start = time.perf_counter()
        match request:
            case {"download": names}:
                paths = [hf_hub_download(ORIGINAL, name) for name in names]
                answer = str(Path(paths[0]).parent)
            case {"vectors": texts}:
                answer = model.embed(texts).tolist()
            case {"time": "open"}:
                opened = Model(weights, tokenizer, threads)
                answer = time.perf_counter() - start
                del opened
            case {"time": "embed", "texts": texts}:
                model.embed(texts)
                answer = time.perf_counter() - start
            case _:
                raise ValueError(f"unknown request: {line}")
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
