"""A person edits an output, which then comes back as an input or as the place to write to."""

import json
import random
import shutil
from pathlib import Path

import openpyxl
import pytest
from openpyxl.comments import Comment

import sysselect
from sysselect.dataset import Choice
from sysselect.features.exceptions import InputError
from sysselect.formats import InputPaths, open_dataset, write_choices
from sysselect.formats.memory import read_memory

XLIFF = '<xliff version="1.2"><file original="a" source-language="en"><body>{}</body></file></xliff>'
UNIT = '<trans-unit id="{0}"><source>Text {0}</source><target>{1}</target></trans-unit>'
WMT = (
    '<dataset id="t"><doc id="d"><src lang="en"><p>{}</p></src>'
    '<hyp system="{}" lang="de"><p>{}</p></hyp></doc></dataset>'
)
ENGINES = {"a": ["Offen", "Ende", "Hilfe"], "b": ["Offen", "Schluss", "Hilfe"], "c": ["Auf", "Ende", "Hilfe"]}
# The suffix of the engines' files, and that of the output.
JOBS = [(each, each) for each in ("txt", "json", "arb", "srt", "vtt", "xlf", "po", "jsonl", "xml")]
JOBS += [("txt", each) for each in ("tsv", "jsonl")]
STAMPED = ("arb", "vtt", "xlf", "po")
PO_HEADER = 'msgid ""\nmsgstr ""\n"Language: de\\n"\n'


def content(suffix, name, texts):
    numbered = list(enumerate(texts))
    cues = "".join(f"{at + 1}\n00:00:{at:02}.000 --> 00:00:{at:02}.900\n{text}\n\n" for at, text in numbered)
    segments = "".join(f'<seg id="{at}">{text}</seg>' for at, text in numbered)
    sources = "".join(f'<seg id="{at}">Text</seg>' for at, _ in numbered)
    messages = json.dumps({f"key{at}": text for at, text in numbered})
    return {
        "txt": "".join(f"{text}\n" for text in texts),
        "json": messages,
        "arb": messages,
        "srt": cues,
        "vtt": f"WEBVTT\n\n{cues}",
        "xlf": XLIFF.format("".join(UNIT.format(*each) for each in numbered)),
        "po": PO_HEADER + "".join(f'\nmsgid "Text {at}"\nmsgstr "{text}"\n' for at, text in numbered),
        "jsonl": "".join(json.dumps({"doc_id": f"d{at}", "hypothesis": text}) + "\n" for at, text in numbered),
        "xml": WMT.format(sources, name, segments),
    }[suffix]


@pytest.fixture
def files(save):
    return lambda suffix, engines=ENGINES: [
        save(f"{name}.{suffix}", content(suffix, name, texts)) for name, texts in engines.items()
    ]


def vote(output, *paths):
    """Write each segment's commonest text, and give those texts."""
    dataset = open_dataset(InputPaths(paths))
    choices = []
    for segment in dataset.segments():
        text = max(sorted(segment.texts), key=segment.texts.count)
        choices.append(Choice(segment, text, segment.systems[segment.texts.index(text)]))
    write_choices(output, dataset, choices)
    return [each.text for each in choices]


def edit(path, old, new):
    before = Path(path).read_text()
    assert old in before
    Path(path).write_text(before.replace(old, new))


@pytest.mark.parametrize("text", ["Aufmachen", "Auf"])
@pytest.mark.parametrize(("given", "written"), JOBS)
def test_an_edit_or_a_pick_is_neither_overwritten_nor_outvoted(files, given, written, text):
    paths = files(given)
    output = f"de.{written}"
    second = f"second.{written}"
    vote(output, *paths)
    edit(output, "Offen", text)
    with pytest.raises(InputError, match=f"would be lost.*team={output}"):
        vote(output, *paths)
    if given == written and given not in STAMPED:
        with pytest.raises(InputError, match=f"has been edited.*team={output}"):
            vote(second, output, *paths)
    else:
        assert vote(second, output, *paths)[0] == text
    assert vote(second, f"team={output}", *paths)[0] == text
    assert text in Path(output).read_text()


@pytest.mark.parametrize("written", ["txt", "csv", "jsonl"])
@pytest.mark.parametrize("given", ["json", "srt", "xlf", "po", "jsonl", "xml"])
def test_an_edited_output_in_another_format_comes_back_as_the_teams(files, given, written):
    paths = files(given)
    vote(f"de.{written}", *paths)
    edit(f"de.{written}", "Offen", "Aufmachen")
    vote(f"second.{given}", f"team=de.{written}", *paths)
    assert "Aufmachen" in Path(f"second.{given}").read_text()


@pytest.mark.parametrize(("given", "written"), [*JOBS, ("txt", "xlsx")])
def test_an_untouched_output_is_replaced_after_the_engines_have_changed(files, given, written):
    vote(f"de.{written}", *files(given))
    changed = {name: ["Neu", *texts[1:]] for name, texts in ENGINES.items()}
    assert vote(f"de.{written}", *files(given, changed))[0] == "Neu"


@pytest.mark.parametrize(("given", "written"), JOBS)
def test_an_edit_is_not_overwritten_in_a_file_from_another_computer(files, given, written):
    paths = files(given)
    vote(f"de.{written}", *paths)
    vote(shutil.copy(f"de.{written}", f"same.{written}"), *paths)
    edit(f"de.{written}", "Offen", "Aufmachen")
    with pytest.raises(InputError, match="would be lost"):
        vote(shutil.copy(f"de.{written}", f"sent.{written}"), *paths)


@pytest.mark.parametrize("suffix", ["json", "xlf"])
def test_an_edit_that_was_carried_into_an_output_is_safe_there_too(files, save, suffix):
    team = "team=" + save(f"own.{suffix}", content(suffix, "own", ["Aufmachen"]))
    output = f"de.{suffix}"
    vote(output, team, *files(suffix))
    with pytest.raises(InputError, match="would be lost"):
        vote(output, *files(suffix))
    if suffix not in STAMPED:
        with pytest.raises(InputError, match="has been edited"):
            vote(f"next.{suffix}", output, *files(suffix))
    changed = {name: [texts[0], "Neu", texts[2]] for name, texts in ENGINES.items()}
    assert vote(output, team, *files(suffix, changed)) == ["Aufmachen", "Neu", "Hilfe"]


@pytest.mark.parametrize("suffix", ["json", "arb", "xlf"])
def test_a_file_can_be_declared_an_engine(files, suffix):
    paths = files(suffix)
    vote(f"de.{suffix}", *paths)
    edit(f"de.{suffix}", "Offen", "Aufmachen")
    result = sysselect.combine([f"mt:new=de.{suffix}", *paths])
    assert (result.texts[0], result.dataset.systems) == ("Offen", ("a", "b", "c", "new"))


def test_a_signed_off_edit_needs_no_name(files):
    paths = files("xlf")
    vote("de.xlf", *paths)
    edit("de.xlf", "<target>Offen", '<target state="final">Aufmachen')
    assert vote("second.xlf", "de.xlf", *paths)[0] == "Aufmachen"


@pytest.mark.parametrize(("suffix", "names"), [("json", "ab"), ("json", "abc"), ("xlf", "abcd")])
def test_an_output_without_a_receipt_is_known_by_its_texts(files, read, suffix, names):
    draw = random.Random(0)
    engines = {name: [f"Satz {at} {draw.randrange(6)}" for at in range(150)] for name in (*names, "x")}
    assert read(*files(suffix, engines))
    rows = zip(*(engines[name] for name in names), strict=True)
    engines["x"] = [max(draw.sample(row, len(row)), key=row.count) for row in rows]
    engines["x"][7] = "Von Hand"
    with pytest.raises(InputError, match=f"x.{suffix} looks like an edited output"):
        read(*files(suffix, engines))


@pytest.mark.parametrize("suffix", ["po", "xlf"])
def test_a_correction_stays_though_its_request_for_a_review_was_left(save, suffix):
    forms = {
        "po": 'msgid ""\nmsgstr ""\n\nmsgid "Hello %s"\nmsgstr "{}"\n',
        "xlf": XLIFF.format(UNIT.format("%s", "{}")),
    }
    paths = [save(f"{name}.{suffix}", forms[suffix].format(text)) for name, text in [("a", "Hallo"), ("b", "Hallo du")]]
    sysselect.combine_to(f"de.{suffix}", paths)
    edit(f"de.{suffix}", "Hallo", "Servus %s")
    paths.append(save(f"c.{suffix}", forms[suffix].format("Hallo %s")))
    assert "Servus" in sysselect.combine([shutil.copy(f"de.{suffix}", f"sent.{suffix}"), *paths]).texts[0]


def test_a_cache_folder_that_cannot_be_made_stops_nothing(files, save, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path(save("file", "x")).absolute()))
    assert vote("de.json", *files("json")) == vote("de.json", *files("json"))


@pytest.mark.parametrize("other", [b"old\n", b"\xef\xbb\xbfOffen\r\nEnde\r\nHilfe\r\n"])
def test_plain_text_that_was_only_saved_again_or_is_now_another_text_is_replaced(files, other):
    vote("de.txt", *files("txt"))
    Path("de.txt").write_bytes(other)
    vote("de.txt", *files("txt"))
    assert Path("de.txt").read_text() == "Offen\nEnde\nHilfe\n"


@pytest.mark.parametrize("edited", ["Auf!\nAus!\nRat!\n", "Offen\nEnde\n", "Offen\nEnde\nHilfe\nMehr\n"])
def test_plain_text_that_was_rewritten_cut_or_extended_is_not_replaced(files, edited):
    vote("de.txt", *files("txt"))
    Path("de.txt").write_text(edited)
    with pytest.raises(InputError, match="has been changed"):
        vote("de.txt", *files("txt"))


def sentences(ending):
    draw = random.Random(0)
    return [" ".join("".join(draw.choices("aeinrstuhdlg", k=6)) for _ in range(5)) + ending for _ in range(12)]


def differing_engines():
    return {name: sentences(f" {name}.") for name in "abc"}


@pytest.mark.parametrize("suffix", ["txt", "csv", "jsonl"])
def test_an_output_with_every_line_edited_is_not_replaced_under_another_name(files, suffix):
    paths = files("txt", differing_engines())
    vote(f"de.{suffix}", *paths)
    edit(f"de.{suffix}", " a.", " Anna!")
    with pytest.raises(InputError, match=r"no record of writing this file.*delete it.*team="):
        vote(shutil.copy(f"de.{suffix}", f"final.{suffix}"), *paths)


@pytest.mark.parametrize(
    "lines",
    [["Titel", *sentences("!")], sentences("!")[2:], [*sentences(" a."), "Von Anna"]],
    ids=["title", "cut", "signed"],
)
def test_plain_text_of_the_same_job_is_not_replaced(files, save, lines):
    with pytest.raises(InputError, match="would be lost"):
        vote(save("final.txt", "\n".join(lines)), *files("txt", differing_engines()))


def test_plain_text_without_a_receipt_is_replaced_if_the_engines_have_all_its_lines(files, save):
    earlier = save("out.txt", "\n".join(sentences(" b.")))
    assert vote(earlier, *files("txt", differing_engines())) == Path(earlier).read_text().splitlines()
    assert Path(earlier).read_text().splitlines() != sentences(" b.")


def test_unrelated_plain_text_is_replaced(files, save):
    other = save("out.txt", "\n".join(text[::-1] for text in sentences(".")))
    assert vote(other, *files("txt", differing_engines())) == Path(other).read_text().splitlines()


@pytest.mark.parametrize(
    ("suffix", "old", "new"),
    [
        ("xlf", "Offen</target>", 'Offen</target><note from="Anna">Genau so</note>'),
        ("xlf", "<target>Offen", '<target state="needs-l10n">Offen'),
        ("po", 'msgid "Text 1"', '#, fuzzy\nmsgid "Text 1"'),
        ("vtt", "00.900", "00.900 align:start"),
        ("srt", "00.900", "00.900 X1:40"),
    ],
)
def test_a_change_beside_the_texts_is_not_lost(files, suffix, old, new):
    output = f"de.{suffix}"
    vote(output, *files(suffix))
    edit(output, old, new)
    with pytest.raises(InputError, match=r"has been changed.*would be lost"):
        vote(output, *files(suffix))
    kept = shutil.copy(output, f"kept.{suffix}")
    if suffix in STAMPED:
        with pytest.raises(InputError, match=r"has been changed.*would be lost"):
            vote(kept, *files(suffix))
    vote(output, f"team={kept}", *files(suffix))


def test_a_note_stays_though_a_tool_has_dropped_the_stamp(files, save):
    noted = content("xlf", "de", ENGINES["a"]).replace("Offen</target>", "Offen</target><note>Genau so</note>")
    with pytest.raises(InputError, match="a note on unit 0 would be lost"):
        vote(save("de.xlf", noted), *files("xlf"))


def test_a_catalog_that_was_only_laid_out_anew_is_replaced(files):
    vote("de.json", *files("json"))
    edit("de.json", ", ", ",\n  ")
    assert vote("de.json", *files("json")) == ["Offen", "Ende", "Hilfe"]


@pytest.mark.parametrize(("given", "written"), [*JOBS, ("txt", "xlsx")])
def test_a_pick_that_was_carried_into_an_output_needs_the_teams_file_again(files, save, given, written):
    team = "team=" + save(f"own.{given}", content(given, "team", ["Auf", "", ""]))
    output = f"de.{written}"
    vote(output, team, *files(given))
    with pytest.raises(InputError, match=r"with a person's texts.*would be lost"):
        vote(output, *files(given))
    assert vote(output, team, *files(given))[0] == "Auf"


@pytest.mark.parametrize("suffix", STAMPED)
def test_a_stamp_does_a_receipts_work_on_another_computer(files, save, suffix, monkeypatch, tmp_path):
    team = "team=" + save(f"own.{suffix}", content(suffix, "own", ["Auf"]))
    vote(f"machine.{suffix}", *files(suffix))
    vote(f"human.{suffix}", team, *files(suffix))
    edit(shutil.copy(f"machine.{suffix}", f"edited.{suffix}"), "Offen", "Aufmachen")
    edit(f"machine.{suffix}", "\n", "\r\n")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "fresh"))
    assert vote(f"second.{suffix}", f"edited.{suffix}", *files(suffix))[0] == "Aufmachen"
    with pytest.raises(InputError, match="would be lost"):
        vote(f"human.{suffix}", *files(suffix))
    changed = files(suffix, {name: [texts[0], "Neu", texts[2]] for name, texts in ENGINES.items()})
    assert vote(f"machine.{suffix}", *changed) == ["Offen", "Neu", "Hilfe"]
    assert vote(f"human.{suffix}", team, *changed) == ["Auf", "Neu", "Hilfe"]
    assert Path(f"human.{suffix}").read_text().count("combined") == 1


@pytest.mark.parametrize("suffix", ["txt", "json", "srt"])
def test_a_renamed_output_is_told_from_a_further_engine(files, suffix):
    paths = files(suffix, differing_engines())
    vote(f"de.{suffix}", *paths)
    Path(f"de.{suffix}").rename(f"reviewed.{suffix}")
    edit(f"reviewed.{suffix}", sentences(" a.")[3], "Von Hand")
    with pytest.raises(InputError, match=f"reviewed.{suffix} is an earlier output that has been edited"):
        vote(f"second.{suffix}", f"reviewed.{suffix}", *paths)
    further = files(suffix, {"d": [*sentences(" a.")[:6], *sentences(" d.")[6:]]})
    assert vote(f"second.{suffix}", *further, *paths)


@pytest.mark.parametrize(
    "cues",
    [
        [("00.000", "00.900", "Auf"), ("01.100", "02.500", "Aus")],
        [("00.000", "01.900", "Auf und aus")],
        [("00.000", "00.400", "Auf"), ("00.400", "00.900", "und"), ("01.000", "01.900", "aus")],
    ],
    ids=["moved", "merged", "split"],
)
def test_the_teams_timing_wins(files, save, cues):
    cues = [*cues, ("02.000", "02.900", "")]
    own = "".join(f"{n}\n00:00:{start} --> 00:00:{end}\n{text}\n\n" for n, (start, end, text) in enumerate(cues, 1))
    source = save("en.srt", content("srt", "en", ["Open", "End", "Help"]))
    sysselect.combine_to("de.srt", [f"team={save('own.srt', own)}", *files("srt")], source=source)
    assert Path("de.srt").read_text() == own.removesuffix("\n\n") + "Hilfe\n\n"


def test_a_sorted_table_of_choices_is_read_by_its_line_numbers(files, save):
    table = "line;system;text;doubts;note\n3;a;Rat;;\n1;a;Auf;;\n2;a;Aus;;\n"
    assert vote("second.txt", "team=" + save("de.csv", table), *files("txt")) == ["Auf", "Aus", "Rat"]
    with pytest.raises(InputError, match="no row with 2"):
        vote("third.txt", save("de.csv", table.replace("2;", "4;")))
    with pytest.raises(InputError, match="line 3: the column 'note'"):
        vote("third.txt", save("de.csv", table.replace("Auf;;", "Auf;;Offen")))


def test_a_table_of_choices_is_a_memory_of_its_rows_without_doubts(save):
    table = save("de.csv", "line,source,system,text,doubts\n1,Open,a,Auf,\n2,End,a,Aus,It is too short.\n")
    assert [(each.source, each.target) for each in read_memory(table, "utf-8", ("en", "de"))] == [("Open", "Auf")]


@pytest.mark.parametrize("suffix", ["txt", "json", "srt", "xlf"])
def test_a_newer_text_of_the_teams_replaces_its_older_one(files, save, suffix):
    for text in "Aufmachen", "Öffnen":
        team = save(f"ours.{suffix}", content(suffix, "ours", [text, "Ende", "Hilfe"]))
        assert vote(f"de.{suffix}", f"team={team}", *files(suffix))[0] == text


@pytest.mark.parametrize(("given", "written"), JOBS)
def test_other_line_ends_are_no_edit(files, given, written):
    output = Path(f"de.{written}")
    vote(str(output), *files(given))
    output.write_bytes(output.read_bytes().rstrip(b"\n").replace(b"\n", b"\r\n") + b"\r\n")
    others = {name: [f"{text}!" for text in texts] for name, texts in ENGINES.items()}
    assert vote(str(output), *files(given, others)) == ["Offen!", "Ende!", "Hilfe!"]


@pytest.mark.parametrize("suffix", ["arb", "xlf"])
@pytest.mark.parametrize(("name", "flags"), [("", ["number"]), ("team=", [])])
def test_a_wrong_number_in_an_earlier_output_is_flagged_unless_it_is_the_teams(files, save, suffix, name, flags):
    paths = files(suffix, {each: [f"Auf {each}", f"Absatz 1 {each}"] for each in "abc"})
    vote(f"de.{suffix}", *paths)
    edit(f"de.{suffix}", "Absatz 1 a", "Absatz 7")
    source = {"source": save("en.arb", content("arb", "en", ["Text 0", "Text 1"]))} if suffix == "arb" else {}
    _, second = sysselect.combine([f"{name}de.{suffix}", *paths], language="en-de", **source).selections
    assert (second.text, second.flags) == ("Absatz 7", flags)


def test_plain_text_that_another_tool_made_of_the_engines_lines_is_replaced_unless_one_is_new(files, save):
    engines = {name: [f"Satz {line} von {name}" for line in range(30)] for name in "abc"}
    paths = files("txt", engines)
    first = vote("de.txt", *paths)
    save("de.txt", "\n".join(engines["b"]))
    assert vote("de.txt", *paths) == first != engines["b"]
    save("de.txt", "\n".join([*engines["b"][:-1], "Annas Satz"]))
    with pytest.raises(InputError, match="segment 30 would be lost"):
        vote("de.txt", *paths)


@pytest.mark.parametrize("written", ["txt", "tsv"])
def test_a_pick_in_a_file_from_another_computer_is_kept_in_a_copy(files, caplog, written):
    paths = files("txt")
    vote(f"de.{written}", *paths)
    edit(f"de.{written}", "Offen", "Auf")
    picked = Path(f"de.{written}").read_bytes()
    Path(f"sent.{written}.~1~").write_text("An older copy")
    assert vote(shutil.copy(f"de.{written}", f"sent.{written}"), *paths)[0] == "Offen"
    assert Path(f"sent.{written}.~2~").read_bytes() == picked
    assert Path(f"sent.{written}.~1~").read_text() == "An older copy"
    assert f"kept as sent.{written}.~2~" in caplog.text


def test_an_output_that_would_not_change_needs_no_copy(files):
    paths = files("txt")
    vote("de.txt", *paths)
    vote(shutil.copy("de.txt", "sent.txt"), *paths)
    assert list(Path().glob("*~")) == []


@pytest.mark.parametrize("suffix", ["txt", "po", "vtt", "json"])
def test_an_output_with_other_line_ends_counts_as_untouched(files, suffix):
    output = Path(f"de.{suffix}")
    vote(output.name, *files(suffix))
    output.write_bytes(output.read_bytes().replace(b"\n", b"\r"))
    changed = {name: ["Neu", *texts[1:]] for name, texts in ENGINES.items()}
    assert vote(output.name, *files(suffix, changed))[0] == "Neu"


@pytest.mark.parametrize(
    ("suffix", "old", "new"), [("arb", "\\u00d6", "Ö"), ("xlf", "Ö", "&#214;"), ("arb", "\\u00d6", "O\u0308")]
)
def test_an_output_whose_accents_a_tool_has_spelt_anew_is_replaced(files, suffix, old, new):
    paths = files(suffix, {name: ["Öffnen", *texts[1:]] for name, texts in ENGINES.items()})
    vote(f"de.{suffix}", *paths)
    edit(f"de.{suffix}", old, new)
    assert vote(f"de.{suffix}", *paths)[0] == "Öffnen"


@pytest.mark.parametrize("old", ["Offen\xa0\nEnde\nHilfe\n", "Offen\n\nHilfe\n", "Start\nFertig\n"])
def test_spacing_a_blanked_line_and_a_free_translation_are_kept_in_a_copy(files, save, old):
    vote(save("de.txt", old), *files("txt"))
    assert Path("de.txt.~1~").read_text() == old


def test_a_note_in_a_workbook_from_another_computer_is_kept_in_a_copy(files):
    vote("de.xlsx", *files("txt"))
    workbook = openpyxl.load_workbook("de.xlsx")
    workbook.active["A2"].comment = Comment("Ask the client", "Ann")
    workbook.save("sent.xlsx")
    noted = Path("sent.xlsx").read_bytes()
    vote("sent.xlsx", *files("txt"))
    assert Path("sent.xlsx.~1~").read_bytes() == noted


def test_a_table_that_has_lost_its_byte_order_mark_counts_as_untouched(files):
    vote("de.csv", *files("txt"))
    edit("de.csv", "\ufeff", "")
    assert vote("de.csv", *files("txt"))[0] == "Offen"
