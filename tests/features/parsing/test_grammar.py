import gzip
import json
import math
import random
import tracemalloc

import pytest

from sysselect.features.exceptions import InputError
from sysselect.features.parsing import grammar as grammar_module
from sysselect.features.parsing import load_grammar, parse_statistics
from sysselect.features.parsing.grammar import MAX_GRAMMAR_BYTES, MAX_SYMBOLS, Kind
from sysselect.features.parsing.pcfg import PcfgParser

TREES = "(S (NP (N dogs)) (VP (V chase) (NP (D the) (A old) (N cats))) (. .)) (S (NP (N cats)) (VP (V sleep)))"
SUFFIXES = ["", ".gz", ".bz2", ".xz", ".zst"]


@pytest.fixture
def content(grammar_of):
    return json.loads(gzip.decompress(grammar_of(TREES).to_bytes()))


@pytest.fixture
def load(tmp_path):
    def write_and_load(content):
        path = tmp_path / "grammar"
        path.write_bytes(gzip.compress(json.dumps(content).encode()))
        return load_grammar(path)

    return write_and_load


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_trained_grammar_opens_whatever_it_was_named(command, grammar_of, tmp_path, suffix):
    (tmp_path / "trees").write_text(TREES)
    path = tmp_path / f"grammar{suffix}"
    assert command("train", "grammar", tmp_path / "trees", "-o", path).status == 0
    assert load_grammar(path) == grammar_of(TREES)
    assert load_grammar(path.rename(tmp_path / "renamed.xz")) == grammar_of(TREES)


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize(
    "data",
    [b"", b"plain text", b"\x1f\x8b broken", b"\xfd7zXZ\0 broken", b"\x28\xb5\x2f\xfd broken", b'{"x":' + b"[" * 10**5],
    ids=["empty", "text", "gzip", "xz", "zstd", "nested"],
)
def test_a_file_that_is_no_grammar_is_refused(tmp_path, suffix, data):
    path = tmp_path / f"grammar{suffix}"
    path.write_bytes(data)
    with pytest.raises(InputError, match=r"cannot read the grammar.*sysselect train grammar"):
        load_grammar(path)


@pytest.mark.parametrize(
    "damage",
    [
        {"version": 2},
        {"binary": [[999, 0, 0, 1]]},
        {"binary": [[0, 0, 1]]},
        {"unary": [[0, 0, 1]]},
        {"words": {}},
        {"roots": {"0": 0}},
        {"roots": {"-1": 1}},
        {"symbols": [[Kind.PHRASE, ["S"], ""]], "roots": {"0": 1}, "binary": [], "unary": [], "words": {}},
    ],
)
def test_a_damaged_grammar_is_refused(content, load, damage):
    with pytest.raises(InputError, match="cannot read the grammar"):
        load(content | damage)


def test_a_grammar_needs_a_tag_at_the_edge_of_a_sentence(content, load):
    content["before"]["N"] |= content["before"].pop("")
    with pytest.raises(InputError, match="edge of a sentence"):
        load(content)


def test_a_small_file_cannot_expand_without_bound(tmp_path):
    path = tmp_path / "grammar"
    path.write_bytes(gzip.compress(b" " * 2**24) * 64)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="holds more than"):
            load_grammar(path)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 4 * MAX_GRAMMAR_BYTES


def test_a_grammar_cannot_ask_for_a_huge_table_of_symbols(content, load):
    content["symbols"] += [content["symbols"][-1]] * MAX_SYMBOLS
    with pytest.raises(InputError, match="symbols, and the parser takes at most"):
        load(content)


@pytest.mark.parametrize("limit", ["MAX_GRAMMAR_BYTES", "MAX_SYMBOLS", "MAX_TAGS", "MAX_WORD_TAG_PAIRS"])
def test_training_gives_no_file_that_would_be_refused(grammar_of, monkeypatch, limit):
    monkeypatch.setattr(grammar_module, limit, 3)
    with pytest.raises(InputError, match="the grammar cannot be used"):
        grammar_of(TREES).to_bytes()


def damage_somewhere(node, chance):
    """Delete or change one member of a list or a dict, at any depth."""
    key = chance.choice(list(node) if isinstance(node, dict) else range(len(node)))
    if isinstance(node[key], list | dict) and node[key] and chance.random() < 0.85:
        damage_somewhere(node[key], chance)
    elif chance.random() < 0.4:
        del node[key]
    else:
        node[key] = chance.choice([-1, 0, 1, 2, 3, 7, 12, 2**52, 2**70, "", "N", [], {}, None])


@pytest.mark.filterwarnings("error")
def test_a_grammar_with_any_damage_is_refused_or_gives_finite_scores(content, load):
    chance = random.Random(0)
    accepted = 0
    for _ in range(600):
        damaged = json.loads(json.dumps(content))
        damage_somewhere(damaged, chance)
        try:
            parser = PcfgParser(load(damaged))
        except InputError:
            continue
        accepted += 1
        found = parse_statistics(parser, ["dogs chase the old cats .", "cats sleep", "new " * 64], "en")
        assert all(math.isfinite(value) for values in found.values() for value in values)
    assert 50 < accepted < 550
