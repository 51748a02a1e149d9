import gzip

import pytest

from sysselect.features.exceptions import InputError
from sysselect.features.parsing import SHIPPED_GRAMMAR, load_grammar, load_parser, train_grammar
from sysselect.features.parsing.pcfg import PcfgParser
from sysselect.features.parsing.treebank import read_treebank

GERMAN = "(VROOT (S (NP-SB (ART Der) (NN Hund)) (VVFIN schläft) (ADV hier)) ($. .))"


def test_function_tags_traces_and_escapes_are_removed(tmp_path):
    path = tmp_path / "wsj.mrg.gz"
    tree = "( (S (NP-SBJ-1 (-NONE- *)) (VP=2 (VB Go) (PRN (-LRB- -LRB-) (`` ``)))) )"
    path.write_bytes(gzip.compress(tree.encode()))
    [cleaned] = read_treebank(path)
    assert cleaned.pformat() == '(ROOT (S (VP (VB Go) (PRN (-LRB- () (`` ")))))'


def test_a_saved_grammar_parses_its_own_language(grammar_of, tmp_path):
    grammar, path = grammar_of(GERMAN), tmp_path / "german"
    path.write_bytes(grammar.to_bytes())
    assert load_grammar(path) == grammar
    [parse] = load_parser(f"pcfg:{path}", "de").parse(["Der Kater schläft hier."])
    assert parse.tree.pformat(margin=200) == ("(ROOT (S (NP (ART Der) (NN Kater)) (VVFIN schläft) (ADV hier)) ($. .))")


def test_markovisation_admits_longer_phrases_than_the_treebank_has(grammar_of):
    treebank, words = "(NP (D the) (A big) (A big) (N dog) (N food))", ["the", *["big"] * 4, "dog", "food"]
    [forgetful] = PcfgParser(grammar_of(treebank, siblings=1)).parse_words([words])
    [exact] = PcfgParser(grammar_of(treebank, siblings=5)).parse_words([words])
    assert forgetful.tags == list("DAAAANN")
    assert forgetful.tree is not None
    assert exact.tree is None


def test_a_treebank_of_single_words_gives_a_grammar(grammar_of):
    [parse] = PcfgParser(grammar_of("(UH yes)")).parse(["yes"])
    assert str(parse.tree) == "(ROOT (UH yes))"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "has no trees"),
        (b"(S (N a)", "do not balance"),
        (b"(S (N a)))", "do not balance"),
        (b"Plain text.", "tree 1: 'Plain' has no tag"),
        (b"(S (N a)) (S (N a) b)", "tree 2: 'b' has no tag"),
        (b"(S (N \xe9))", "cannot read"),
        (b"(S " * 300 + b"a" + b")" * 300, "deep"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_treebank_is_named_with_its_fault(tmp_path, content, message):
    path = tmp_path / "bad.mrg"
    path.write_bytes(content)
    with pytest.raises(InputError, match=message) as caught:
        train_grammar([path])
    assert "bad.mrg" in str(caught.value)


@pytest.mark.parametrize("suffix", [".gz", ".bz2", ".xz", ".zst"])
def test_a_misnamed_treebank_is_refused_with_the_cause(tmp_path, suffix):
    path = tmp_path / f"trees{suffix}"
    path.write_text(GERMAN, encoding="utf-8")
    with pytest.raises(InputError, match="misnamed"):
        train_grammar([path])


def test_missing_files_are_refused(tmp_path):
    with pytest.raises(InputError, match="cannot read the treebank"):
        train_grammar([tmp_path / "absent"])
    with pytest.raises(InputError, match="at least one"):
        train_grammar([])
    with pytest.raises(InputError, match="sysselect train grammar"):
        load_grammar(tmp_path / "absent")


def test_the_shipped_grammar_is_what_training_on_gum_gives(shared):
    assert train_grammar((shared / "gum/train").glob("*.ptb")) == load_grammar(SHIPPED_GRAMMAR)
