import pytest

from sysselect.features.text.lemmas import base_forms, base_ids, has_lemmas
from sysselect.features.text.tags import parse_languages, primary_language


@pytest.mark.parametrize(
    "code",
    [
        "deu",
        "ger",
        "iw",
        "fil",
        "tl",
        "nb",
        "no",
        "nn",
        "nob",
        "sh",
        "sr",
        "hr",
        "bs",
        "in",
        "zsm",
        "swh",
        "pes",
        "arb",
        "ekk",
        "mo",
    ],
)
def test_every_code_of_a_language_finds_its_lemmas(code):
    assert has_lemmas(primary_language(parse_languages(code)[1]))


def test_forms_of_one_word_share_a_number():
    mice, mouse, mist = base_ids(["mice", "mouse", "mist"], "en")
    assert mice == mouse != mist


@pytest.mark.parametrize("language", ["zu", None])
def test_a_language_without_lemmas_gets_prefixes(language):
    assert base_forms(["ngiyabonga", "ye"], language) == ["ngiy", "ye"]
