"""Run by COMET's Python in a folder with pairs.json and encoder/: build tiny checkpoints and note COMET's scores."""

import json
from pathlib import Path

import pytorch_lightning as lightning
import torch
import yaml
from comet import load_from_checkpoint
from comet.models import RegressionMetric, UnifiedMetric
from transformers import XLMRobertaConfig, XLMRobertaTokenizerFast

encoder = str(Path("encoder").absolute())
tokenizer = XLMRobertaTokenizerFast(f"{encoder}/sentencepiece.bpe.model")
tokenizer.save_pretrained(encoder)
sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
config = XLMRobertaConfig(vocab_size=len(tokenizer), max_position_embeddings=514, initializer_range=0.5, **sizes)
config.save_pretrained(encoder)

torch.manual_seed(0)
shared = {"pretrained_model": encoder, "hidden_sizes": [8], "load_pretrained_weights": False}
models = {
    "kiwi": UnifiedMetric(input_segments=["mt", "src"], word_layer=2, **shared),
    "with-references": RegressionMetric(**shared),
}
for name, model in models.items():
    Path(name, "checkpoints").mkdir(parents=True)
    Path(name, "hparams.yaml").write_text(yaml.safe_dump(dict(model.hparams)))
    checkpoint = {
        "state_dict": model.state_dict(),
        "hyper_parameters": dict(model.hparams),
        "pytorch-lightning_version": lightning.__version__,
    }
    torch.save(checkpoint, Path(name, "checkpoints", "model.ckpt"))

samples = [{"src": source, "mt": text} for source, text in json.loads(Path("pairs.json").read_text())]
scores = load_from_checkpoint("kiwi/checkpoints/model.ckpt").predict(samples, gpus=0).scores
Path("scores.json").write_text(json.dumps(scores))
