import gzip
from pathlib import Path

import msgspec

import sysselect
from sysselect.model.migration import migrate


def test_a_model_of_format_1_still_opens_and_chooses_the_same():
    folder = Path(__file__).parent / "released"
    test = folder / "test"
    context = {"source": test / "source.txt", "documents": test / "docs.txt"}
    chosen = sysselect.combine(
        sorted(test.glob("systems/*")), model=folder / "format-1.model", fuse=True, **context
    ).texts
    assert chosen == (folder / "format-1.txt").read_text(encoding="utf-8").splitlines()


def test_a_model_of_format_1_opens_whole():
    path = Path(__file__).parent / "released/format-1.model"
    stored = msgspec.msgpack.decode(gzip.decompress(path.read_bytes().partition(b"\n")[2]))
    model = sysselect.load_model(path)
    assert model.weights == stored["weights"]
    assert model.ensemble.votes == stored["panel"]["votes"]
    assert list(model.states) == list(stored["states"])


def test_a_language_models_features_lose_its_file_name_and_keep_their_order():
    weights = {"lm.1.de.arpa.logprob": 1.0, "lm.1.de.arpa.unknown": 2.0, "lm.logprob": 3.0, "lm.2.x.logprob": 4.0}
    migrated = migrate({"weights": weights}, "selection", 1)["weights"]
    assert list(migrated.items()) == [("lm.1.logprob", 1), ("lm.1.unknown", 2), ("lm.logprob", 3), ("lm.2.logprob", 4)]
