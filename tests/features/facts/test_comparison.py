import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sysselect.features.facts.comparison import Text, compare_numbers, plainly_agree
from sysselect.features.facts.numerals import read_numbers


def compare(languages, source, translation):
    texts = zip((source, translation), languages.split("-"), strict=True)
    return compare_numbers(*(Text(text, language, read_numbers(text, language)) for text, language in texts))


@pytest.mark.parametrize(
    ("languages", "source", "translation"),
    [
        ("en-de", "It costs 1,234.50 euros.", "Es kostet 1.234,5 Euro."),
        ("en-de", "$1 ,575 .76", "1.575,76 $"),
        ("en-ja", "$1,575.76", "1,575ドル76セント"),
        ("en-ru", "$1,575.76", "1575 долларов 76 центов"),
        ("de-en", "2.300,5 €", "2,300 euros and 50 cents"),
        ("en-ja", "1.8 m", "1メートル80センチ"),
        ("zh-en", "249,289,299都有", "249, 289 and 299"),
        ("en-de", "negative 120", "minus 120"),
        ("en-sr", "a 22-year-old", "dvadesetdvogodišnjak"),
        ("en-sr", "3 bags in March", "tri torbe u 3. mesecu"),
        ("en-cs", "a 23-year-old", "třiadvacetiletý"),
        ("en-fr", "12,000 people", "12 000 personnes"),
        ("en-de", "12,000 people", "12’000 Menschen"),
        ("en-hi", "1,500,000 people", "15,00,000 लोग"),
        ("en-hi", "1.5 million people", "15 लाख लोग"),
        ("en-ar", "25 files of 3.5 MB", "٢٥ ملفًا بحجم ٣٫٥ ميغابايت"),
        ("en-ja", "120 million yen", "１億２０００万円"),
        ("en-ja", "35,000 people", "3万5000人"),
        ("en-ko", "$30 million", "3천만 달러"),
        ("zh-en", "400万至600万人", "4 to 6 million people"),
        ("zh-en", "三百二十人", "320 people"),
        ("en-de", "£2.5bn and 40k", "2,5 Mrd. £ und 40.000"),
        ("en-de", "$5m", "5 Mio. US-Dollar"),
        ("en-es", "3.2 billion dollars", "3200 millones de dólares"),
        ("en-es", "3 billion dollars", "3 mil millones de dólares"),
        ("en-de", "25 guests", "fünfundzwanzig Gäste"),
        ("de-en", "einhundertzwanzig Gäste", "120 guests"),
        ("en-ru", "with 2 friends", "с двумя друзьями"),
        ("en-de", "the 3rd attempt", "der dritte Versuch"),
        ("en-fr", "the 19th century", "le XIXe siècle"),
        ("en-de", "from 9 am to 5:30 pm", "von 9:00 bis 17.30 Uhr"),
        ("fr-en", "à 20h", "at eight o'clock"),
        ("en-de", "at 0430", "um 4:30 Uhr"),
        ("en-de", "on March 5, 2021", "am 05.03.2021"),
        ("en-zh", "on 5 March 2021", "2021年3月5日"),
        ("ja-en", "令和3年", "in 2021"),
        ("en-de", "in the 1990s", "in den 90er Jahren"),
        ("en-zh", "in the 1990s", "20世纪90年代"),
        ("en-de", "10 miles at 70°F", "16 km bei 21 °C"),
        ("en-de", "10 miles", "10 Meilen (16 km)"),
        ("en-cs", "I am 5 ft 6 inches tall", "Měřím 167 cm"),
        ("en-de", "90 minutes", "1,5 Stunden"),
        ("en-de", "%s has %d files", "%2$d Dateien hat %1$s"),
        ("en-de", "40 m² and CO2", "40 m2 und CO₂"),
        ("en-fr", "5 MB", "5 Mo"),
    ],
)
def test_what_translators_rightly_do_is_no_difference(languages, source, translation):
    assert not any(compare(languages, source, translation))


@pytest.mark.parametrize(
    ("languages", "source", "translation"),
    [
        ("en-de", "1,000 users", "1.000.000 Nutzer"),
        ("en-de", "2.5 mg", "25 mg"),
        ("en-de", "2.5 mg", "5,2 mg"),
        ("en-de", "12 tablets", "24 Tabletten"),
        ("en-de", "at 5 pm", "um 18 Uhr"),
        ("en-de", "version 1.2.3", "Version 1.2.4"),
        ("en-de", "They won 3-2.", "Sie gewannen 2:2."),
        ("en-de", "10 miles", "60 km"),
        ("en-ar", "25 files", "٥٢ ملفًا"),
        ("en-ja", "$16 billion", "1,600億ドル"),
        ("de-en", "ein F1-Rennen", "an F14 race"),
    ],
)
def test_a_changed_number_is_missing_and_another_is_added(languages, source, translation):
    difference = compare(languages, source, translation)
    assert difference.missing
    assert difference.added


@pytest.mark.parametrize(
    ("languages", "source", "translation"),
    [
        ("en-de", "$450", "450 Euro"),
        ("en-de", "450 USD", "450 EUR"),
        ("en-de", "£5 million", "5 Millionen Dollar"),
        ("en-de", "5 billion", "5 Billionen"),
        ("en-es", "1.5 billion", "1,5 billones"),
        ("en-zh", "20 million", "20万"),
        ("en-de", "550 acres", "550 Hektar"),
        ("en-de", "within 30 days", "innerhalb von 30 Wochen"),
        ("en-ru", "25 mg", "25 г"),
        ("en-ja", "5 miles", "5キロ"),
        ("en-fr", "70°F", "70 °C"),
    ],
)
def test_the_same_digits_with_another_unit_or_scale_are_relabelled(languages, source, translation):
    assert compare(languages, source, translation).relabelled


@given(st.integers(0, 10**9), st.integers(0, 99), st.sampled_from(["de", "fr", "hi", "ar_EG", "de_CH", "ru"]))
def test_any_locale_writes_the_same_number(whole, cents, locale):
    from babel.numbers import format_decimal

    from sysselect.features.corpus import plain_form

    value = whole + cents / 100
    written = plain_form(format_decimal(value, locale=locale, numbering_system="default"))
    assert read_numbers(written, None)[0].values == (pytest.approx(value),)


@given(st.text("0123456789٣.,:' -$%万億kmXh", max_size=40), st.text("0123456789٣.,:' -$%万億kmXh", max_size=40))
def test_any_text_can_be_compared_and_equals_itself(text, other):
    compare("en-ja", text, other)
    assert not any(compare("en-en", text, text))


@pytest.mark.parametrize(
    ("languages", "source", "translation"),
    [
        ("en-ja", "$1,575.76", "1,575ドル67セント"),
        ("en-ja", "1.8 m", "1メートル70センチ"),
        ("zh-en", "249,289,299都有", "249, 298 and 299"),
        ("en-cs", "a 22-year-old", "dvacetiletý"),
    ],
)
def test_a_wrong_part_of_a_number_is_noticed(languages, source, translation):
    assert compare(languages, source, translation).missing


def test_what_agrees_at_a_glance_has_no_difference():
    heads = ["", "", "a ", "a -", "minus ", "$", "CO", "<b ", "1,", "午後"]
    tails = ["", " horses", " dogs", " km", " hours", " million", " de millones", " mil", "万", "折", " p.m.", "k", ">"]
    chance = random.Random(0)
    agreeing = 0
    for _ in range(3000):
        numerals = chance.choices(["3", "8", "20", "0930"], k=chance.randint(1, 2))
        source, text = (
            " ".join(chance.choice(heads) + numeral + chance.choice(tails) for numeral in numerals) for _ in range(2)
        )
        if plainly_agree(Text.read(source, "en"), read_numbers(text, "es")):
            agreeing += 1
            assert not any(compare("en-es", source, text)), (source, text)
    assert agreeing > 100
