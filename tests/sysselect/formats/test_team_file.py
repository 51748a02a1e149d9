"""An edited output comes back as `team=` beside systems in any format."""

import json
from pathlib import Path

import openpyxl
import pytest

import sysselect
from sysselect.features.exceptions import InputError

ROWS = [("open", "Open", "Offen", "Offen", "Auf"), ("end", "End", "Ende", "Schluss", "Ende")]
HEADER = ("id", "source", "a", "b", "c")


def table(rows, start=0):
    return "".join(",".join(row[start:]) + "\n" for row in [HEADER, *rows])


def proposals(key, source, *texts):
    offers = "".join(
        f'<alt-trans origin="{n}"><target>{t}</target></alt-trans>' for n, t in zip("abc", texts, strict=True)
    )
    return f'<trans-unit id="{key}"><source>{source}</source>{offers}</trans-unit>'


def wmt_part(tag, attributes, column):
    segments = "".join(f'<seg id="{row[0]}">{row[column]}</seg>' for row in ROWS)
    return f"<{tag} {attributes}><p>{segments}</p></{tag}>"


INPUTS = {
    "ids.csv": table(ROWS),
    "lines.csv": table(ROWS, start=1),
    "in.jsonl": "".join(
        json.dumps({"src_text": row[1], "tgt_text": dict(zip("abc", row[2:], strict=True))}) + "\n" for row in ROWS
    ),
    "in.nbest": "".join(f"{at} ||| {text} ||| lm= 1 ||| 0\n" for at, row in enumerate(ROWS) for text in row[2:]),
    "blocks.txt": "".join(f"{text}\n" for row in ROWS for text in row[2:]),
    "in.xlf": '<xliff version="1.2"><file original="a" source-language="en"><body>{}</body></file></xliff>'.format(
        "".join(proposals(*row) for row in ROWS)
    ),
    "in.xml": '<dataset id="t"><doc id="d">{}{}</doc></dataset>'.format(
        wmt_part("src", 'lang="en"', 1),
        "".join(wmt_part("hyp", f'system="{name}" lang="de"', at) for at, name in enumerate("abc", 2)),
    ),
}


def edit(path, old, new):
    if path.endswith(".xlsx"):
        book = openpyxl.load_workbook(path)
        [cell] = [cell for row in book.active for cell in row if cell.value == old]
        cell.value = new
        book.save(path)
    else:
        Path(path).write_text(Path(path).read_text().replace(old, new, 1))


@pytest.mark.parametrize(
    ("given", "written"),
    [*((name, each) for name in INPUTS for each in ("txt", "csv", "xlsx", "jsonl", "xml")), ("in.xlf", "xlf")],
)
def test_the_advice_of_a_refusal_works(save, given, written):
    path = save(given, INPUTS[given])
    options = {"language": "en-de"}
    if given in ("in.nbest", "blocks.txt"):
        options |= {"source": save("en.txt", "Open\nEnd\n"), "candidates": 3 if given == "blocks.txt" else None}
    output = f"de.{written}"
    sysselect.combine_to(output, [path], **options)
    edit(output, "Offen", "Aufmachen")
    with pytest.raises(InputError, match=f"team={output}"):
        sysselect.combine_to(output, [path], **options)
    sysselect.combine_to(f"second.{written}", [f"team={output}", path], **options)
    assert sysselect.combine([path, f"team=second.{written}"], **options).texts == ["Aufmachen", "Ende"]


@pytest.mark.parametrize("written", ["txt", "csv"])
def test_a_text_that_was_left_as_it_was_gets_its_tags_back(save, written):
    tagged = INPUTS["in.xlf"].replace("Offen", '<g id="1">Offen</g>').replace("Open", '<g id="1">Open</g>')
    path = save("in.xlf", tagged)
    sysselect.combine_to(f"de.{written}", [path], language="en-de")
    assert not sysselect.combine_to("de.xlf", [f"team=de.{written}", path], language="en-de").flagged


def test_ids_match_rows_that_have_moved_and_the_engines_fill_the_gaps(save):
    team = save("de.csv", "line,id,source,system,text\n1,open,Open,a,Aufmachen\n2,end,Old,a,\n3,gone,Gone,a,\n")
    job = save("in.csv", table([("new", "New", "Neu", "Neu", "Frisch"), *reversed(ROWS)]))
    assert sysselect.combine([f"team={team}", job], language="en-de").texts == ["Neu", "Ende", "Aufmachen"]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("line,id,source,system,text\n1,open,Opened,a,Auf\n", "segment open has another source in de.csv"),
        ("line,id,source,system,text\n1,opened,Open,a,Auf\n", "the id 'opened', which in.csv lacks"),
        ("line,source,system,text\n1,End,a,Aus\n2,Open,a,Auf\n", "another source"),
        ("line,system,text\n1,a,Auf\n", "differ in length"),
    ],
)
def test_a_file_of_another_job_is_refused(save, rows, cause):
    with pytest.raises(InputError, match=cause):
        sysselect.combine(["team=" + save("de.csv", rows), save("in.csv", table(ROWS))], language="en-de")


@pytest.mark.parametrize(
    "rows",
    [
        "line,id,source,system,text\n2,end,End,a,Aus\n",
        "line,id,source,system,text\n,end,End,,Aus\n",
        "id,source,target\nend,End,Aus\n",
        "id,text\nend,Aus\nopen,\n",
    ],
)
def test_the_engines_fill_the_rows_that_a_table_with_ids_lacks(save, rows):
    systems = ["team=" + save("de.csv", rows), save("in.csv", table(ROWS))]
    assert sysselect.combine(systems, language="en-de").texts == ["Offen", "Aus"]


def test_an_added_row_is_refused_by_its_id(save):
    team = save("de.csv", "line,id,source,system,text\n1,open,Open,a,Auf\n,new,New,,Neu\n")
    with pytest.raises(InputError, match=r"the id 'new', which in\.csv lacks"):
        sysselect.combine([f"team={team}", save("in.csv", table(ROWS))], language="en-de")


@pytest.mark.parametrize("written", ["csv", "xlsx", "jsonl"])
@pytest.mark.parametrize("as_table", [True, False])
def test_a_flag_stays_until_its_text_or_its_doubt_is_changed(save, written, as_table):
    source = "Pay 120 euros now."
    wrong = "Zahlen Sie jetzt 210 Euro."
    systems = [save(f"{name}.txt", wrong) for name in "abc"]
    options = {"language": "en-de", "source": save("en.txt", source)}
    if as_table:
        systems = [save("in.csv", table([("pay", source, wrong, wrong, wrong)]))]
    first = f"first.{written}"
    sysselect.combine_to(first, systems, **options)
    sysselect.combine_to(f"second.{written}", [f"team={first}", *systems], **options)
    assert sysselect.combine_to("same.csv", [f"team=second.{written}", *systems], **options).flagged == {"number": 1}
    edit(first, wrong, "Zahlen Sie jetzt 120 Euro.")
    assert not sysselect.combine_to("edited.csv", [f"team={first}", *systems], **options).doubtful
    edit(f"second.{written}", "A number or its unit differs from the source.", "")
    assert not sysselect.combine_to("cleared.csv", [f"team=second.{written}", *systems], **options).doubtful


SENTENCES = ["Der Drucker hat kein Papier.", "Ihre Sitzung ist abgelaufen.", "Fenster schließen"]
LABELS = ["Löschen", "Entfernen", "Buch", "Hilfe", "Drucken"]


@pytest.mark.parametrize("as_nbest", [True, False])
@pytest.mark.parametrize(
    ("engine", "team", "is_refused"),
    [
        (SENTENCES, ["Ihre Sitzung ist nun abgelaufen.", "Der Drucker hat kein Blatt.", "Zumachen"], True),
        (LABELS, sorted(LABELS), True),
        (LABELS, [*LABELS[1:], "Ende"], True),
        (LABELS, ["Entfernen", "Löschen", *LABELS[2:]], False),
        (SENTENCES, ["Bitte Blätter nachlegen!", "Melden Sie sich neu an.", "Zumachen"], False),
    ],
)
def test_lines_that_are_out_of_step_are_refused(save, as_nbest, engine, team, is_refused):
    systems = ["team=" + save("own.txt", "\n".join(team))]
    if as_nbest:
        rows = "".join(f"{at} ||| {text} ||| lm= 1 ||| 0\n" for at, text in enumerate(engine))
        systems.append(save("in.nbest", rows))
    else:
        systems += [save(f"{name}.txt", "\n".join(engine)) for name in "abc"]
    if is_refused:
        with pytest.raises(InputError, match=r"own\.txt is out of step with the engines: its line 1 "):
            sysselect.combine(systems, language="en-de")
    else:
        assert sysselect.combine(systems, language="en-de").texts == team


@pytest.mark.parametrize(
    "system, text, stays",
    [
        ("a", "Bitte öffnen Sie jetzt die neue Mappe", True),
        ("memory", "Die neue Datei aufmachen", True),
        ("a", "Bitte öffnen Sie jetzt die neue Akte", False),
        ("a", "Bitte öffnen Sie jetzt", False),
        ("a", "Dann öffnen Sie jetzt die neue Mappe", False),
    ],
    ids=["fused", "match", "reworded", "shortened", "picked"],
)
def test_a_doubt_stays_on_a_text_that_we_may_have_made(save, system, text, stays):
    engines = [
        save("a.txt", "Bitte öffnen Sie jetzt die neue Datei\n"),
        save("b.txt", "Dann öffnen Sie jetzt die neue Mappe\n"),
    ]
    table = save("de.csv", f"line,system,text,doubts\n1,{system},{text},A term is missing.\n")
    assert sysselect.combine_to("second.csv", [f"team={table}", *engines]).doubtful == stays
