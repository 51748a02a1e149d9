"""Segments that the majority gets wrong, each with the systems that may win, in every setting."""

import json
from functools import cache
from itertools import cycle, islice
from pathlib import Path

import pytest

import sysselect


def read_cases(name):
    return [json.loads(line) for line in Path(__file__).with_name(name).read_text("utf-8").splitlines()]


CASES = read_cases("segments.jsonl")
WORDINGS = read_cases("wordings.jsonl")
BRANCHES = [("Enabled", "Disabled"), ("Activé", "Désactivé"), ("Activé", "Disabled")]

# Two wordings of "The train to ... leaves today" and of "We are waiting for the letter from ...".
ORDINARY = {
    "cs": [
        "Vlak do města {} jede dnes.",
        "Dnes odjíždí vlak do města {}.",
        "Čekáme na dopis z města {}.",
        "Stále čekáme na psaní z města {}.",
    ],
    "de": [
        "Der Zug nach {} fährt heute ab.",
        "Heute geht der Zug nach {}.",
        "Wir warten auf den Brief aus {}.",
        "Wir erwarten das Schreiben aus {}.",
    ],
    "en": [
        "The train to {} leaves today.",
        "Today the train departs for {}.",
        "We are waiting for the letter from {}.",
        "We await the letter from {}.",
    ],
    "es": [
        "El tren a {} sale hoy.",
        "Hoy parte el tren hacia {}.",
        "Esperamos la carta de {}.",
        "Estamos esperando la carta de {}.",
    ],
    "fr": [
        "Le train pour {} part aujourd'hui.",
        "Aujourd'hui, le train part vers {}.",
        "Nous attendons la lettre de {}.",
        "On attend le courrier de {}.",
    ],
    "ru": [
        "Поезд в город {} уходит сегодня.",
        "Сегодня отправляется поезд в город {}.",
        "Мы ждём письмо из города {}.",
        "Мы ожидаем письма из города {}.",
    ],
    "sr-Latn": [
        "Voz za {} polazi danas.",
        "Danas kreće voz za {}.",
        "Čekamo pismo iz grada {}.",
        "Očekujemo pismo iz grada {}.",
    ],
    "zh": ["开往{}的火车今天出发。", "去{}的列车今天开出。", "我们在等来自{}的信。", "我们正在等待{}的来信。"],
    "zh-Hant": ["開往{}的火車今天出發。", "去{}的列車今天開出。", "我們在等來自{}的信。", "我們正在等待{}的來信。"],
}
TOWNS = [start + end for start in ("Al", "Ber", "Cor", "Dun", "El", "Fal", "Gor") for end in ("a", "ino", "ton", "by")]


def ordinary_lines(language, names, count):
    """Give sources, each system's sound translations of them, and references."""
    source, target = language.split("-", 1)
    lines = list(islice(enumerate(cycle([(town, first) for town in TOWNS for first in (0, 2)])), count))
    sources = [ORDINARY[source][first].format(town) for _, (town, first) in lines]
    references = [ORDINARY[target][first].format(town) for _, (town, first) in lines]
    systems = {
        name: [ORDINARY[target][first + (line >> system) % 2].format(town) for line, (town, first) in lines]
        for system, name in enumerate(names, 1)
    }
    return sources, systems, references


@cache
def model_for(language, names):
    sources, systems, references = ordinary_lines(language, names, 40)
    return sysselect.tune(systems, [references], source=sources, language=language).model


def select(case, lines, tuned):
    names = tuple(case["candidates"])
    model = model_for(case["language"], names) if tuned else None
    if lines is None:
        return model.select(case["candidates"], case["source"])
    sources, systems, _ = ordinary_lines(case["language"], names, lines)
    systems = {name: [*texts, case["candidates"][name]] for name, texts in systems.items()}
    result = sysselect.combine(systems, source=[*sources, case["source"]], language=case["language"], model=model)
    return result.selections[-1]


@pytest.mark.parametrize(
    ("lines", "tuned"),
    [(0, False), (0, True), (40, False), (40, True), (2000, False), (None, True)],
    ids=["alone", "alone-tuned", "among-40", "among-40-tuned", "among-2000", "model-select"],
)
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_a_right_candidate_wins(case, lines, tuned, pool_of):
    selection = select(case, lines, tuned)
    if case.get("needs_meaning") and selection.system not in case["right"]:
        systems = {name: [text] for name, text in case["candidates"].items()}
        assert pool_of(systems, source=[case["source"]], language=case["language"]).disputed[0]
        return
    was_mended = selection.text != case["candidates"][selection.system]
    assert selection.system in case["right"] or was_mended
    assert selection.flags == []


@pytest.mark.parametrize("wrong_engines", [1, 2])
@pytest.mark.parametrize("case", WORDINGS, ids=lambda case: f"{case['kind']}-{case['language']}")
def test_other_wordings_and_languages_come_out_right_or_disputed(case, wrong_engines):
    systems = {"right": [case["right"]]} | {f"wrong{number}": [case["wrong"]] for number in range(wrong_engines)}
    selection = sysselect.combine(systems, source=[case["source"]], language=case["language"]).selections[0]
    if case.get("needs_meaning") and selection.system != "right":
        assert selection.disputed
    else:
        assert (selection.system, selection.flags) == ("right", [])


@pytest.mark.parametrize(
    ("language", "source", "right", "wrong"),
    [
        ("ja-en", "薬を飲まなければなりません。", "You must take the medicine.", "You must not take the medicine."),
        ("ko-en", "약을 먹지 않으면 안 됩니다.", "You must take the medicine.", "You must not take the medicine."),
        ("zh-en", "这家餐厅的菜很不错。", "The food here is very good.", "The food here is not very good."),
        ("ru-en", "Ждите, пока не загорится лампа.", "Wait until the lamp is on.", "Wait until the lamp is not on."),
        ("fr-en", "Partez avant qu'il ne pleuve.", "Leave before it rains.", "Leave before it does not rain."),
        ("en-de", 'It then shows "Server not found" again.', 'Es zeigt dann wieder "Server not found".', "Nicht da."),
        ("en-de", "Sorry, I can't help you there.", "Tut mir leid, da kann ich nicht helfen.", "Das Wetter ist schön."),
    ],
)
def test_an_idiom_does_not_hand_the_segment_to_a_lone_wrong_engine(language, source, right, wrong):
    systems = {"a": [right], "b": [right.rstrip(".") + "!"], "c": [wrong]}
    assert sysselect.combine(systems, source=[source], language=language).selections[0].system != "c"


@pytest.mark.parametrize(("rephrasing", "doubted"), [(2, True), (4, False)])
def test_a_lapse_that_many_engines_share_is_taken_for_a_wording(rephrasing, doubted):
    rephrased = [
        "Achten Sie auf den Pass.",
        "Achte auf den Reisepass.",
        "Auf den Pass achten!",
        "Bitte auf den Pass achten.",
    ]
    literal = ["Verlieren Sie den Pass nicht.", "Verlier den Pass nicht.", "Den Reisepass nicht verlieren."]
    systems = {f"engine{number}": [text] for number, text in enumerate(literal + rephrased[:rephrasing])}
    [selection] = sysselect.combine(systems, source=["Do not lose your passport."], language="en-de").selections
    assert selection.explanation().get("barred") == (["engine3", "engine4"] if doubted else None)
    assert list(selection.explanation().get("lapses", {})) == (["engine3", "engine4"] if doubted else [])


@pytest.mark.parametrize(
    ("language", "source", "right", "wrong"),
    [
        ("en-de", "We meet at 7:30.", "Wir treffen uns um halb acht.", "Wir treffen uns um halb sieben."),
        ("en-nl", "We meet at 19:30.", "We zien elkaar om half acht.", "We zien elkaar om half zeven."),
        ("en-es", "Microsoft Teams", "Microsoft Teams", "Equipos de Microsoft"),
        ("en-fr", *(f"{{s, select, on {{{on}}} other {{{off}}}}}" for on, off in BRANCHES)),
        (
            "de-en",
            "Der Zug fällt aus. Bitte nehmen Sie den Bus. Wir bitten um Entschuldigung.",
            "The train is cancelled. Please take the bus. We apologise.",
            "The train is cancelled. Bitte nehmen Sie den Bus. We apologise.",
        ),
    ],
)
def test_a_majority_loses_that_changes_a_time_or_a_product_or_leaves_a_short_part(language, source, right, wrong):
    selection = sysselect.load_model().select({"a": wrong, "b": right, "c": wrong}, source, language=language)
    assert (selection.text, selection.flags) == (right, [])
