import pytest

from sysselect.features.exceptions import InputError, MissingExtraError
from sysselect.features.parsing import is_noun, load_parser, parse_statistics, tagged_words
from sysselect.features.parsing.dependencies import phrase_tree

spacy = pytest.importorskip("spacy")


def pipeline(name):
    pytest.importorskip(name)
    return load_parser(f"spacy:{name}", name[:2])


def test_phrases_are_read_off_the_dependencies():
    doc = spacy.tokens.Doc(
        spacy.vocab.Vocab(),
        words=["Anna", "Berg", "has", "slept", "in", "tents"],
        pos=["PROPN", "PROPN", "AUX", "VERB", "ADP", "NOUN"],
        heads=[1, 3, 3, 3, 3, 4],
        deps=["compound", "nsubj", "aux", "ROOT", "prep", "pobj"],
    )
    assert phrase_tree(doc).pformat(margin=200) == (
        "(ROOT (VP (NP (PROPN Anna) (PROPN Berg)) (VP (AUX has)) (VERB slept) (ADPP (ADP in) (NP (NOUN tents)))))"
    )


@pytest.mark.parametrize(
    ("name", "text", "nouns", "depth"),
    [
        ("en_core_web_sm", "The woman has bought a house. She sleeps.", ["woman", "house"], 2),
        ("de_core_news_sm", "Die Frau hat ein Haus gekauft. Sie schläft.", ["Frau", "Haus"], 3),
    ],
)
def test_a_translation_has_the_phrases_of_its_source(name, text, nouns, depth):
    parser = pipeline(name)
    found = parse_statistics(parser, [text, " "], name[:2])
    assert {key: values.tolist() for key, values in found.items()} == (
        {"vps": [3, 0], "nps": [3, 0], "depth": [depth, 0], "failed": [0, 1]}
    )
    [tagged] = tagged_words(parser, [text], name[:2])
    assert [word for word, tag in tagged if is_noun(tag)] == nouns


def test_a_loop_is_parsed_however_deep_its_tree():
    found = parse_statistics(pipeline("en_core_web_sm"), ["top of " * 2500], "en")
    assert found["nps"][0] > 1000


def test_a_pipeline_loads_from_a_folder_and_knows_its_language(tmp_path):
    pytest.importorskip("en_core_web_sm").load().to_disk(tmp_path)
    [parse] = load_parser(f"spacy:{tmp_path}", None).parse(["She  sleeps."])
    assert parse.tags == ["PRON", "VERB", "PUNCT"]
    with pytest.raises(InputError, match="parses en, but the text is de"):
        load_parser(f"spacy:{tmp_path}", "de")


def test_unusable_pipelines_are_refused(tmp_path):
    with pytest.raises(MissingExtraError, match="python -m spacy download xx_absent_sm"):
        load_parser("spacy:xx_absent_sm", None)
    with pytest.raises(InputError, match="there is no spaCy pipeline"):
        load_parser(f"spacy:{tmp_path}/absent", None)
    with pytest.raises(InputError, match="cannot load"):
        load_parser(f"spacy:{tmp_path}", None)
    spacy.blank("en").to_disk(tmp_path)
    with pytest.raises(InputError, match="no dependency parser"):
        load_parser(f"spacy:{tmp_path}", None)


def test_threads_take_turns_with_a_pipeline(check_turns):
    parser = pipeline("en_core_web_sm")
    check_turns(parser, parser._pipeline, "pipe")
