import re
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sysselect import InputError
from sysselect.features.text.tags import AMBIGUOUS, parse_languages, same_language, script_of, standard_tag

PAIRS = {
    "en-de": ("en", "de"),
    "EN-DE": ("en", "de"),
    "en_de": ("en", "de"),
    "en-ZH": ("en", "zh"),
    "en-uk": ("en", "uk"),
    "en-ca": ("en", "ca"),
    "ca-es": ("ca", "es"),
    "sv-fi": ("sv", "fi"),
    "zh-yue": ("zh", "yue"),
    "en-deu": ("en", "de"),
    "fra-cat": ("fr", "ca"),
    "iw-in": ("he", "id"),
    "cmn-tl": ("zh", "fil"),
    "en-sh": ("en", "sr-Latn"),
    "eng_Latn-zho_Hans": ("en-Latn", "zh-Hans"),
    "en_XX-de_DE": ("en", "de-DE"),
    "en_XX-ar_AR": ("en", "ar-AR"),
    "en_US-de_DE": ("en-US", "de-DE"),
    "en-US-de-DE": ("en-US", "de-DE"),
    "en-us-pt-br": ("en-US", "pt-BR"),
    "en-us-es-es": ("en-US", "es-ES"),
    "en-pt-br": ("en", "pt-BR"),
    "pt-br-en": ("pt-BR", "en"),
    "EN-PT-BR": ("en", "pt-BR"),
    "en-fr-ca": ("en", "fr-CA"),
    "en-ca-ES": ("en", "ca-ES"),
    "en-zh-tw": ("en", "zh-TW"),
    "en-zh-Hant": ("en", "zh-Hant"),
    "en-sr-Latn-RS": ("en", "sr-Latn-RS"),
    "en-de-CH-1996": ("en", "de-CH"),
    "sr_Latn_RS-bho": ("sr-Latn-RS", "bho"),
}
TARGETS = {
    "de": "de",
    "deu": "de",
    "pt-BR": "pt-BR",
    "pt-br": "pt-BR",
    "PT-BR": "pt-BR",
    "de-de": "de-DE",
    "sv-se": "sv-SE",
    "nb-no": "nb-NO",
    "hi-in": "hi-IN",
    "en-gb": "en-GB",
    "en-UK": "en-GB",
    "en_DE": "en-DE",
    "fr-CA": "fr-CA",
    "fr_ca": "fr-CA",
    "es-AR": "es-AR",
    "ca-ES": "ca-ES",
    "sv-FI": "sv-FI",
    "es-419": "es-419",
    "zh-cn": "zh-CN",
    "zh-tw": "zh-TW",
    "zh-Hant": "zh-Hant",
    "zh-hant-tw": "zh-Hant-TW",
    "sr@latin": "sr-Latn",
    "de-CH-1996": "de-CH",
}


@pytest.mark.parametrize("option", PAIRS)
def test_a_pair_becomes_two_standard_tags(option):
    assert parse_languages(option) == PAIRS[option]


@pytest.mark.parametrize("option", TARGETS)
def test_a_target_alone_keeps_its_script_and_region(option):
    assert parse_languages(option) == (None, TARGETS[option])


def test_every_plain_pair_of_widely_translated_languages_is_a_pair():
    codes = "ar bg ca cs de en es et fi fr hr hu id is it ja lt ms nl no pl pt ro ru sk sl sr sv th tr uk zh"
    for source, target in permutations(codes.split(), 2):
        if f"{source}-{target}" not in AMBIGUOUS:
            assert parse_languages(f"{source}-{target}") == (source, target)


@pytest.mark.parametrize(
    "option", ["", "German", "en-", "en-de-fr", "en-de-fr-it", "en-xx", "xx", "en-qaa", "x-mine", "und", "sr-Qaaa"]
)
def test_what_is_unknown_is_refused(option):
    with pytest.raises(InputError, match="en-de"):
        parse_languages(option)


def test_a_country_in_place_of_its_language_is_refused_with_the_right_code():
    with pytest.raises(InputError, match="its language is ja"):
        parse_languages("en-jp")


@pytest.mark.parametrize("option", ["en-DE", "en-ES", "en-AR", "fr-ca", "es-ar", "en-ca-es"])
def test_an_ambiguous_option_is_refused_with_a_spelling_for_each_meaning(option):
    with pytest.raises(InputError, match="ambiguous") as refusal:
        parse_languages(option)
    spellings = re.findall(r"(?:write|or) (\S+) for", str(refusal.value))
    assert len({parse_languages(spelling) for spelling in spellings}) == 2


@given(st.lists(st.sampled_from(["en", "DE", "zh", "yue", "Hant", "419", "x", "u", "1996", "é", "", "-", "_", "@"])))
def test_any_option_gives_standard_tags_or_a_refusal(parts):
    try:
        tags = parse_languages("-".join(parts))
    except InputError:
        return
    assert [standard_tag(tag) for tag in tags] == list(tags)


@pytest.mark.parametrize(("tag", "script"), [("zh-TW", "Hant"), ("ru", "Cyrl"), ("sr-Latn", "Latn"), ("pbt", None)])
def test_a_script_is_named_or_implied_but_never_guessed(tag, script):
    assert script_of(tag) == script


def test_tags_differ_only_where_both_say_something():
    assert same_language("de", "de-DE")
    assert not same_language("zh-CN", "zh-TW")
    assert not same_language("zh-Hans", "zh-TW")


@pytest.mark.parametrize("option", ["en-zh", "eng_Latn-zho_Hans", "zh-cn", "en-ZH", "en-cmn"])
def test_every_spelling_of_chinese_gets_its_tokeniser(option, command, tmp_path):
    (tmp_path / "a").write_text("图书馆在考试期间开放至午夜。\n学生们抱怨缺乏安静的房间。\n", encoding="utf-8")
    (tmp_path / "ref").write_text("图书馆在考试期间开放到午夜。\n学生们抱怨缺少安静的房间。\n", encoding="utf-8")
    assert "77.2" in command("evaluate", tmp_path / "a", "-r", tmp_path / "ref", "-l", option).out
