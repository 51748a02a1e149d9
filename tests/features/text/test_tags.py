import pytest

from sysselect import InputError
from sysselect.features.text.tags import parse_languages


@pytest.mark.parametrize(
    ("option", "expected"),
    [
        ("en-de", ("en", "de")),
        ("EN-DE", ("en", "de")),
        ("en_US-de_DE", ("en-US", "de-DE")),
        ("en-US-de-DE", ("en-US", "de-DE")),
        ("en-us-pt-br", ("en-US", "pt-BR")),
        ("en-zh-Hant", ("en", "zh-Hant")),
        ("sr_Latn_RS-bho", ("sr-Latn-RS", "bho")),
        ("de", (None, "de")),
        ("pt-BR", (None, "pt-BR")),
        ("es-419", (None, "es-419")),
        ("zh-Hant", (None, "zh-Hant")),
    ],
)
def test_languages_become_standard_tags(option, expected):
    assert parse_languages(option) == expected


@pytest.mark.parametrize("option", ["", "German", "en-", "en-de-fr-it"])
def test_other_languages_are_refused(option):
    with pytest.raises(InputError, match="en-de"):
        parse_languages(option)
