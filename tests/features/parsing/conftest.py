import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from sysselect.features.parsing import load_parser, train_grammar


@pytest.fixture(scope="session")
def english():
    return load_parser("pcfg", "en")


@pytest.fixture(scope="session")
def grammar_of(tmp_path_factory):
    """Train a grammar on a treebank given as text."""

    def train(treebank, **settings):
        path = tmp_path_factory.mktemp("treebank") / "trees.mrg"
        path.write_text(treebank, encoding="utf-8")
        return train_grammar([path], **settings)

    return train


@pytest.fixture
def check_turns(monkeypatch):
    """Check that threads get a parser's usual results, and are never inside a method of its back end together."""

    def check(parser, back_end, method):
        batches = [[f"We saw {count} cats.", "We left."] for count in range(8)]
        expected = [list(parser.parse(batch)) for batch in batches]
        original = getattr(back_end, method)
        inside = []
        crowds = []

        def watched(*arguments, **keywords):
            inside.append(None)
            time.sleep(0.01)
            crowds.append(len(inside))
            yield from original(*arguments, **keywords)
            inside.pop()

        monkeypatch.setattr(back_end, method, watched)
        with ThreadPoolExecutor(4) as threads:
            assert list(threads.map(lambda batch: list(parser.parse(batch)), batches)) == expected
        assert set(crowds) == {1}

    return check
