from types import SimpleNamespace

import pytest
from nltk import Tree

from sysselect.features.exceptions import InputError, MissingExtraError
from sysselect.features.parsing import is_noun, load_parser, parse_statistics, tagged_words

pytest.importorskip("benepar")
torch = pytest.importorskip("torch")
pytestmark = pytest.mark.filterwarnings("ignore:.*arg_constraints")

TREES = {
    "The dog has seen a cat.": ("(S (NP (DT The) (NN dog)) (VP (VBZ has) (VP (VBN seen) (NP (DT a) (NN cat)))) (. .))"),
    "We left.": "(S (NP (PRP We)) (VP (VBD left)) (. .))",
}
MAX_LENGTH = 40
SETTINGS = {
    **dict.fromkeys(["d_model", "d_ff", "d_label_hidden", "d_tag_hidden"], 32),
    **dict.fromkeys(["use_chars_lstm", "use_encoder", "predict_tags", "force_root_constituent"], True),
    **{f"{name}_dropout": 0.0 for name in ["char_lstm_input", "morpho_emb", "relu", "residual", "attention"]},
    "use_pretrained": False,
    "d_char_emb": 16,
    "d_kv": 8,
    "num_heads": 2,
    "num_layers": 1,
    "encoder_max_len": MAX_LENGTH,
    "tag_loss_scale": 5.0,
}


@pytest.fixture(scope="module")
def parser(tmp_path_factory):
    """A character-LSTM model that has learnt TREES by heart, saved as benepar's training saves it."""
    from benepar import char_lstm, decode_chart, nkutil, parse_chart

    torch.manual_seed(0)
    trees = [Tree.fromstring(f"(TOP {tree})") for tree in TREES.values()]
    tags = sorted({tag for tree in trees for _, tag in tree.pos()})
    model = parse_chart.ChartParser(
        tag_vocab={tag: index for index, tag in enumerate(["UNK", *tags])},
        label_vocab=decode_chart.ChartDecoder.build_vocab(trees),
        char_vocab=char_lstm.RetokenizerForCharLSTM.build_vocab([tree.leaves() for tree in trees]),
        hparams=nkutil.HParams(**SETTINGS),
    )
    examples = [SimpleNamespace(words=tree.leaves(), tree=tree, pos=tree.pos) for tree in trees]
    [(_, batch)] = model.encode_and_collate_subbatches(examples, 1000)
    optimiser = torch.optim.Adam(model.parameters(), 0.01)
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    for _ in range(80):
        optimiser.zero_grad()
        model.compute_loss(batch).backward()
        optimiser.step()
    torch.set_num_threads(threads)
    path = tmp_path_factory.mktemp("benepar") / "tiny.pt"
    torch.save({"config": model.config, "state_dict": model.state_dict()}, path)
    return load_parser(f"benepar:{path}", "en")


def test_batches_come_back_in_order_with_the_learnt_trees(parser):
    sentences = list(TREES) * 20
    expected = [Tree.fromstring(f"(ROOT {TREES[sentence]})") for sentence in sentences]
    assert [parse.tree for parse in parser.parse(sentences)] == expected


def test_statistics_and_nouns_of_a_paragraph(parser):
    texts = [" ".join(TREES), ""]
    found = parse_statistics(parser, texts, "en")
    assert {key: values.tolist() for key, values in found.items()} == (
        {"vps": [3, 0], "nps": [3, 0], "depth": [4, 0], "failed": [0, 1]}
    )
    assert [word for word, tag in tagged_words(parser, texts, "en")[0] if is_noun(tag)] == ["dog", "cat"]


def test_a_sentence_too_long_for_the_model_fails_alone(parser):
    found = parse_statistics(parser, ["dog " * MAX_LENGTH, "We left."], "en")
    assert found["failed"].tolist() == [1, 0]


def test_leaves_are_the_words_as_given(parser):
    [parse] = parser.parse([f"We ({'x' * 500})"])
    assert parse.tree.leaves() == parse.tokens == ["We", "(", "x" * 500, ")"]


def test_a_released_style_folder_loads_and_survives_words_without_subwords(tmp_path):
    import transformers
    from benepar import nkutil, parse_chart

    (tmp_path / "vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nwe\nleft\n")
    transformers.BertTokenizerFast(str(tmp_path / "vocab.txt")).save_pretrained(tmp_path)
    config = transformers.BertConfig(7, 8, num_hidden_layers=1, num_attention_heads=1, intermediate_size=8)
    config.save_pretrained(tmp_path)
    settings = nkutil.HParams(**SETTINGS | {"use_chars_lstm": False, "use_pretrained": True})
    model = parse_chart.ChartParser({"UNK": 0, "NN": 1}, {"": 0, "S": 1}, None, settings, str(tmp_path))
    config.benepar = model.config
    config.save_pretrained(tmp_path)
    torch.save(model.state_dict(), tmp_path / "benepar_model.bin")

    sentences = ["We left", "\u200b", "We \u200b"]
    parses = load_parser(f"benepar:{tmp_path}", None).parse(sentences)
    assert [parse.tree is None for parse in parses] == [False, True, True]


def test_unusable_models_are_refused(tmp_path):
    with pytest.raises(MissingExtraError, match=r"benepar.download\('benepar_absent'\)"):
        load_parser("benepar:benepar_absent", None)
    path = tmp_path / "model.pt"
    with pytest.raises(InputError, match="there is no benepar model"):
        load_parser(f"benepar:{path}", None)
    path.write_text("not a model")
    with pytest.raises(InputError, match="cannot load"):
        load_parser(f"benepar:{path}", None)


def test_threads_take_turns_with_a_model(parser, check_turns):
    check_turns(parser, parser._parser, "parse_sents")
