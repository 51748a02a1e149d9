from pathlib import Path
from random import Random

import polib
import pytest

import sysselect
from sysselect import InputError
from sysselect.formats import dataset_from_lists
from sysselect.pipeline import shift_finder, shifts
from sysselect.pipeline.chunks import read_blocks
from sysselect.selection.doubts import CROSSED


def invented(lines, engines, seed=0):
    """A source, and engines that each word a quarter of it in their own way. Every line ends in its own number."""
    random = Random(seed)

    def word(letters):
        return "".join(random.choices(letters, k=random.randint(2, 8)))

    source = []
    systems = {name: [] for name in engines}
    for line in range(1, lines + 1):
        words = [word("bdegiklnrsu") for _ in range(random.randint(2, 25))]
        source.append(" ".join(["".join(random.choices("acfhmoptw", k=len(each))) for each in words] + [str(line)]))
        for output in systems.values():
            own = [each if random.random() < 0.75 else word("bdegiklnrsu") for each in words]
            output.append(" ".join([*own, str(line)]))
    return source, systems


def dropping(lines, at, count=1):
    return lines[:at] + lines[at + count :] + [""] * count


def adding(lines, at, count=1):
    return (lines[:at] + ["Hinweis"] * count + lines[at:])[: len(lines)]


def shifts_of(systems, source=None):
    dataset = dataset_from_lists(systems, source, ())
    finder = shift_finder.ShiftFinder(dataset.systems)
    list(finder.watch(read_blocks(dataset.segments())))
    return finder.shifts


def misplaced(texts):
    return [line for line, text in enumerate(texts, 1) if text.split()[-1:] != [str(line)]]


@pytest.mark.parametrize("slip", [dropping, adding])
@pytest.mark.parametrize(("at", "count"), [(0, 1), (40, 1), (40, 2), (40, 30), (114, 1)])
@pytest.mark.parametrize(("engines", "with_source"), [("ab", True), ("abc", False), ("abcdefgh", True)])
def test_a_trusted_system_that_has_slipped_is_left_out(caplog, slip, at, count, engines, with_source):
    source, systems = invented(120, engines)
    systems["a"] = slip(systems["a"], at, count)
    try:
        result = sysselect.combine(systems, source=source if with_source else None, weights={"a": 1000})
    except InputError as error:
        # A few last lines are too few for their lengths to say which of two engines has slipped.
        assert (engines, at, "is shifted against" in str(error)) == ("ab", 114, True)
        return
    assert misplaced(result.texts) == []
    assert "a is shifted against the other files from about line" in caplog.text
    assert result.summary.picks["a"] >= 0.9 * (at - 2 * count) - 3


def test_a_system_counts_again_once_it_is_back_in_line():
    _, systems = invented(100, "abc")
    systems["a"] = dropping(systems["a"][:60], 30) + systems["a"][60:]
    result = sysselect.combine(systems, weights={"a": 1000})
    assert misplaced(result.texts) == []
    assert sum(each.system == "a" for each in result.selections[65:]) > 30


def test_two_engines_with_no_source_are_refused_with_the_line():
    _, systems = invented(100, "ab")
    systems["b"] = dropping(systems["b"], 50)
    with pytest.raises(InputError, match=r"a is shifted against b from about line (4[6-9]|5[01]) "):
        sysselect.combine(systems)


def test_a_shifted_source_is_refused():
    source, systems = invented(100, "abc")
    with pytest.raises(InputError, match="the source is shifted"):
        sysselect.combine(systems, source=dropping(source, 20))


def test_shifted_references_are_refused_for_tuning_and_never_sway_a_choice(caplog, tmp_path):
    _, systems = invented(100, "abcr")
    references = [dropping(systems.pop("r"), 20)]
    with pytest.raises(InputError, match="the reference is shifted"):
        sysselect.tune(systems, references)
    sysselect.evaluate(systems, references, metrics="bleu")
    assert "the reference is shifted" in caplog.text
    sysselect.combine_to(tmp_path / "out.txt", systems, references=references, report=tmp_path / "report.html")
    assert (tmp_path / "out.txt").read_text().splitlines() == sysselect.combine(systems).texts


@pytest.mark.parametrize(("engines", "with_source"), [("ab", True), ("abc", False)])
@pytest.mark.parametrize("disorder", ["sorted", "another text", "swapped blocks"])
def test_a_file_in_another_order_or_of_another_text_is_left_out(disorder, engines, with_source):
    source, systems = invented(300, engines)
    own = systems["a"]
    systems["a"] = {
        "sorted": sorted(own),
        "another text": [f"{text}x" for text in invented(300, "a", seed=1)[1]["a"]],
        "swapped blocks": own[:50] + own[60:70] + own[50:60] + own[70:],
    }[disorder]
    result = sysselect.combine(systems, source=source if with_source else None, weights={"a": 1000})
    assert misplaced(result.texts) == []


def test_the_source_or_the_references_of_another_text_are_refused():
    _, systems = invented(100, "abc")
    source, others = invented(100, "r", seed=1)
    with pytest.raises(InputError, match="the source is shifted"):
        sysselect.combine(systems, source=source)
    with pytest.raises(InputError, match="the reference is shifted"):
        sysselect.tune(systems, [others["r"]])


def test_an_engine_that_moves_a_clause_between_lines_is_not_refused_and_not_mixed():
    _, systems = invented(100, "ab")
    own = systems["a"]
    systems["a"] = own[:50] + own[51:55] + own[50:51] + own[55:]
    chosen = sysselect.combine(systems).selections[50:55]
    assert len({each.system for each in chosen}) == 1


SENTENCES = {
    "a": [
        "Der Zug nach Hamburg fährt heute eine Stunde später ab.",
        "Bitte halten Sie Ihren Ausweis bereit.",
        "Im Speisewagen gibt es warme Getränke, belegte Brote und eine kleine Auswahl an Zeitungen.",
        "Wir danken für Ihr Verständnis.",
    ],
    "b": [
        "Der Zug nach Hamburg fährt heute eine Stunde später.",
        "Halten Sie bitte Ihren Ausweis bereit.",
        "Im Speisewagen gibt es heiße Getränke, belegte Brote und eine kleine Auswahl von Zeitungen.",
        "Wir danken Ihnen für Ihr Verständnis.",
    ],
}


def in_order(lines, order):
    return ["" if at is None else lines[at] for at in order]


@pytest.mark.parametrize("slipped", "ab")
def test_one_misplaced_sentence_beside_a_blank_is_left_out(slipped):
    systems = SENTENCES | {slipped: in_order(SENTENCES[slipped], [0, 2, None, 3])}
    texts = sysselect.combine(systems, weights={slipped: 1000}).texts
    assert all(text in own for text, *own in zip(texts, *SENTENCES.values(), strict=True))


@pytest.mark.parametrize("slipped", "ab")
def test_two_swapped_sentences_are_refused_unless_something_tells_which_file_is_right(slipped):
    systems = SENTENCES | {slipped: in_order(SENTENCES[slipped], [0, 2, 1, 3])}
    with pytest.raises(InputError, match="a is shifted against b"):
        sysselect.combine(systems)
    source = [
        "The train to Hamburg is leaving one hour late today.",
        "Please have your ID card ready.",
        "The dining car has hot drinks, sandwiches and a small selection of newspapers for sale.",
        "Thank you for your understanding.",
    ]
    texts = sysselect.combine(systems, source=source, weights={slipped: 1000}).texts
    assert all(text in own for text, *own in zip(texts, *SENTENCES.values(), strict=True))


def test_a_chatty_engine_is_not_taken_for_shifted():
    source, systems = invented(200, "ab")
    notes = invented(200, "n", seed=1)[1]["n"]
    systems["b"] = [f"{text} {note} {note[::-1]}" for text, note in zip(systems["b"], notes, strict=True)]
    assert sysselect.stream(systems, source=source).sampled.shifts == shifts.Shifts()


def test_a_shift_is_followed_from_window_to_window(monkeypatch):
    source, systems = invented(1500, "abc")
    systems["b"] = dropping(systems["b"], 650)
    whole = sysselect.stream(systems, source=source).sampled.shifts
    monkeypatch.setattr(shift_finder, "WINDOW_LINES", 100)
    monkeypatch.setattr(sysselect.pipeline.chunks, "CHUNK_WORK", 100)
    assert sysselect.stream(systems, source=source).sampled.shifts == whole
    [shift] = whole.of_systems
    assert (shift.name, 645 < shift.lines.start <= 651, shift.lines[-1]) == ("b", True, 1500)


@pytest.mark.parametrize("failure", ["", "Error 429: too many requests", None])
def test_an_engine_that_fails_for_a_while_is_not_taken_for_shifted(failure):
    source, systems = invented(200, "ab")
    systems["b"][50:120] = source[50:120] if failure is None else [failure] * 70
    assert sysselect.stream(systems).sampled.shifts == shifts.Shifts()


def test_a_model_that_trusts_a_real_system_ships_none_of_its_shifted_lines(real):
    dev, test = real("wmt22-de-fr", lines=200), real("wmt22-de-fr", "test", lines=300)
    tuning = sysselect.tune(dev.systems, [dev.reference], source=dev.source)
    slipped = test.systems | {tuning.best_system: dropping(test.systems[tuning.best_system], 150)}
    result = sysselect.combine(slipped, source=test.source, model=tuning.model)
    assert tuning.best_system not in [each.system for each in result.selections[150:]]
    assert result.summary.picks[tuning.best_system] > 75


def test_lists_of_labels_that_merely_fit_each_other_in_size_are_no_shift():
    source, systems = invented(200, "ab")
    random = Random(0)
    for first, source_size, target_size in ((40, 12, 2), (120, 2, 12)):
        for line in range(first, first + 40):
            source[line] = "".join(random.choices("acfhmoptw", k=source_size))
            systems["a"][line] = systems["b"][line] = "".join(random.choices("bdegiklnrsu", k=target_size))
    assert sysselect.stream(systems, source=source).sampled.shifts == shifts.Shifts()


@pytest.mark.parametrize("locales", [("id", "ms"), ("bs", "sr_Latn"), ("hr", "sr_Latn"), ("es", "es_AR")])
@pytest.mark.parametrize("part", ["conf", "contrib/admin"])
def test_real_labels_with_gaps_and_lists_of_months_are_no_shift(part, locales):
    folder = Path(pytest.importorskip("django").__file__).parent / part / "locale"
    catalogs = {name: polib.pofile(folder / name / "LC_MESSAGES" / "django.po") for name in ("en", *locales)}
    texts = {name: {entry.msgid: entry.msgstr for entry in catalog} for name, catalog in catalogs.items()}
    systems = {name: [texts[name].get(message, "") for message in texts["en"]] for name in locales}
    found = sysselect.stream(systems).sampled.shifts
    assert (found.of_systems, found.incurable) == ([], [])
    assert len({line for shift in found.unsure for line in shift.lines}) < 0.03 * len(texts["en"])


LABELS = ["Öffnen", "Schließen", "Speichern", "Drucken", "Löschen", "Kopieren", "Einfügen", "Rückgängig"]
LABEL_SOURCES = ["Open", "Close", "Save", "Print", "Delete", "Copy", "Paste", "Undo"]
SWAPPED_LABELS = in_order(LABELS, [0, 1, 2, 4, 3, 5, 6, 7])


@pytest.mark.parametrize("source", [None, LABEL_SOURCES])
@pytest.mark.parametrize("slipped", "ab")
def test_two_swapped_labels_that_nothing_decides_head_the_review_queue(caplog, slipped, source):
    systems = dict.fromkeys("ab", LABELS) | {slipped: SWAPPED_LABELS}
    selections = sysselect.combine(systems, source=source).selections
    assert [each.line for each in selections if CROSSED in each.doubts] == [4, 5]
    assert {each.line for each in sorted(selections, key=lambda each: each.risk)[-2:]} == {4, 5}
    assert "is shifted" not in caplog.text


@pytest.mark.parametrize("slipped", "abc")
def test_a_third_engine_decides_two_swapped_labels(slipped):
    result = sysselect.combine(dict.fromkeys("abc", LABELS) | {slipped: SWAPPED_LABELS}, weights={slipped: 1000})
    assert (result.texts, result.summary.doubtful) == (LABELS, 0)


def test_labels_that_half_of_the_engines_swap_are_in_doubt():
    selections = sysselect.combine({"a": LABELS, "b": LABELS, "c": SWAPPED_LABELS, "d": SWAPPED_LABELS}).selections
    assert [each.line for each in selections if CROSSED in each.doubts] == [4, 5]


def test_a_label_that_moved_up_beside_a_blank_is_left_out():
    systems = {"a": in_order(LABELS, [0, 1, 2, 4, None, 5, 6, 7]), "b": LABELS}
    assert sysselect.combine(systems, weights={"a": 1000}).texts == LABELS


@pytest.mark.parametrize("seed", range(5))
def test_an_engine_whose_lengths_are_odd_is_not_blamed_for_the_swap_of_another(seed):
    source, systems = invented(40, "ab", seed)
    systems["a"][20:22] = systems["a"][21], systems["a"][20]
    # The lines beside the swap say nothing of it, however badly they fit.
    for line in (18, 19, 22, 23):
        systems["b"][line] = f"{'xy ' * 200}{line + 1}"
    assert "b" not in [shift.name for shift in shifts_of(systems, source).of_systems]


def test_lines_of_one_pattern_that_engines_word_in_turns_raise_no_doubt():
    wordings = ["Die Datei {} wurde endgültig gelöscht.", "Eintrag {} ist nun für immer entfernt."]
    systems = {name: [wordings[(line + turn) % 2].format(line) for line in range(30)] for turn, name in enumerate("ab")}
    assert shifts_of(systems).unsure == []


def test_many_short_notes_do_not_hide_the_slip_that_they_cause():
    source, systems = invented(100, "ab")
    source = [text * 8 for text in source]
    systems = {name: [text * 8 for text in texts] for name, texts in systems.items()}
    systems["a"] = adding(systems["a"], 65, 30)
    [shift] = shifts_of(systems, source).of_systems
    assert (shift.name, shift.lines[-1]) == ("a", 100)


def test_two_odd_engines_that_are_unlike_each_other_are_no_shift_beside_a_third(real):
    rubbish_chatty_and_sound = real("wmt24-en-cs", lines=300, systems=["CycleL2", "Gemini-1.5-Pro", "GPT-4"])
    assert not shifts_of(rubbish_chatty_and_sound.systems).incurable


@pytest.mark.parametrize("apart", [4, 30, 150])
@pytest.mark.parametrize(("slipped", "engines"), [("a", "abc"), ("c", "abc"), ("e", "abcdefghi")])
def test_two_lines_swapped_far_apart_are_left_out(slipped, engines, apart):
    source, systems = invented(170, engines)
    lines = systems[slipped]
    lines[10], lines[10 + apart] = lines[10 + apart], lines[10]
    found = shifts_of(systems, source)
    left_out = {(shift.name, line) for shift in found.of_systems for line in shift.lines}
    assert {(slipped, 11), (slipped, 11 + apart)} <= left_out
    assert ({name for name, _ in left_out}, found.incurable) == ({slipped}, [])


@pytest.mark.parametrize("slipped", "ab")
def test_labels_that_one_of_two_engines_swaps_far_apart_are_in_doubt(slipped):
    systems = dict.fromkeys("ab", LABELS) | {slipped: in_order(LABELS, [0, 7, 2, 3, 4, 5, 6, 1])}
    assert [each.line for each in sysselect.combine(systems).selections if CROSSED in each.doubts] == [2, 8]


def test_neighbours_that_are_swapped_and_loosely_worded_are_in_doubt():
    systems = {
        "a": ["博物館は九時に開館します。", "子供は無料で入場できます。", "チケットは入口で販売しています。"],
        "b": ["博物館は9時に開きます。", "入場券は入り口で売っています。", "お子様は入場無料です。"],
    }
    assert [each.line for each in sysselect.combine(systems).selections if CROSSED in each.doubts] == [2, 3]


@pytest.mark.parametrize("engines", ["ab", "abc"])
def test_a_split_line_that_pushes_out_the_last_is_left_out(engines):
    outputs = {
        "a": ["Экскурсии начинаются каждый час.", "В магазине прод", "аются открытки."],
        "b": ["Экскурсии стартуют каждый час.", "Магазин продаёт открытки.", "Надеемся, что вам понравится."],
        "c": ["Туры начинаются ежечасно.", "В лавке продают открытки.", "Желаем приятного посещения."],
    }
    selections = sysselect.combine({name: outputs[name] for name in engines}, weights={"a": 1000}).selections
    assert [each.system == "a" for each in selections] == [True, False, False]


def test_a_few_labels_with_crossed_synonyms_get_a_doubt_and_stop_no_run():
    one = [
        "Datei",
        "Neues Fenster",
        "Vorschau",
        "Löschen",
        "Entfernen",
        "Kopieren",
        "Einstellungen",
        "Optionen",
        "Hilfe",
    ]
    other = [one[line] for line in (0, 1, 2, 4, 3, 5, 7, 6, 8)]
    selections = sysselect.combine({"a": one, "b": other}).selections
    assert all(CROSSED in selections[line].doubts for line in (3, 4, 6, 7))


def test_a_copy_of_the_source_is_no_witness_against_false_friends():
    stems = ["m", "b", "tr", "quadr", "quint", "sext", "sept", "oct", "non", "dec"]
    source, systems = invented(40, "a")
    source[20:20] = [f"%(value)s {stem}illion" for stem in stems]
    long_scale = [f"%(value)s {stem.title()}illi{ending}" for stem in stems[:6] for ending in ("onen", "arden")]
    systems["a"][20:20] = long_scale[: len(stems)]
    shifts = shifts_of(systems | {"copy": source}, source)
    assert not (shifts.of_systems or shifts.incurable)


def longest(lines, start, stop):
    return max(range(start, stop), key=lambda line: len(lines[line]))


@pytest.mark.parametrize("slipped", "ab")
def test_two_engines_with_sentences_swapped_far_apart_are_refused_unless_the_source_tells(slipped):
    source, systems = invented(80, "ab")
    lines = systems[slipped]
    first = longest(lines, 15, 28)
    second = min((line for line in range(45, 60) if len(lines[line]) > 50), key=lambda line: len(lines[line]))
    lines[first], lines[second] = lines[second], lines[first]
    with pytest.raises(InputError, match=f"from about line {first + 1} to {second + 1};.* swapped"):
        sysselect.combine(systems)
    assert misplaced(sysselect.combine(systems, source=source, weights={slipped: 1000}).texts) == []


@pytest.mark.parametrize("slipped", "ab")
def test_a_sentence_that_is_pasted_over_another_is_left_out_if_the_source_differs(slipped):
    source, systems = invented(80, "ab")
    lines = systems[slipped]
    pasted = longest(lines, 30, 50)
    lines[pasted] = lines[longest(lines, 15, 28)]
    assert misplaced(sysselect.combine(systems, source=source, weights={slipped: 1000}).texts) == []
    assert CROSSED in sysselect.combine(systems, weights={slipped: 1000}).selections[pasted].doubts


def test_a_sentence_that_the_source_repeats_is_kept_beside_a_stray():
    source, systems = invented(80, "ab")
    original = longest(systems["a"], 15, 28)
    source[40] = source[original]
    systems["a"][40] = systems["a"][original]
    found = shifts_of(systems, source)
    assert "a" not in [shift.name for shift in found.of_systems + found.unsure]


JAPANESE = {
    "a": [
        "博物館は毎朝九時に開館します。",
        "特別展のチケットは入口の窓口で販売しておりますので、当日お早めにお買い求めください。",
        "十二歳以下のお子様は無料で入場できます。",
        "館内での写真撮影はご遠慮ください。",
        "ご来館をお待ちしております。",
    ],
    "b": [
        "博物館は毎朝9時に開きます。",
        "特別展の入場券は入り口の窓口で売っていますので、当日早めに購入してください。",
        "12歳以下の子供は入場無料です。",
        "館内での写真撮影は禁止されています。",
        "皆様のご来館をお待ちしています。",
    ],
}


@pytest.mark.parametrize("joined", [2, 3])
@pytest.mark.parametrize("slipped", "ab")
def test_a_line_that_is_split_and_made_up_for_by_a_joined_one_is_left_out(slipped, joined):
    lines = list(JAPANESE[slipped])
    lines[1:2] = lines[1].replace("、", "、\n").split("\n")
    lines[joined : joined + 2] = ["".join(lines[joined : joined + 2])]
    texts = sysselect.combine(JAPANESE | {slipped: lines}, weights={slipped: 1000}).texts
    assert all(text in own for text, *own in zip(texts, *JAPANESE.values(), strict=True))


def test_a_repeated_sentence_is_only_doubted_where_no_other_engine_has_a_text():
    source, systems = invented(80, "ab")
    systems["a"][40] = systems["a"][longest(systems["a"], 15, 28)]
    systems["b"][40] = ""
    selection = sysselect.combine(systems, source=source).selections[40]
    assert (selection.text, CROSSED in selection.doubts) == (systems["a"][40], True)
