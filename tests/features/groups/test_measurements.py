from collections import Counter

import numpy as np
import pytest

import sysselect
from sysselect.features.groups import embeddings


@pytest.mark.parametrize("sample_work", [30_000, 100])
def test_an_untuned_run_encodes_each_text_once(monkeypatch, sample_work):
    encoded = Counter()

    class Encoder:
        def encode(self, texts, **options):
            encoded.update(texts)
            angles = np.array([len(text) for text in texts]) / 10
            return np.column_stack([np.sin(angles), np.cos(angles)])

    monkeypatch.setattr(embeddings, "_encoder", lambda name: Encoder())
    monkeypatch.setattr("sysselect.pipeline.chunks.SAMPLE_WORK", sample_work)
    systems = {word: [f"Das ist {word} Nummer {line}." for line in range(60)] for word in ("Haus", "Gebäude", "Bau")}
    sysselect.combine(systems, documents=[f"d{line // 5}" for line in range(60)], embeddings="any")
    assert encoded == Counter(text for lines in systems.values() for text in lines)
