from dataclasses import replace

import pytest

from sysselect import InputError
from sysselect.features.guards import direction
from sysselect.features.guards.direction import check_direction

LABELS = ["Save Changes", "Delete Account", "Open Settings", "Sign Out"]
GERMAN_LABELS = {
    "a": ["Save Changes", "Konto löschen", "Open Settings", "Abmelden"],
    "b": ["Änderungen speichern", "Delete Account", "Einstellungen öffnen", "Sign Out"],
    "c": ["Save Changes", "Delete Account", "Einstellungen öffnen", "Ausloggen"],
}


@pytest.fixture
def check(pool_of):
    """Check an input under some languages. The pool is built without guards, which might load the identifier."""

    def run(systems, source, language):
        analysis = pool_of(systems, source=source, language=language, guards=False).analysis
        check_direction(replace(analysis, settings=replace(analysis.settings, guards=True)))

    return run


def test_reversed_languages_are_refused_on_four_labels(check):
    with pytest.raises(InputError, match="give -l en-de"):
        check(GERMAN_LABELS, LABELS, "de-en")


@pytest.mark.parametrize(
    ("language", "has_source", "cause"),
    [
        ("de-en", True, "the text is en into de"),
        ("de-en", False, "the translations are in de"),
        ("en-nl", True, "the translations are in de"),
        ("en-ja", True, "the translations are in de"),
        ("fr-de", True, "the source is in en"),
    ],
)
def test_another_language_is_refused_with_its_name(check, half, language, has_source, cause):
    dev = half("dev")
    with pytest.raises(InputError, match=cause):
        check(dev.systems, dev.source if has_source else None, language)


def test_right_languages_need_no_identifier(check, half, monkeypatch):
    monkeypatch.delattr(direction, "identify")
    check(half("dev").systems, half("dev").source, "en-de")
    check(GERMAN_LABELS, LABELS, "en-de")


@pytest.mark.parametrize("has_source", [True, False])
@pytest.mark.parametrize("language", ["en-de", "de"])
@pytest.mark.parametrize(
    "fail",
    [
        lambda source, line: source,
        lambda source, line: "",
        lambda source, line: f"I am sorry, but I cannot help with request {line}, since it is against the rules.",
    ],
    ids=["copy", "blank", "refusal"],
)
def test_engines_that_all_fail_do_not_contradict_the_languages(check, half, fail, language, has_source):
    source = half("dev").source
    failed = [fail(text, line) for line, text in enumerate(source)]
    check({"a": failed, "b": failed}, source if has_source else None, language)


def test_one_engine_in_the_named_language_is_enough(check, half):
    dev = half("dev")
    check({"a": dev.systems["steady"], "b": dev.systems["terse"], "c": dev.source}, None, "en")


def test_code_that_is_carried_over_is_no_evidence(check):
    code = [f"for item in range({line}): if this is not None and that: return the result" for line in range(20)]
    check({"a": code, "b": [line.upper() for line in code]}, code, "de-fr")


def test_a_language_in_an_unusual_script_passes(check, half):
    source = half("dev").source
    hindi = "yeh file abhi kholi nahin ja sakti kyunki aapka khata band hai aur hum baad mein koshish karenge"
    texts = [" ".join((hindi.split() * 3)[line % 5 :][: len(text.split())]) for line, text in enumerate(source)]
    check({"a": texts}, source, "en-hi-Latn")


def test_a_run_without_guards_is_not_checked(pool_of):
    check_direction(pool_of(GERMAN_LABELS, source=LABELS, language="de-en", guards=False).analysis)


@pytest.mark.parametrize("pair", ["is-en", "ja-en", "uk-en"])
def test_real_sets_pass_only_the_right_way_round(check, real, pair):
    data = real(("wmt23-" if pair == "uk-en" else "wmt21-") + pair, lines=30)
    check(data.systems, data.source, pair)
    with pytest.raises(InputError, match=f"give -l {pair}"):
        check(data.systems, data.source, f"{pair[3:]}-{pair[:2]}")


def test_closely_related_languages_pass(check, real):
    data = real("wmt21-xh-zu", lines=30)
    check(data.systems, data.source, "xh-zu")
