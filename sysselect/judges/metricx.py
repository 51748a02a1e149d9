"""`metricx:MODEL`: the quality estimation models of MetricX-23 and MetricX-24 (Juraska et al. 2023, 2024).

Each is an mT5 whose logit for one token, at the decoder's first step, is an error score. The constants are those of
github.com/google-research/metricx.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sysselect.features.exceptions import InputError, import_extra
from sysselect.judges.backend import Backend, Languages, Pair
from sysselect.judges.versions import local_model, version_of

SCORE_TOKEN = 250_089
"""This is `<extra_id_10>` in mT5's vocabulary."""
WORST_SCORE = 25.0
"""The scores are MQM error points, which MetricX clips to the range from 0 to this."""
TOKENIZER = "google/mt5-xl"
"""The published models come without a tokenizer, and all sizes of mT5 share this one."""
TOKENIZER_FILES = ("spiece.model", "tokenizer.json")


class InputFormat(NamedTuple):
    """How a generation of MetricX was shown its input in training, and at most how many tokens of it."""

    template: str
    max_tokens: int


FORMATS = {
    "23": InputFormat("candidate: {text} source: {source}", 1024),
    "24": InputFormat("source: {source} candidate: {text}", 1536),
}


class MetricXBackend(Backend):
    """Scores with the MetricX `model`, a name on the Hugging Face hub or a folder, and negates its error points."""

    name = "metricx"
    needs_source = True

    def __init__(self, model: str) -> None:
        self._folder = local_model(model)
        if self._folder is not None and not self._folder.is_dir():
            raise InputError(f"{model} is a file; the metricx judge needs the folder that holds config.json")
        self._model = str(self._folder or model)
        self._format = _format_of(self._model)
        self._loaded: tuple[Any, Any] | None = None

    def identity(self) -> object:
        return (self.name, self._format, version_of(self._folder) if self._folder else self._model)

    def score(self, pairs: Sequence[Pair]) -> Iterator[dict[Pair, float]]:
        if self._loaded is None:
            self._loaded = self._load()
        tokenizer, network = self._loaded
        # Texts go one at a time, as in MetricX's own examples, so that no score depends on its neighbours' padding.
        for source, text in pairs:
            prompt = self._format.template.format(source=source, text=text)
            tokens = tokenizer(prompt, max_length=self._format.max_tokens, truncation=True)["input_ids"]
            # The models were trained without the end-of-sequence token.
            yield {(source, text): -_error_points(network, tokens[:-1])}

    def close(self, abort: bool) -> None:
        self._loaded = None

    def _load(self) -> tuple[Any, Any]:
        torch = import_extra("torch", "metricx")
        transformers = import_extra("transformers", "metricx")
        import_extra("sentencepiece", "metricx")
        has_tokenizer = self._folder is not None and any((self._folder / name).exists() for name in TOKENIZER_FILES)
        verbosity = transformers.logging.get_verbosity()
        transformers.logging.set_verbosity_error()
        try:
            config = transformers.AutoConfig.from_pretrained(self._model, trust_remote_code=False)
            if config.model_type != "mt5" or config.vocab_size <= SCORE_TOKEN:
                raise ValueError("it is not an mT5 with the full vocabulary")
            network, report = transformers.MT5ForConditionalGeneration.from_pretrained(
                self._model, config=config, output_loading_info=True
            )
            if report["missing_keys"]:
                raise ValueError(f"it lacks weights, such as {min(report['missing_keys'])}")
            tokenizer = transformers.AutoTokenizer.from_pretrained(
                self._model if has_tokenizer else TOKENIZER, trust_remote_code=False
            )
            return tokenizer, network.to("cuda" if torch.cuda.is_available() else "cpu").eval()
        except Exception as error:
            # The loaders of the several file formats share no class of error.
            raise InputError(f"the MetricX model {self._model} cannot be loaded: {error}") from error
        finally:
            transformers.logging.set_verbosity(verbosity)


def open_backend(argument: str, languages: Languages) -> Backend:
    """Make the judge for the model `argument`. MetricX needs no `languages`."""
    return MetricXBackend(argument)


def _format_of(model: str) -> InputFormat:
    """Tell the generation by the model's name, since the files of both look alike."""
    for part in reversed(Path(model.lower()).parts):
        named = re.search(r"metricx[-_]?(\d\d)(?!\d)", part)
        if named is None:
            continue
        if named[1] not in FORMATS:
            raise InputError(f"the metricx judge runs MetricX-23 and MetricX-24, and {model} is neither")
        if named[1] == "23" and "qe" not in part:
            raise InputError(f"{model} needs references; use a QE model, such as google/metricx-23-qe-large-v2p0")
        return FORMATS[named[1]]
    raise InputError(
        f"MetricX-23 and MetricX-24 read their input differently, and the name {model} does not say which it is; "
        "put metricx-23-qe or metricx-24 in the name of its folder"
    )


def _error_points(network: Any, tokens: list[int]) -> float:
    import torch

    with torch.inference_mode():
        inputs = torch.tensor([tokens], device=network.device)
        start = torch.zeros_like(inputs[:, :1])
        logits = network(input_ids=inputs, decoder_input_ids=start, use_cache=False).logits
        return float(logits[0, 0, SCORE_TOKEN].clamp(0, WORST_SCORE))
