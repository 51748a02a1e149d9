import csv
import json
from itertools import count

import polib
import pytest

import sysselect
from sysselect.features.exceptions import InputError

SOURCE = "Save %s to 3 folders"
ENGINES = {"a": ["%s in 3 Ordnern speichern"], "b": ["%s in 3 Ordnern speichern"], "c": ["Speichere %s in 3 Ordner"]}
OURS = "%s in 3 Verzeichnissen sichern"


@pytest.fixture
def memory(tmp_path):
    numbers = count()

    def write(*rows, header=("source", "target")):
        path = tmp_path / f"memory{next(numbers)}.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([header, *rows])
        return path

    return write


def choice(memory, source=SOURCE, engines=ENGINES, **options):
    return sysselect.combine(engines, source=[source], memory=memory, **{"language": "en-de", **options}).selections[0]


@pytest.mark.parametrize("options", [{}, {"method": "greedy"}, {"fuse": True}, {"judge": lambda text, _: -len(text)}])
def test_an_exact_match_wins_though_no_engine_has_it(memory, options):
    chosen = choice(memory((SOURCE, OURS)), **options)
    record = chosen.explanation()
    assert (chosen.text, chosen.system, record["system"], record["flags"]) == (OURS, "memory", "memory", [])
    assert max(record["scores"], key=record["scores"].get) == "memory"
    json.dumps(record, allow_nan=False)


@pytest.mark.parametrize("candidates", [{name: texts[0] for name, texts in ENGINES.items()}, ENGINES["a"]])
def test_one_segment_gets_its_exact_match(memory, candidates):
    assert sysselect.load_model().select(candidates, SOURCE, memory=memory((SOURCE, OURS))).text == OURS


@pytest.mark.parametrize("broken", ["In 3 Verzeichnissen sichern", "%s in 5 Verzeichnissen sichern", SOURCE])
def test_a_match_that_breaks_a_guard_loses_and_the_next_one_wins(memory, broken):
    assert choice(memory((SOURCE, broken))).text in (ENGINES["a"] + ENGINES["c"])
    dated = memory((SOURCE, broken, "2026-01-01"), (SOURCE, OURS, "2020-01-01"), header=("source", "target", "date"))
    assert choice(dated).text == OURS


def test_a_match_that_may_have_lost_a_number_loses(memory):
    engines = {"a": ["Warten Sie 30 Sekunden."], "b": ["30 Sekunden warten."]}
    assert choice(memory(("Wait 30 seconds.", "Warten Sie kurz.")), "Wait 30 seconds.", engines).system != "memory"


def test_a_match_that_turns_a_negation_round_wins(memory):
    source = "We all have to remember that it is a sport that carries risk."
    ours = "Wir dürfen alle nicht vergessen, dass dieser Sport Risiken mit sich bringt."
    verbs = {"a": "daran denken", "b": "bedenken", "c": "beachten"}
    engines = {
        name: [f"Wir müssen alle {verb}, dass es ein Sport ist, der Risiken birgt."] for name, verb in verbs.items()
    }
    assert choice(memory((source, ours)), source, engines).text == ours


def test_a_match_loses_to_the_glossary(memory):
    assert choice(memory((SOURCE, OURS)), glossary={"folder": "Ordner"}).system != "memory"


def test_the_latest_match_wins_then_the_commonest_then_the_closest_to_the_engines(memory):
    close = "%s in 3 Ordnern sichern"
    rows = [
        (SOURCE, close, "20200101T120000Z"),
        (SOURCE, OURS, "20210101T120000Z"),
        (SOURCE, close, "20200102T120000Z"),
    ]
    assert choice(memory(*rows, header=("source", "target", "date"))).text == OURS
    assert choice(memory((SOURCE, OURS), (SOURCE, close), (SOURCE, OURS))).text == OURS
    files = [memory((SOURCE, OURS)), memory((SOURCE, close))]
    assert choice(files).text == choice(files[::-1]).text == close


def test_without_languages_a_memory_in_the_other_direction_is_turned_round(memory):
    assert choice(memory((SOURCE, OURS), header=("de", "en")), language=None).text == OURS
    assert choice(memory((OURS, SOURCE), header=("de", "en")), language=None).text == OURS


def test_a_match_takes_the_tags_and_the_edge_spaces_of_the_source(memory):
    path = memory(("Press <b>Save</b> in <i>Files</i>", "In <i>Dateien</i> auf <b>Sichern</b> klicken"))
    engines = {"a": ["<p>Drücke <u>Speichern</u> in <s>Dateien</s></p> "]}
    chosen = choice(path, "<p>Press <u>Save</u> in <s>Files</s></p> ", engines)
    assert chosen.text == "<p>In <s>Dateien</s> auf <u>Sichern</u> klicken</p> "


def test_the_command_writes_a_tmx_match_into_xliff_and_leaves_signed_off_text(command, tmp_path):
    code = '<ph x="1">{0}</ph>'
    units = [(f"Open {code} now", f"{code} jetzt aufmachen"), ("Close", "Zumachen")]
    body = "".join(
        f'<tu><tuv xml:lang="en"><seg>{source}</seg></tuv><tuv xml:lang="de"><seg>{target}</seg></tuv></tu>'
        for source, target in units
    )
    (tmp_path / "m.tmx").write_text(f'<tmx version="1.4"><header srclang="en"/><body>{body}</body></tmx>')
    for name in "ab":
        (tmp_path / f"{name}.xlf").write_text(
            '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">'
            '<file original="f" datatype="plaintext" source-language="en" target-language="de"><body>'
            '<trans-unit id="1"><source>Open <x id="7"/> now</source><target>Öffne <x id="7"/> jetzt</target>'
            '</trans-unit><trans-unit id="2"><source>Close</source><target state="signed-off">Schließen</target>'
            "</trans-unit></body></file></xliff>",
            encoding="utf-8",
        )
    output = tmp_path / "out.xlf"
    files = [tmp_path / "a.xlf", tmp_path / "b.xlf", "--memory", tmp_path / "m.tmx", "--report", tmp_path / "r.html"]
    outcome = command("combine", *files, "-o", output)
    assert outcome.status == 0, outcome.err
    assert "memory 50%" in outcome.err
    written = output.read_text(encoding="utf-8")
    assert '<x id="7"/> jetzt aufmachen</target>' in written
    assert "Schließen" in written
    assert "Zumachen" not in written


def russian_catalog(path, forms, verb, adjective):
    plurals = "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);"
    lines = [
        'msgid ""',
        f'msgstr "Language: ru\\nContent-Type: text/plain; charset=UTF-8\\nPlural-Forms: {plurals}\\n"',
    ]
    lines += ["", 'msgid "%d file"', 'msgid_plural "%d files"']
    lines += [f'msgstr[{number}] "{form}"' for number, form in enumerate(forms)]
    for context, text in ("verb", verb), ("adjective", adjective):
        lines += ["", f'msgctxt "{context}"', 'msgid "Open"', f'msgstr "{text}"']
    path.write_text("\n".join([*lines, ""]), encoding="utf-8")
    return path


@pytest.mark.parametrize("last_form", ["%d документов", "документов"])
def test_a_catalog_keeps_its_contexts_apart_and_gives_all_plural_forms_or_none(tmp_path, last_form):
    ours = ["%d документ", "%d документа", last_form]
    theirs = ["%d файл", "%d файла", "%d файлов"]
    old = russian_catalog(tmp_path / "old.po", ours, "Раскрыть", "Раскрыто")
    engine = russian_catalog(tmp_path / "a.po", theirs, "Открыть", "Открыть")
    other = russian_catalog(tmp_path / "b.po", [form.replace("ф", "Ф") for form in theirs], "Откройте", "Откройте")
    result = sysselect.combine([engine, other], memory=old)
    assert [text.lower() for text in result.texts[:3]] == (ours if "%d" in last_form else theirs)
    assert result.texts[3:] == ["Раскрыть", "Раскрыто"]
    result.save(tmp_path / "out.po")
    assert 'msgstr "Раскрыто"' in (tmp_path / "out.po").read_text(encoding="utf-8")


def test_exact_matches_leave_the_engines_votes_as_they_were(memory, half):
    test = half("test")
    path = memory(*list(zip(test.source, test.reference, strict=True))[::2])
    runs = [sysselect.stream(test.systems, source=test.source, memory=each) for each in (None, path)]
    assert runs[0].sampled.pool.ensemble.votes == runs[1].sampled.pool.ensemble.votes
    assert runs[0].scorer.states["posterior"].trust == runs[1].scorer.states["posterior"].trust
    assert sum(each.system == "memory" for each in runs[1]) > 0.4 * len(test.source)


def test_what_cannot_work_is_refused(memory, tmp_path):
    path = memory((SOURCE, OURS))
    with pytest.raises(InputError, match="needs the source"):
        sysselect.combine(ENGINES, memory=path)
    with pytest.raises(InputError, match="no system may be called memory"):
        choice(path, engines={**ENGINES, "memory": ["x"]})
    with pytest.raises(InputError, match="no such file"):
        choice(tmp_path / "absent.tmx")
    with pytest.raises(InputError, match="path"):
        choice({SOURCE: OURS})
    with pytest.raises(InputError, match="input"):
        sysselect.combine_to(path, ENGINES, source=[SOURCE], memory=path)


def tmx_of(path, source, target, properties=""):
    variants = f'<tuv xml:lang="en"><seg>{source}</seg></tuv><tuv xml:lang="de-DE"><seg>{target}</seg></tuv>'
    path.write_text(f'<tmx><header srclang="en"/><body><tu>{properties}{variants}</tu></body></tmx>', encoding="utf-8")
    return path


MEMOQ = '<ph>&lt;mq:rxt displaytext="{%s}" val="{%s}" /&gt;</ph>'


@pytest.mark.parametrize(
    ("one", "two", "first", "second", "matches"),
    [
        ('<ph x="1" type="1"/>', '<ph x="2" type="2"/>', "{start}", "%d", True),
        ('<ph x="1">{1}</ph>', '<ph x="2">{2}</ph>', "%1$s", "%2$s", True),
        ('<ph x="1">%s</ph>', '<ph x="2">%s</ph>', "%1$s", "%2$s", True),
        (MEMOQ % ("a", "a"), MEMOQ % ("b", "b"), "{a}", "{b}", True),
        (MEMOQ % ("a", "a"), MEMOQ % ("b", "b"), "{b}", "{a}", True),
        ('<ph x="1"/>', "{end}", "{start}", "{end}", True),
        ('<ph x="1"/>', '<ph x="2"/>', "%s", "%s", False),
        ('<ph x="1"/>', '<ph x="2"/>', "{}", "{}", False),
        ("<ph/>", "<ph/>", "{start}", "{end}", False),
        ("{user}", "{file}", "{start}", "{end}", False),
    ],
)
def test_codes_take_the_segments_placeholders_where_that_is_certain(tmp_path, one, two, first, second, matches):
    path = tmx_of(tmp_path / "m.tmx", f"From {one} to {two}", f"Bis {two} ab {one}")
    theirs = f"Von {first} bis {second}"
    chosen = choice(path, f"From {first} to {second}", {"a": [theirs]})
    assert chosen.text == (f"Bis {second} ab {first}" if matches else theirs)


def catalog(path, context, source, text):
    line = f'msgctxt "{context}"\n' if context else ""
    header = 'msgid ""\nmsgstr "Language: de\\nContent-Type: text/plain; charset=UTF-8\\n"\n\n'
    path.write_text(f'{header}{line}msgid "{source}"\nmsgstr "{text}"\n', encoding="utf-8")
    return path


@pytest.mark.parametrize("verbatim", [False, True])
def test_a_match_that_gettext_would_refuse_is_marked_fuzzy(tmp_path, verbatim):
    old = catalog(tmp_path / "old.po", "", r"Save the file\n", r"Datei sichern\n")
    engines = [catalog(tmp_path / f"{verb}.po", "", "Save the file", f"Datei {verb}") for verb in ("retten", "ablegen")]
    sysselect.combine_to(tmp_path / "out.po", engines, memory=old, language="en-de", verbatim=verbatim)
    [entry] = polib.pofile(tmp_path / "out.po")
    assert entry.msgstr.startswith("Datei sichern")
    assert entry.fuzzy == entry.msgstr.endswith("\n")


@pytest.mark.parametrize("kind", ["po", "tmx", "csv"])
@pytest.mark.parametrize(
    ("ours", "theirs", "text", "outcome"),
    [
        ("verb", "noun", "Buch", "loses"),
        ("verb", "verb", "Vorbestellen", "wins"),
        ("", "", "Vorbestellen", "wins"),
        ("verb", "", "Buch", "doubted"),
        ("", "noun", "Buch", "doubted"),
        ("verb", "", "Reservieren", "wins"),
    ],
)
def test_a_match_counts_as_far_as_its_context_fits(tmp_path, memory, kind, ours, theirs, text, outcome):
    paths = {
        "po": catalog(tmp_path / "m.po", theirs, "Book", text),
        "tmx": tmx_of(tmp_path / "m.tmx", "Book", text, f'<prop type="x-context">{theirs or "0, -17"}</prop>'),
        "csv": memory(("Book", text, theirs), header=("source", "target", "context")),
    }
    engines = [catalog(tmp_path / f"{each}.po", ours, "Book", each) for each in ("Buchen", "Reservieren")]
    [chosen] = sysselect.combine(engines, memory=paths[kind], language="en-de").selections
    assert (chosen.system == "memory") == (outcome != "loses")
    assert any("another context" in doubt for doubt in chosen.doubts) == (outcome == "doubted")


def test_another_key_rules_out_a_label_but_not_a_sentence_and_the_own_key_wins(tmp_path, memory):
    files = {
        "en": {"action": "Book", "open": "Open", "hint": "Choose a room for the night."},
        "a": {"action": "Buchen", "open": "Öffnen", "hint": "Wähle ein Zimmer für die Nacht."},
    }
    for name, content in files.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(content))
    rows = [
        ("Book", "Buch", "library.item"),
        *[("Open", "Offen", "")] * 2,
        ("Open", "Aufmachen", "open"),
        (files["en"]["hint"], "Wählen Sie ein Zimmer für die Nacht.", "old.hint"),
    ]
    path = memory(*rows, header=("source", "target", "key"))
    result = sysselect.combine([tmp_path / "a.json"], source=tmp_path / "en.json", memory=path, language="en-de")
    assert result.texts == ["Buchen", "Aufmachen", rows[-1][1]]


def test_a_memory_of_another_region_gives_no_exact_match(tmp_path):
    path = tmx_of(tmp_path / "m.tmx", "Close", "Schließen")
    assert choice(path, "Close", {"a": ["Schliessen"]}, language="en-de-CH").text == "Schliessen"
    assert choice(path, "Close", {"a": ["Schliessen"]}, language="en-de").text == "Schließen"
