from itertools import cycle, islice

import msgspec
import numpy as np
import pytest

import sysselect
from sysselect.features.analysis import Analysis
from sysselect.features.guards import Fault, run_guards
from sysselect.features.guards import language as language_guard
from sysselect.features.guards.norms import Norms
from sysselect.features.text.scripts import tag_as_written
from sysselect.model.storage import as_type

SOURCE = "Your password has been changed successfully."
TEXTS = {
    "de": "Ihr Passwort wurde erfolgreich geändert.",
    "nl": "Uw wachtwoord is met succes gewijzigd.",
    "refusal": "I'm sorry, but I cannot assist with this request.",
    "ru": "Ваш пароль был успешно изменён.",
    "uk": "Ваш пароль успішно змінено.",
    "sr-Latn": "Vaša lozinka je uspešno promenjena.",
    "sr-Cyrl": "Ваша лозинка је успешно промењена.",
    "zh-Hans": "您的密码已成功更改。",
    "zh-Hant": "您的密碼已成功變更。",
    "ja": "パスワードが正常に変更されました。",
    "ko": "비밀번호가 성공적으로 변경되었습니다.",
    "vi": "Mật khẩu của bạn đã được thay đổi thành công.",
    "ta": "உங்கள் கடவுச்சொல் வெற்றிகரமாக மாற்றப்பட்டது.",
    "te": "మీ పాస్‌వర్డ్ విజయవంతంగా మార్చబడింది.",
}
CONFUSIONS = [
    ("de", "nl"),
    ("de", "refusal"),
    ("de", "ru"),
    ("uk", "ru"),
    ("uk", "refusal"),
    ("sr-Latn", "sr-Cyrl"),
    ("sr-Cyrl", "sr-Latn"),
    ("zh-Hant", "zh-Hans"),
    ("zh-Hans", "zh-Hant"),
    ("zh-Hans", "ja"),
    ("ja", "zh-Hans"),
    ("ja", "zh-Hant"),
    ("ja", "refusal"),
    ("ko", "zh-Hans"),
    ("vi", "refusal"),
    ("ta", "te"),
]


def faulted(pool):
    return {pool.corpus.plain[each] for each in np.flatnonzero(pool.faults & Fault.LANGUAGE)}


def in_one_line(*texts):
    return {f"system{number}": [text] for number, text in enumerate(texts)}


@pytest.mark.parametrize("wrong_engines", [1, 2, 4])
@pytest.mark.parametrize(("right", "wrong"), CONFUSIONS)
def test_the_named_language_wins_however_many_engines_miss_it(right, wrong, wrong_engines):
    systems = in_one_line(*[TEXTS[wrong]] * wrong_engines, TEXTS[right])
    selection = sysselect.combine(systems, source=[SOURCE], language=f"en-{right}").selections[0]
    assert (selection.text, selection.flags) == (TEXTS[right], [])
    assert "language" in selection.explanation()["faults"]["system0"]


@pytest.mark.parametrize("lines", [1, 29, 30, 40, 201, 2000])
@pytest.mark.parametrize("wrong", ["nl", "refusal"])
def test_a_foreign_line_is_found_in_a_file_of_any_size(pool_of, half, wrong, lines):
    dev = half("dev")

    def among_others(others, text):
        return [*islice(cycle(others), lines - 1), text]

    odd = {"chatty": TEXTS[wrong], "literal": TEXTS[wrong], "steady": TEXTS["de"]}
    systems = {name: among_others(dev.systems[name], text) for name, text in odd.items()}
    found = faulted(pool_of(systems, source=among_others(dev.source, SOURCE), language="en-de"))
    assert TEXTS[wrong] in found
    assert TEXTS["de"] not in found


@pytest.mark.parametrize(("language", "right", "wrong"), [("uk", "Вихід", "Выход"), ("ru", "Поиск", "Пошук файлів")])
def test_a_neighbours_letter_gives_a_label_away(pool_of, language, right, wrong):
    assert faulted(pool_of(in_one_line(wrong, wrong, right), language=language)) == {wrong}


def test_a_foreign_text_is_found_though_the_dictionary_knows_the_sound_one_no_better(pool_of):
    persian = "در به طور خودکار باز می شود."
    assert faulted(pool_of(in_one_line(persian, persian, "يفتح الباب تلقائيًا."), language="ar")) == {persian}


def test_a_majority_that_is_foreign_on_every_line_loses(pool_of):
    systems = {name: [TEXTS[text]] * 40 for name, text in {"a": "ru", "b": "ru", "c": "uk"}.items()}
    assert faulted(pool_of(systems, language="uk")) == {TEXTS["ru"]}


@pytest.mark.parametrize(("right", "wrong"), CONFUSIONS)
def test_the_default_model_rejects_a_foreign_segment_alone(right, wrong):
    candidates = [TEXTS[wrong], TEXTS[wrong], TEXTS[right]]
    assert sysselect.load_model().select(candidates, SOURCE, language=f"en-{right}").text == TEXTS[right]


def test_a_tuned_model_rejects_a_foreign_segment_alone(tuned):
    candidates = dict.fromkeys(["literal", "steady", "terse"], TEXTS["nl"]) | {"chatty": TEXTS["de"]}
    assert tuned.model.select(candidates, source=SOURCE).text == TEXTS["de"]


@pytest.mark.parametrize(("language", "wrong"), [("en-zh-TW", "zh-Hans"), ("en-de", "nl"), ("en-ru", "refusal")])
def test_a_choice_in_the_wrong_language_is_flagged(language, wrong):
    result = sysselect.combine(in_one_line(TEXTS[wrong], TEXTS[wrong]), source=[SOURCE], language=language)
    assert "language" in result.selections[0].flags


@pytest.mark.parametrize(
    ("tag", "forms"),
    [("sr", ("sr-Latn", "sr-Cyrl")), ("sr-RS", ("sr-Cyrl", "sr-Latn")), ("zh", ("zh-Hant", "zh-Hans"))],
)
def test_a_plain_tag_allows_either_script_until_the_corpus_shows_one(pool_of, tag, forms):
    usual, other = (TEXTS[form] for form in forms)
    assert not faulted(pool_of(in_one_line(other, other, usual), language=tag))
    systems = {"a": [usual] * 20 + [other], "b": [usual] * 20 + [other], "c": [usual] * 21}
    assert faulted(pool_of(systems, language=tag)) == {other}


def test_references_add_their_script_to_a_plain_tag():
    assert tag_as_written("sr-RS", [TEXTS["sr-Latn"]] * 10) == "sr-Latn-RS"
    assert tag_as_written("sr", [TEXTS["sr-Latn"], TEXTS["sr-Cyrl"]] * 10) == "sr"
    assert tag_as_written("zh-TW", [TEXTS["zh-Hans"]] * 10) == "zh-TW"


@pytest.mark.parametrize(
    ("language", "source", "texts"),
    [
        ("en-ru", "Open Google Chrome DevTools", ["Откройте Google Chrome DevTools", "Откройте инструменты Хрома"]),
        ("zh-ru", "美国", ["USA", "США"]),
        ("en-ja", "Tokyo International Airport", ["東京国際空港", "東京インターナショナル空港"]),
        ("en-de", "The sign says «Добро пожаловать».", ["Da steht «Добро пожаловать».", "Da steht «Willkommen»."]),
        ("en-de", "User authentication failed", ["Benutzerauthentifizierung fehlgeschlagen", "Anmeldung misslungen"]),
        ("en-hr", SOURCE, [TEXTS["sr-Latn"], "Vaša je lozinka uspješno promijenjena."]),
        ("en-hi-Latn", SOURCE, ["Aapka password safaltapoorvak badal diya gaya hai."] * 2),
    ],
)
def test_names_quotations_and_rare_words_are_not_foreign(pool_of, language, source, texts):
    assert not faulted(pool_of(in_one_line(*texts), source=[source], language=language))


def test_copies_of_a_chinese_source_do_not_make_chinese_the_target():
    source = TEXTS["zh-Hans"]
    selection = sysselect.combine(in_one_line(source, source, SOURCE), source=[source]).selections[0]
    assert (selection.text, selection.flags) == (SOURCE, [])


@pytest.mark.parametrize("wrong", ["nl", "ru", "zh-Hans"])
def test_without_languages_the_majority_shows_the_right_one(pool_of, wrong):
    texts = ["Ihr neues Passwort wurde soeben erfolgreich geändert.", "Ihr Passwort wurde soeben erfolgreich geändert."]
    foreign = TEXTS[wrong] * 2
    assert faulted(pool_of(in_one_line(*texts, foreign))) == {foreign}


def test_sound_engines_need_no_identifier(pool_of, half, monkeypatch):
    monkeypatch.delattr(language_guard, "is_identifiable")
    test = half("test")
    systems = {name: test.systems[name] for name in ("literal", "steady", "terse")}
    assert not faulted(pool_of(systems, source=test.source, language="en-de"))


@pytest.mark.parametrize("right", ["de", "vi", "ja", "zh-Hant"])
def test_a_segment_has_the_same_faults_alone_as_among_others(monkeypatch, pool_of, right):
    # These systems change their language on every line, so the input as a whole would be refused.
    monkeypatch.setattr("sysselect.features.ensemble.foreign_systems", lambda *_: set())
    random = np.random.default_rng(0)
    rows = [[TEXTS[right], *random.choice(list(TEXTS.values()), 2).tolist()] for _ in range(12)]
    whole = pool_of(dict(zip("abc", map(list, zip(*rows, strict=True)), strict=True)), language=right)
    for segment, row in enumerate(rows):
        corpus = pool_of(in_one_line(*row), language=right).corpus
        analysis = Analysis(corpus, whole.analysis.settings)
        alone = run_guards(analysis, whole.ensemble.norms, whole.ensemble.habits, np.ones(3, bool)).faults
        among = whole.faults[whole.corpus.candidates_of(segment)]
        assert list(alone & Fault.LANGUAGE) == list(among & Fault.LANGUAGE)


def test_norms_stored_without_a_shown_script_still_load():
    stored = {"script": 22, "expansion": 1.1, "vocabulary": ("<u8", (0,), b""), "lines": 40}
    assert as_type(msgspec.msgpack.decode(msgspec.msgpack.encode(stored)), Norms).shown_script is None
