"""The `semantic` extra: how close a prompt is to each decision in meaning, by a small local model."""

import hashlib
import os
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from importlib.util import find_spec
from typing import Any

from mneme.decisions.config import ContextSettings
from mneme.errors import MnemeError
from mneme.model import Decision
from mneme.workspace.platforms import native

_FILES = ("tokenizer.json", "onnx/model.onnx")
_WORDS_PER_PASSAGE, _PASSAGES = 120, 6


def is_wanted(settings: ContextSettings) -> bool:
    if os.environ.get("MNEME_SEMANTIC", "").lower() in ("off", "0", "false") or settings.semantic is False:
        return False
    return bool(settings.semantic) or all(map(find_spec, ("onnxruntime", "tokenizers", "huggingface_hub", "numpy")))


class _Model:
    def __init__(self, tokenizer_file: str, weights_file: str) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        self._session = onnxruntime.InferenceSession(weights_file, options, providers=["CPUExecutionProvider"])
        self._tokenizer, self._truncation = Tokenizer.from_file(tokenizer_file).compile(), Truncation(256)
        self.fingerprint = f"{native.realpath(weights_file)}:{os.path.getmtime(weights_file)}"

    def embed(self, text: str) -> Any:
        import numpy

        tokens = self._tokenizer.encode(
            text.encode(errors="replace").decode(), padding=None, truncation=self._truncation
        )
        given = {"input_ids": tokens.ids, "attention_mask": tokens.attention_mask, "token_type_ids": tokens.type_ids}
        inputs = {
            entry.name: numpy.array([given[entry.name]], dtype=numpy.int64) for entry in self._session.get_inputs()
        }
        vector = self._session.run(None, inputs)[0][0].mean(axis=0)
        return vector / numpy.linalg.norm(vector)


@lru_cache(maxsize=2)
def _model(name: str, may_download: bool) -> _Model:
    if os.path.isdir(name):
        nested = native.join(name, _FILES[1])
        weights = nested if os.path.exists(nested) else native.join(name, "model.onnx")
        return _Model(native.join(name, _FILES[0]), weights)
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    looked_up = [try_to_load_from_cache(name, file) for file in _FILES]
    cached = [path for path in looked_up if isinstance(path, str)]
    if len(cached) == len(_FILES):
        return _Model(*cached)
    return _Model(*(hf_hub_download(name, file, local_files_only=not may_download) for file in _FILES))


class Embeddings:
    """Answers None until `build` has finished."""

    def __init__(self, decisions: Sequence[Decision], settings: ContextSettings, root: str) -> None:
        folder = native.join(root, native.expanduser(settings.model))
        self._decisions, self._name = decisions, folder if os.path.isdir(folder) else settings.model
        self._ready: tuple[_Model, list[Any]] | None = None

    def build(self, may_download: bool) -> None:
        try:
            model = _model(self._name, may_download)
            self._ready = model, [_vectors(model, decision) for decision in self._decisions]
        except Exception as error:  # The hub, the runtime and the tokenizer share no base class.
            message = (
                f"the model {self._name} could not be loaded ({type(error).__name__}), so search is by words alone"
            )
            remedy = "Install mneme-gate[semantic] and check `model`, or set `semantic = false` under [context]."
            raise MnemeError(message, remedy) from error

    def build_in_background(self, may_download: bool) -> None:
        def build() -> None:
            with suppress(MnemeError):  # `mneme search` reports it.
                self.build(may_download)

        threading.Thread(target=build, daemon=True).start()

    def similarities(self, query: str) -> list[float] | None:
        if self._ready is None:
            return None
        model, vectors = self._ready
        wanted = model.embed(query)
        return [round(float((passages @ wanted).max()), 4) for passages in vectors]


def _vectors(model: _Model, decision: Decision) -> Any:
    import numpy
    import platformdirs

    words = decision.body.split()[: _WORDS_PER_PASSAGE * _PASSAGES]
    parts = [" ".join(words[n : n + _WORDS_PER_PASSAGE]) for n in range(0, len(words), _WORDS_PER_PASSAGE)]
    passages = [f"{decision.title}. {text}" for text in (" ".join([decision.summary, *decision.guidance]), *parts)]
    digest = hashlib.sha256(repr((model.fingerprint, passages)).encode()).hexdigest()
    path = native.join(platformdirs.user_cache_dir("mneme"), "vectors", f"{digest}.npy")
    with suppress(OSError, ValueError, EOFError):
        return numpy.load(path)
    vectors = numpy.stack([model.embed(passage) for passage in passages])
    with suppress(OSError):  # The cache only saves time.
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        numpy.save(path, vectors)
    return vectors
