"""Small things that decide a segment: units, hours, idioms with numbers, loans, stray words, options and bullets."""

import warnings

import pytest

import sysselect
from sysselect.features.exceptions import InputError
from sysselect.features.facts.comparison import Text, compare_numbers
from sysselect.features.facts.numerals import read_numbers
from sysselect.features.guards import Fault
from sysselect.features.mending import mend_segment


@pytest.fixture
def winners(pool_of):
    """Give the texts that may win."""

    def run(language, source, *texts):
        systems = {f"system{number}": [text] for number, text in enumerate(texts)}
        pool = pool_of(systems, source=[source], language=language)
        return {texts[position] for position in pool.corpus.positions[pool.eligible]}

    return run


@pytest.mark.parametrize(
    ("language", "source", "template", "right", "wrong"),
    [
        ("en-ja", "Take 5 mg every morning.", "毎朝{}を服用してください。", "5mg", "5g"),
        ("en-ja", "It must be under 20 MB.", "{}未満にしてください。", "20MB", "２０ＧＢ"),
        ("en-ko", "Take 5 mg every morning.", "매일 아침 {}을 복용하세요.", "5mg", "5g"),
        ("ja-en", "毎朝5mgを服用してください。", "Take {} every morning.", "5 mg", "5 g"),
        ("en-zh", "Heat the oven to 350°F.", "把烤箱加热到{}左右。", "350°F", "350°C"),
        ("en-tr", "It costs $15 a month.", "Ayda {} tutuyor.", "15 dolar", "15 TL"),
        ("en-pt", "It costs $15 a month.", "Custa {} por mês.", "US$ 15", "R$ 15"),
        ("zh-en", "全场商品打8折。", "Everything is {} off.", "20%", "8%"),
        ("en-zh", "Get 15% off all shoes.", "所有鞋子打{}。", "八五折", "7折"),
        ("en-ko", "The prize is 50,000 won.", "상금은 {} 원입니다.", "5만", "50만"),
        ("en-de", "Take 2 tablets every 8 hours.", "Nehmen Sie {} Stunden.", "2 Pillen alle 8", "8 Pillen alle 2"),
        ("de-en", "Die Last darf 1,250 kg betragen.", "The load may be {} kg.", "1.25", "1,250"),
        ("en-pl", "Pay by 12 March 2025.", "Zapłać do 12 {} 2025 r.", "marca", "maja"),
        ("de-en", "Der Flug geht um 18:30 Uhr.", "The flight leaves at 6:30 {}", "p.m.", "a.m."),
        ("en-de", "We close at 9 p.m. today.", "Wir schließen heute um {}.", "21 Uhr", "9 Uhr morgens"),
        ("en-ja", "We open at 9 am.", "{}9時に開店します。", "午前", "午後"),
        ("en-it", "Update to version 4.2.1 now.", "Aggiorna ora alla versione {}.", "4.2.1", "4.1.2"),
        ("en-fr", "Connect to 192.168.1.10 now.", "Connectez-vous à {}.", "192.168.1.10", "192.168.10.1"),
        ("en-uk", "Thank you for your order.", "{}.", "Дякуємо за замовлення", "Спасибо за ваш заказ"),
        ("zh-en", "请在使用前仔细阅读说明书。", "Please read the {} carefully before use.", "manual", "说明书"),
        ("ru-en", "Сначала прочитайте инструкцию.", "Please read the {} first of all.", "manual", "инструкцию"),
        ("en-de", "Use --force to overwrite it.", "Mit {} wird sie überschrieben.", "--force", "--erzwingen"),
        ("en-fr", "- Milk\n- Bread", "{0}Du lait\n{0}Du pain", "• ", ""),
    ],
)
def test_a_wrong_detail_loses_though_most_engines_share_it(winners, language, source, template, right, wrong):
    right = template.format(right)
    wrong = template.format(wrong)
    assert winners(language, source, right, wrong, wrong) == {right}


@pytest.mark.parametrize(
    ("language", "source", "usual", "other"),
    [
        ("en-es", "Support is available 24/7.", "Hay asistencia disponible a todas horas.", "Hay soporte 24/7."),
        ("en-fr", "The car does 40 mpg.", "La voiture consomme 5,9 l/100 km.", "La voiture fait 40 mpg."),
        ("en-de", "Add 1 cup of milk.", "Gib 240 ml Milch dazu.", "Gib 1 Tasse Milch dazu."),
        ("en-ja", "Wi-Fi", "Wi-Fi", "ワイ・ファイ"),
        ("en-fr", "Black Friday", "Black Friday", "Noir vendredi"),
        ("en-it", "Password", "Password", "Parola di passo"),
        ("zh-en", "请先仔细阅读说明书。", "Read the manual (说明书) first.", "Read the manual first."),
        ("en-de", "He came --and went-- at once.", "Er kam und ging sofort.", "Er kam --and ging-- sofort."),
        (
            "en-de",
            'If you see "Your session has timed out", restart the app.',
            "Wenn „Your session has timed out“ erscheint, starten Sie die App neu.",
            "Wenn „Ihre Sitzung ist abgelaufen“ erscheint, starten Sie die App neu.",
        ),
    ],
)
def test_a_sound_wording_that_most_engines_share_may_win(winners, language, source, usual, other):
    assert usual in winners(language, source, usual, usual, other)


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("It rose to 8 from 2 hours.", "Es stieg von 2 auf 8 Stunden."),
        ("It costs $5 to 10.", "Es kostet 5 bis 10 $."),
        ("Take 2 tablets every 8 hours.", "Alle 8 Stunden 2 Tabletten nehmen."),
        ("at 9 pm on Monday", "um 9 am Montag"),
        ("on 3.12.21", "am 12.3.21"),
        ("1.250 kg", "1,250 kg"),
    ],
)
def test_numbers_may_move_with_their_meaning(source, translation):
    texts = [Text(text, code, read_numbers(text, code)) for text, code in ((source, "en"), (translation, "de"))]
    assert not any(compare_numbers(*texts))


def test_labels_that_differ_in_their_digits_are_no_stock_reply(pool_of):
    months = {"April": "4月", "July": "7月", "March": "3月", "October": "8月", "June": "6月"}
    sources = [f"{name}, the name of a month" for name in months]
    pool = pool_of({"human": list(months.values()), "copy": sources}, source=sources, language="en-ja")
    assert not (pool.faults & Fault.STOCK).any()


def test_placeholders_do_not_make_a_script_without_case_lowercased(pool_of):
    sources = ["Delete the %(verbose_name)s"] * 8 + ["Save the file"] * 20
    hindi = ["%(verbose_name)s हटाएँ"] * 8 + ["फ़ाइल सहेजें"] * 20
    pool = pool_of({"human": hindi, "copy": sources}, source=sources, language="en-hi")
    assert not (pool.faults & Fault.LOWERCASED).any()


def test_half_translated_rivals_do_not_set_the_script(pool_of):
    half = "请在使用前仔细阅读说明书并妥善保管 and keep it"
    systems = {"right": ["Read the manual carefully before use, and keep it safe."], "b": [half], "c": [f"{half} safe"]}
    pool = pool_of(systems, source=["请在使用前仔细阅读说明书并妥善保管好以备日后查阅。"])
    assert not pool.faults[pool.corpus.positions == 0] & Fault.LANGUAGE


@pytest.mark.parametrize("source", [None, ["It's the door."]])
@pytest.mark.parametrize(
    "text",
    ["C\x19est la porte.", "C\x92est la porte.", "C'est la p\0rte.", "C'est la porte.\x1f", "C'est la porte.\ufffe"],
)
def test_a_control_character_loses_to_any_clean_text(source, text):
    systems = {"a": [text], "b": [text], "c": ["Voilà la porte."]}
    assert sysselect.combine(systems, source=source, weights={"a": 1000}).texts == systems["c"]


@pytest.mark.parametrize("text", ["Fertig!\a", "Fertig!\tJa", "Fertig!\vJa"])
def test_a_control_character_of_the_source_or_of_layout_is_no_fault(pool_of, text):
    assert not pool_of({"a": [text]}, source=["Done!\a"]).faults.any()


@pytest.mark.parametrize(
    ("language", "leaky", "clean"),
    [
        (None, "Das ist ein 很好的 Beispiel für diese Sache.", "Dies ist ein gutes Beispiel dafür."),
        ("en-de", "Das ist ein хороший Beispiel für diese ganze Sache.", "Dies ist ein gutes Beispiel dafür."),
        ("en-ru", "Это очень 好的 пример такого положения дел.", "Вот хороший пример этого."),
    ],
)
def test_a_word_in_a_third_script_loses(language, leaky, clean):
    options = {"source": ["This is a good example of it."], "language": language, "weights": {"a": 1000}}
    assert sysselect.combine({"a": [leaky], "b": [clean]}, **options).texts == [clean]


def test_the_colour_codes_of_the_source_are_kept():
    systems = {"a": ["Warnung: wenig Platz"], "b": ["Warnung: wenig Platz"], "c": ["\x1b[1mAchtung\x1b[0m: kaum Platz"]}
    assert sysselect.combine(systems, source=["\x1b[1mWarning\x1b[0m: low space"]).texts == systems["c"]


def test_an_unknown_word_is_no_tag(pool_of):
    pool = pool_of({"a": ["Die <unk> ist offen."], "b": ["Die Tür ist offen."]}, source=["The door is open."])
    assert sorted(pool.faults) == [0, Fault.GARBLED]


def test_an_escaped_apostrophe_is_mended_only_beside_a_bare_quote():
    assert not mend_segment([r"L\'application"], "The app")
    assert mend_segment([r"C\'est ici"], "It's here")[0].text == "C'est ici"


def test_a_bad_pattern_gives_its_error_and_no_warning():
    with warnings.catch_warnings(action="error"), pytest.raises(InputError, match="not a regular expression"):
        sysselect.combine({"a": ["x"], "b": ["y"]}, source=["z"], placeholder=["[["])


def test_a_paraphrase_alone_is_not_taken_for_another_language():
    usual = {
        "a": "Das Treffen wurde in den kleinen Raum verschoben.",
        "b": "Das Treffen wurde in den kleinen Raum verlegt.",
    }
    for text, faults in (
        ("Die Besprechung findet jetzt im kleinen Zimmer statt.", {}),
        ("La réunion a été déplacée dans la petite salle.", {"c": ["language"]}),
    ):
        selection = sysselect.load_model().select(usual | {"c": text}, "The meeting was moved to the small room.")
        assert selection.explanation()["faults"] == faults


def test_glued_sentences_lose_even_as_the_majority():
    systems = {
        "a": ["Es ist spät.Wir müssen gehen.Der Bus wartet."],
        "b": ["Es ist spät.Wir müssen los.Der Bus wartet."],
        "c": ["Es ist schon spät. Wir sollten gehen. Der Bus wartet."],
    }
    source = ["It is late. We must go. The bus is waiting."]
    assert sysselect.combine(systems, source=source, language="en-de").selections[0].system == "c"


def test_a_colon_within_a_paragraph_does_not_make_a_freely_worded_start_an_aside(shared):
    folder = shared / "wmt25" / "wmt25-en-cs" / "dev"
    result = sysselect.combine(sorted(folder.glob("systems/*")), source=folder / "source.txt", language="en-cs")
    selection = result.selections[154]
    assert any("nejdůležitější:" in text for text in selection.segment.texts)
    assert not any("aside" in faults for faults in selection.explanation()["faults"].values())
