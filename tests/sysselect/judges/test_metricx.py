"""The metricx judge with a tiny random mT5, against the input and output that MetricX's repository describes."""

import shutil

import pytest

from sysselect.features.exceptions import InputError
from sysselect.judges import open_judge

EXTRA_ID_10 = 250089


@pytest.fixture(scope="module")
def tiny(tmp_path_factory, train_pieces):
    """Give a model's folder, and a function for its unclipped score that uses neither our code nor the same head."""
    torch = pytest.importorskip("torch")
    transformers = pytest.importorskip("transformers")
    folder = tmp_path_factory.mktemp("model")
    pieces = train_pieces(folder / "spiece.model", pad_id=0, eos_id=1, unk_id=2, bos_id=-1)
    torch.manual_seed(0)
    config = transformers.MT5Config(
        vocab_size=250112, d_model=8, d_kv=4, d_ff=16, num_layers=2, num_heads=2, tie_word_embeddings=False
    )
    network = transformers.MT5ForConditionalGeneration(config).eval()

    def state(text, limit=None):
        with torch.no_grad():
            encoded = network.encoder(input_ids=torch.tensor([pieces.encode(text)[:limit]]))[0]
            return network.decoder(input_ids=torch.tensor([[0]]), encoder_hidden_states=encoded)[0][0, 0]

    def save(target, typical_score):
        typical = state("source: Hello candidate: Hallo")
        head = typical * typical_score / (typical @ typical)
        network.lm_head.weight.data[EXTRA_ID_10] = head
        network.save_pretrained(target, safe_serialization=False)
        shutil.copy(folder / "spiece.model", target)
        (target / "tokenizer_config.json").write_text('{"tokenizer_class": "T5Tokenizer", "extra_ids": 0}')
        return lambda text, limit=None: float(state(text, limit) @ head)

    return save


@pytest.mark.parametrize(
    ("name", "template", "limit"),
    [
        ("metricx-23-qe-large-v2p0", "candidate: {1} source: {0}", 1024),
        ("metricx-24-hybrid-large-v2p6", "source: {0} candidate: {1}", 1536),
    ],
)
def test_the_score_is_the_negated_logit_for_the_published_input(ask, tiny, sentences, tmp_path, name, template, limit):
    raw_score = tiny(tmp_path / name, 12)
    pairs = [*sentences, ("Hello {0}", "Hallo"), tuple(" ".join(side * 30) for side in zip(*sentences, strict=True))]
    # The limit counts the end-of-sequence token, which is then dropped.
    expected = [raw_score(template.format(*pair), limit - 1) for pair in pairs]
    assert all(0 < score < 25 for score in expected)
    assert max(expected) - min(expected) > 0.1
    assert ask(f"metricx:{tmp_path / name}", pairs) == pytest.approx([-score for score in expected], abs=1e-3)


def test_scores_are_clipped_and_new_weights_are_asked_again(ask, tiny, tmp_path):
    folder = tmp_path / "metricx-24"
    for raw, clipped in [(40, -25), (-3, 0)]:
        tiny(folder, raw)
        assert ask(f"metricx:{folder}", [("Hello", "Hallo")]) == [clipped]


def test_a_hub_name_is_loaded_with_the_tokenizer_of_mt5(ask, tiny, tmp_path, monkeypatch):
    hub = tmp_path / "hub"
    for name in ("metricx-24-hybrid-large-v2p6", "mt5-xl"):
        tiny(hub / f"models--google--{name}" / "snapshots" / ("0" * 40), 12)
        (hub / f"models--google--{name}" / "refs").mkdir()
        (hub / f"models--google--{name}" / "refs" / "main").write_text("0" * 40)
    next(hub.glob("*metricx*/snapshots/*/spiece.model")).unlink()
    monkeypatch.setattr("transformers.utils.hub.TRANSFORMERS_CACHE", str(hub))
    monkeypatch.setattr("transformers.utils.hub._is_offline_mode", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert ask("metricx:google/metricx-24-hybrid-large-v2p6", [("Hello", "Hallo")]) == pytest.approx([-12], abs=1e-3)


def test_missing_or_damaged_weights_are_refused(ask, tiny, tmp_path):
    import torch

    folder = tmp_path / "metricx-24"
    tiny(folder, 12)
    weights = torch.load(folder / "pytorch_model.bin")
    del weights["lm_head.weight"]
    torch.save(weights, folder / "pytorch_model.bin")
    with pytest.raises(InputError, match="lacks weights"):
        ask(f"metricx:{folder}", [("a", "b")])
    (folder / "pytorch_model.bin").write_text("rubbish")
    with pytest.raises(InputError, match="cannot be loaded"):
        ask(f"metricx:{folder}", [("a", "b")])


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("google/metricx-23-xl-v2p0", "needs references"),
        ("google/metricx-25-12b", "is neither"),
        ("google/mt5-small", "does not say which"),
        ("./metricx-24-missing", "does not exist"),
    ],
)
def test_an_unsuitable_model_is_refused_before_any_download(model, message):
    with pytest.raises(InputError, match=message):
        open_judge(f"metricx:{model}", None, None)
