"""A person edits an output, which then comes back as an input or as the place to write to."""

import json
import random
import shutil
from pathlib import Path

import pytest

import sysselect
from sysselect.dataset import Choice
from sysselect.features.exceptions import InputError
from sysselect.formats import InputPaths, open_dataset, write_choices

XLIFF = '<xliff version="1.2"><file original="a" source-language="en"><body>{}</body></file></xliff>'
UNIT = '<trans-unit id="{0}"><source>Text {0}</source><target>{1}</target></trans-unit>'
WMT = (
    '<dataset id="t"><doc id="d"><src lang="en"><p>{}</p></src>'
    '<hyp system="{}" lang="de"><p>{}</p></hyp></doc></dataset>'
)
ENGINES = {"a": ["Offen", "Ende", "Hilfe"], "b": ["Offen", "Schluss", "Hilfe"], "c": ["Auf", "Ende", "Hilfe"]}
# The suffix of the engines' files, and that of the output.
JOBS = [(each, each) for each in ("txt", "json", "arb", "srt", "vtt", "xlf", "jsonl", "xml")]
JOBS += [("txt", each) for each in ("tsv", "jsonl")]


def content(suffix, name, texts):
    numbered = list(enumerate(texts))
    cues = "".join(f"{at + 1}\n00:00:0{at}.000 --> 00:00:0{at}.900\n{text}\n\n" for at, text in numbered)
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
    if given == written:
        with pytest.raises(InputError, match=f"has been edited.*team={output}"):
            vote(second, output, *paths)
    else:
        assert vote(second, output, *paths)[0] == text
    assert vote(second, f"team={output}", *paths)[0] == text
    assert text in Path(output).read_text()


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
    with pytest.raises(InputError, match="has been edited"):
        vote(f"next.{suffix}", output, *files(suffix))
    changed = {name: [texts[0], "Neu", texts[2]] for name, texts in ENGINES.items()}
    assert vote(output, team, *files(suffix, changed)) == ["Aufmachen", "Neu", "Hilfe"]


def test_a_file_can_be_declared_an_engine(files):
    paths = files("json")
    vote("de.json", *paths)
    edit("de.json", "Offen", "Aufmachen")
    result = sysselect.combine(["mt:new=de.json", *paths])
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
