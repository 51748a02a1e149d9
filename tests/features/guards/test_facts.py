"""The guards of numbers, negations, sentences, layout, symbols and stock replies."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import sysselect
from sysselect.features.analysis import Analysis
from sysselect.features.guards import Fault
from sysselect.features.guards.style import reference_style
from sysselect.features.pool import build_pool
from sysselect.pipeline.chunks import Block, build_corpus

BRIDGE = "The council closed the old bridge on Monday. Engineers found cracks in two of its pillars."
CLOSED = "Der Stadtrat hat die alte Brücke am Montag gesperrt."
CRACKS = "Ingenieure fanden Risse in zwei ihrer Pfeiler."


@pytest.fixture
def judge(pool_of):
    """Give each text's faults and whether it may win, in the order given, and whether the segment is disputed."""

    def run(source, *texts, language="en-de"):
        systems = {f"system{number}": [text] for number, text in enumerate(texts)}
        pool = pool_of(systems, source=[source], language=language)
        order = np.argsort(pool.corpus.positions)
        return list(map(Fault, pool.faults[order].tolist())), pool.eligible[order].tolist(), pool.disputed[0]

    return run


@pytest.mark.parametrize("language", ["en-de", None])
@pytest.mark.parametrize("wrong_engines", [1, 3])
@pytest.mark.parametrize(
    ("fault", "source", "right", "wrong"),
    [
        (Fault.NUMBER, "It is 48 km to the coast.", "Es sind 48 km bis zur Küste.", "Es sind 84 km bis zur Küste."),
        (Fault.NUMBER, "The fee is £20.", "Die Gebühr beträgt 20 £.", "Die Gebühr beträgt 20 Euro."),
        (Fault.OMISSION, BRIDGE, f"{CLOSED} {CRACKS}", CLOSED),
        (Fault.OMISSION, f'"{BRIDGE}"', f"„{CLOSED} {CRACKS}“", f"„{CRACKS}“"),
        (Fault.UNTRANSLATED, BRIDGE, f"{CLOSED} {CRACKS}", f"{CLOSED} Engineers found cracks in two of its pillars."),
        (Fault.LAYOUT, BRIDGE.replace(". ", ".\n\n"), f"{CLOSED}\n\n{CRACKS}", f"{CLOSED}\n{CRACKS}"),
        (Fault.EMOJI, "See you at the lake ☀️🏊", "Wir sehen uns am See ☀️🏊", "Wir sehen uns am See ☀️"),
        (Fault.GARBLED, "The door is open.", "Die Tür ist offen.", "Die T\ufffdr ist offen."),
    ],
    ids=lambda value: value.name if isinstance(value, Fault) else "",
)
def test_a_fault_loses_however_many_engines_share_it(judge, fault, source, right, wrong, wrong_engines, language):
    faults, eligible, _ = judge(source, right, *[wrong] * wrong_engines, language=language)
    assert not faults[0]
    assert fault in faults[1]
    assert eligible == [True, *[False] * wrong_engines]


@pytest.mark.parametrize(
    ("source", "right", "doubtful"),
    [
        ("We waited for 45 minutes.", "Wir haben 45 Minuten gewartet.", "Wir haben lange gewartet."),
        ("Take two tablets a day.", "Nehmen Sie täglich zwei Tabletten.", "Nehmen Sie täglich drei Tabletten."),
        ("The shop does not open today.", "Heute macht das Geschäft nicht auf.", "Der Laden ist heute offen."),
        ("The shop is open today.", "Der Laden ist heute geöffnet.", "Der Laden ist heute nicht geöffnet."),
        ("Where is the station?", "Wo ist der Bahnhof?", "Der Bahnhof ist im Zentrum."),
    ],
)
def test_a_doubtful_candidate_loses_without_a_fault_and_the_segment_is_disputed(judge, source, right, doubtful):
    assert judge(source, right, doubtful) == ([0, 0], [True, False], True)


@pytest.mark.parametrize(
    ("source", "one", "other"),
    [
        ("That is not possible.", "Das ist nicht möglich.", "Das ist unmöglich."),
        ("It does not open until Monday.", "Es öffnet nicht vor Montag.", "Es öffnet erst am Montag."),
        ("He left without a word.", "Er ging ohne ein Wort.", "Er ging und sagte kein Wort."),
        ("We need 12 chairs.", "Wir brauchen 12 Stühle.", "Wir brauchen zwölf Stühle."),
        ("Please stop calling.", "Bitte nicht mehr anrufen.", "Ich bitte Sie, mit den Anrufen aufzuhören."),
        ("We have 25 and need them.", "Wir haben 25 und brauchen sie.", "Wir haben 25 und brauchen die 25."),
        (BRIDGE, f"{CLOSED} {CRACKS}", f"{CLOSED[:-1]}, denn {CRACKS}"),
        ("Press the key\nto go on.", "Drücken Sie die Taste,\num fortzufahren.", "Drücken Sie die Taste für mehr."),
    ],
)
def test_another_wording_is_no_error(judge, source, one, other):
    assert judge(source, one, other) == ([0, 0], [True, True], False)


@pytest.mark.parametrize(
    ("language", "source", "one", "other"),
    [
        ("zh-en", "效果还行", "The result is all right", "The result is not bad"),
        ("en-cs", "The plant is near the town.", "Továrna je u města.", "Továrna je nedaleko města."),
        ("en-ja", "nooooooo", "いやだー", "いやあああああああああああ"),
    ],
)
def test_an_idiom_may_win(judge, language, source, one, other):
    assert judge(source, one, other, language=language)[:2] == ([0, 0], [True, True])


WALK = "We set out at dawn. The path was steep and wet. Lovely! At noon we reached the hut. The warden made us tea."
START = "Wir brachen im Morgengrauen auf. Der Pfad war steil und nass"
END = "Mittags erreichten wir die Hütte. Der Hüttenwirt kochte uns Tee."


def test_a_reworded_sentence_leaves_no_gap_but_a_dropped_one_does(judge):
    whole = f"{START}. Herrlich! {END}"
    assert judge(WALK, whole, f"{START}, so schön! {END}")[1] == [True, True]
    assert judge(WALK, whole, f"{START}. {END}")[1] == [True, False]


def test_without_a_source_paragraphs_are_disputed_only_where_a_number_is_replaced(pool_of):
    walk = f"{START}. {END} {CLOSED}"
    systems = {
        "a": [f"{walk} Es waren 48 km in 2 Tagen.", f"{walk} Es waren 48 km."],
        "b": [f"{walk} Es waren 48 km in zwei Tagen.", f"{walk} Es waren 49 km."],
    }
    assert pool_of(systems).disputed.tolist() == [False, True]


PIECES = ["1", "20", "000", ".", ",", " ", "-", ":", "'", "$", " million", " km", "万", "nicht", " Ja. ", "\n", "。"]
JUMBLE = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@given(source=JUMBLE, texts=st.lists(JUMBLE, min_size=2, max_size=3))
@example(source="20 km", texts=["1.2.3 million", "20 km"])
def test_any_jumble_of_numbers_leaves_a_candidate_that_may_win(pool_of, source, texts):
    systems = {f"system{number}": [text] for number, text in enumerate(texts)}
    assert pool_of(systems, source=[f"It is {source}"], language="en-de").eligible.any()


def test_a_wrong_number_that_every_engine_has_is_flagged():
    systems = {"a": ["Nehmen Sie 250 mg."], "b": ["Bitte 250 mg einnehmen."]}
    assert sysselect.combine(systems, source=["Take 25 mg."]).selections[0].flags == ["number"]


def test_a_negation_that_every_engine_drops_is_disputed(judge):
    assert judge("Do not open the door.", "Öffnen Sie die Tür.", "Machen Sie die Tür auf.")[2]


def test_without_a_source_different_numbers_are_disputed(pool_of):
    systems = {"a": ["Es sind 48 km.", "Es sind 5 km."], "b": ["Es sind 49 km.", "Noch 5 km."]}
    assert pool_of(systems).disputed.tolist() == [True, False]


def test_a_sentence_that_the_source_has_no_room_for_loses(judge):
    padded = f"{CLOSED} Viele Anwohner ärgern sich schon seit Jahren über den Lärm. {CRACKS}"
    assert judge(BRIDGE, f"{CLOSED} {CRACKS}", padded)[1] == [True, False]


@pytest.mark.parametrize("reply", ["Leider kann ich bei dieser Anfrage nicht helfen.", "Fehler {}: Zeit abgelaufen"])
def test_a_stock_reply_is_found_in_the_input_and_remembered_by_a_model(half, reply):
    dev = half("dev")
    lines = range(3, 40, 7)
    broken = [reply.format(500 + line) if line in lines else text for line, text in enumerate(dev.systems["steady"])]
    systems = {"broken": broken, "literal": dev.systems["literal"]}
    selections = sysselect.combine(systems, source=dev.source).selections
    stock = [line for line, each in enumerate(selections) if "stock" in each.explanation()["faults"].get("broken", ())]
    assert stock == [line for line in lines if line < len(broken)]

    model = sysselect.tune(systems, [dev.reference], source=dev.source).model
    selection = model.select({"broken": reply.format(404), "literal": CLOSED}, BRIDGE.split(". ")[0])
    assert "stock" in selection.explanation()["faults"]["broken"]


def test_one_short_answer_to_many_short_sources_is_no_stock_reply(pool_of):
    source = ["OK", "Okay", "Alright", "Fine", "Got it", "Sure", "Very well"]
    varied = ["In Ordnung", "Einverstanden", "Na gut", "Schön", "Verstanden", "Klar", "Sehr wohl"]
    assert pool_of({"a": ["OK"] * len(source), "b": varied}, source=source).ensemble.habits.stock_replies == ()


def test_a_script_without_case_is_not_lowercased(pool_of):
    source = ["Settings", "Volume", "Brightness", "Help", "Save the file"]
    japanese = ["設定", "音量", "明るさ", "ヘルプ", "ファイルを保存"]
    assert pool_of({"right": japanese, "wrong": source}, source=source, language="en-ja").ensemble.faults == {}


@pytest.mark.parametrize(
    ("style", "fault"),
    [
        (str, 0),
        (str.lower, Fault.LOWERCASED),
        (lambda line: line.replace(".", " .").replace(",", " ,"), Fault.TOKENISED),
    ],
)
def test_a_model_lets_an_engine_write_as_its_references_do(half, pool_of, style, fault):
    dev = half("dev")
    references = [list(map(style, dev.reference))]
    systems = dev.systems | {"steady": list(map(style, dev.systems["steady"]))}
    assert reference_style(pool_of(systems, references, source=dev.source).analysis) == fault
    model = sysselect.tune(systems, references, source=dev.source).model
    assert "steady" in {each.system for each in sysselect.combine(systems, source=dev.source, model=model).selections}


def test_references_that_drop_emoji_make_that_no_fault(half, pool_of):
    dev = half("dev")
    pool = pool_of(dev.systems, [dev.reference], source=[f"{line} 🙂" for line in dev.source])
    assert reference_style(pool.analysis) == Fault.EMOJI
    tolerant = Analysis(pool.corpus, replace(pool.analysis.settings, tolerated=int(Fault.EMOJI)))
    assert (pool.faults & Fault.EMOJI).any()
    assert not (build_pool(tolerant, pool.ensemble).faults & Fault.EMOJI).any()


@pytest.mark.parametrize("name", ["wmt24-en-cs", "wmt24-en-ja"])
def test_a_segment_is_judged_alone_as_it_is_among_others(real, pool_of, name):
    data = real(name, lines=40)
    whole = pool_of(data.systems, source=data.source)
    segments = [each.segment for each in sysselect.combine(data.systems, source=data.source).selections]
    corpora = [build_corpus([Block([segment], 0)], whole.corpus.names, mend=True) for segment in segments]
    alone = [build_pool(Analysis(corpus, whole.analysis.settings), whole.ensemble) for corpus in corpora]
    for field in "faults", "eligible", "disputed":
        assert np.concatenate([getattr(pool, field) for pool in alone]).tolist() == getattr(whole, field).tolist()


def test_a_lone_number_that_every_engine_replaces_is_a_fault(judge):
    faults, _, _ = judge("I have 3 dogs.", "Ich habe 4 Hunde.", "Ich habe 57 Hunde.")
    assert faults == [Fault.NUMBER, Fault.NUMBER]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("We live on the 3rd floor.", "Wir wohnen im 2. Stock."),
        ("She wears size 8.", "Sie trägt Größe 38."),
        ("Come at half past 3.", "Komm um halb 4."),
        ("We need 3 dozen eggs.", "Wir brauchen 36 Eier."),
        ("It is for people over 17.", "Es ist für Leute ab 18."),
        ("It took 2 weeks.", "Es dauerte 14 Tage."),
    ],
)
def test_a_lone_number_may_change_where_languages_count_differently(judge, source, text):
    assert judge(source, text, text.replace(".", "!"))[0] == [0, 0]


@pytest.mark.parametrize(
    ("language", "source", "one", "other"),
    [
        (
            "en-ru",
            "Boolean (True, False or None)",
            "Логическое (True, False или None)",
            "Булево (True, False или None)",
        ),
        (
            "en-de",
            'Use <a rel="no-referrer"> here.',
            'Nimm hier <a rel="no-referrer">.',
            'Nutze <a rel="no-referrer">.',
        ),
        ("en-ja", "Use no more than %(max)s digits.", "%(max)s 桁以内にします。", "最大 %(max)s 桁にします。"),
        ("en-de", "Use no more than 5 digits.", "Nutze höchstens 5 Ziffern.", "Nutze nicht mehr als 5 Ziffern."),
        ("en-ru", "Enter at most 5 digits.", "Введите не более 5 цифр.", "Введите до 5 цифр."),
    ],
)
def test_a_name_a_tag_or_a_bound_is_no_negation_to_dispute(judge, language, source, one, other):
    assert judge(source, one, other, language=language) == ([0, 0], [True, True], False)


def test_a_bound_that_is_turned_round_still_loses(judge):
    texts = ("Nutze nicht mehr als 5 Ziffern.", "Nutze mehr als 5 Ziffern.")
    assert judge("Use no more than 5 digits.", *texts)[1:] == ([True, False], True)
