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
