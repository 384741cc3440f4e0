"""Sentence embeddings from a small local model, for `search --semantic`."""

from collections.abc import Sequence
from typing import Any

from analyzer.base import cache
from analyzer.base.errors import LearnError
from analyzer.base.evidence import fingerprint

MODEL = "Xenova/all-MiniLM-L6-v2"
# A branch can be moved to other weights, and then stored vectors would mean nothing.
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_BATCH = 32
# Below this cosine, two texts have nothing to do with each other.
_RELATED = 0.2


def nearest(query: str, texts: Sequence[str], cache_name: str, limit: int) -> list[int]:
    """The positions of the texts that are closest in meaning, the closest first."""
    try:
        import numpy
        import onnxruntime
        import tokenizers
        from huggingface_hub import hf_hub_download
    except ImportError:
        raise LearnError(
            "--semantic needs the optional extra. In a checkout, run: pip install '.[semantic]'"
        ) from None

    def fetch(name: str) -> Any:
        try:
            return hf_hub_download(MODEL, name, revision=REVISION, local_files_only=True)
        except OSError:
            return hf_hub_download(MODEL, name, revision=REVISION)

    try:
        tokenizer = tokenizers.Tokenizer.from_file(fetch("tokenizer.json")).compile()
        session = onnxruntime.InferenceSession(fetch("onnx/model.onnx"))
    except Exception as error:  # The hub's clients raise many kinds.
        raise LearnError(f"Cannot load {MODEL}: {error}. Search without --semantic.") from None

    def embed(batch: Sequence[str]) -> Any:
        encoded = tokenizer.encode_batch(
            [text.encode("utf-8", "replace").decode() for text in batch]
        )
        # The model's tokenizer cuts and pads every text to 128 tokens.
        ids = numpy.array([each.ids for each in encoded], dtype="int64")
        mask = numpy.array([each.attention_mask for each in encoded], dtype="int64")
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
        summed = (session.run(None, inputs)[0] * mask[..., None]).sum(axis=1)
        return (summed / numpy.linalg.norm(summed, axis=1, keepdims=True)).astype("float32")

    vectors: dict[str, bytes] = cache.load(cache_name, REVISION) or {}
    new = [text for text in dict.fromkeys(texts) if fingerprint(text) not in vectors]
    for start in range(0, len(new), _BATCH):
        batch = new[start : start + _BATCH]
        vectors |= {fingerprint(t): v.tobytes() for t, v in zip(batch, embed(batch), strict=True)}
    if new:
        cache.save(cache_name, REVISION, vectors)
    if not texts:
        return []
    joined = b"".join(vectors[fingerprint(text)] for text in texts)
    cosines = numpy.frombuffer(joined, "float32").reshape(len(texts), -1) @ embed([query])[0]
    return [int(at) for at in numpy.argsort(-cosines)[:limit] if cosines[at] >= _RELATED]
