import gzip

import pytest

from sysselect.features.exceptions import InputError
from sysselect.formats.memory import read_memory


def tmx(*units, source="en", encoding="UTF-8"):
    body = "".join(
        "<tu>" + "".join(f'<tuv xml:lang="{tag}"><seg>{text}</seg></tuv>' for tag, text in unit.items()) + "</tu>\n"
        for unit in units
    )
    start = f'<?xml version="1.0" encoding="{encoding}"?>\n<!DOCTYPE tmx SYSTEM "tmx14.dtd">\n<tmx version="1.4">'
    return f'{start}<header srclang="{source}"/><body>\n{body}</body></tmx>'.encode(encoding)


@pytest.fixture
def read(tmp_path):
    def pairs(name, content, source="en", target="de"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return [(unit.source, unit.target) for unit in read_memory(str(tmp_path / name), "utf-8", (source, target))]

    return pairs


XLIFF = """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file original="f" datatype="plaintext" source-language="{}" target-language="{}"><body>
<trans-unit id="1"><source>{}</source><target state="translated">{}</target>
<alt-trans origin="mt"><target>Vorschlag</target></alt-trans></trans-unit>
<trans-unit id="2"><source>Draft</source><target state="needs-translation">Entwurf</target></trans-unit>
<trans-unit id="3"><source>Empty</source></trans-unit></body></file></xliff>"""
PO = """msgid ""
msgstr "Language: de\\nContent-Type: text/plain; charset=UTF-8\\n"

msgid "Open"
msgstr "Öffnen"

#, fuzzy
msgid "Draft"
msgstr "Entwurf"

msgid "Empty"
msgstr ""
"""
OPEN = {"en": "Open", "de": "Öffnen"}
FILES = {
    "plain.tmx": tmx(OPEN, {"en": "Empty", "de": " "}, {"en": "Alone"}),
    "wide.tmx": tmx(OPEN, encoding="UTF-16"),
    "wide.xml": tmx(OPEN, encoding="UTF-16"),
    "packed.TMX.gz": gzip.compress(tmx(OPEN)),
    "old.tmx": tmx(OPEN).replace(b"xml:lang", b"lang"),
    "regions.tmx": tmx({"EN-US": "Open", "de_DE": "Öffnen"}),
    "turned.tmx": tmx({"de": "Öffnen", "fr": "Ouvrir", "en": "Open"}, source="de"),
    "named.csv": "note;Target;Source\nx;Öffnen;Open\ny;;Empty\n",
    "languages.tsv": "id\tfr\tde\ten\n1\tOuvrir\tÖffnen\tOpen\n",
    "rows.csv": "source,target,source_lang,target_lang\nOpen,Ouvrir,en,fr\nÖffnen,Open,de,en\n",
    "bare.tsv": "Open\tÖffnen\n",
    "job.xlf": XLIFF.format("en", "de", "Open", "Öffnen"),
    "turned.xlf": XLIFF.format("de", "en", "Öffnen", "Open"),
    "de.po": PO,
}


@pytest.mark.parametrize("name", FILES)
def test_each_kind_of_file_gives_its_finished_units_in_the_jobs_direction(read, name):
    assert read(name, FILES[name]) == [("Open", "Öffnen")]


def test_a_workbook_is_a_table(tmp_path):
    book = pytest.importorskip("openpyxl").Workbook()
    book.active.append(["en", "de"])
    book.active.append(["Open", "Öffnen"])
    book.save(tmp_path / "m.xlsx")
    assert [unit.target for unit in read_memory(str(tmp_path / "m.xlsx"), "utf-8", ("en", "de"))] == ["Öffnen"]


def test_languages_that_the_job_leaves_open_come_from_the_file(read):
    content = tmx({"de": "Öffnen", "en": "Open"})
    assert read("m.tmx", content, None, None) == read("m.tmx", content, None, "de") == [("Open", "Öffnen")]


def test_the_jobs_region_is_taken_and_no_other(read):
    content = tmx({"en": "File", "pt-PT": "Ficheiro", "pt-BR": "Arquivo"}, {"en": "Screen", "pt-PT": "Ecrã"})
    assert read("m.tmx", content, target="pt-BR") == [("File", "Arquivo")]


def test_inline_codes_give_their_native_text(read):
    text = '<bpt i="1">&lt;b&gt;</bpt>{}<ept i="1">&lt;/b&gt;</ept> <hi>x</hi><!-- note --><ph x="2"/>'
    content = tmx({"en": text.format("Open"), "de": text.format("Öffnen")})
    assert read("m.tmx", content) == [('<b>Open</b> x<ph id="2"/>', '<b>Öffnen</b> x<ph id="2"/>')]


@pytest.mark.parametrize(
    ("name", "content", "target", "cause"),
    [
        ("m.tmx", tmx(OPEN), "fr", "nothing from en into fr; its languages are de, en"),
        ("m.tmx", tmx({**OPEN, "fr": "Ouvrir"}), None, "both de and fr"),
        ("m.tmx", tmx({"en": "A", "pt-PT": "B"}, {"en": "C", "pt-BR": "D"}), "pt", "both pt-PT and pt-BR"),
        ("m.tmx", tmx(OPEN)[:-9], "de", "not well-formed"),
        ("m.tmx", "<html/>", "de", "not <tmx>"),
        ("m.tmx", tmx(), "de", "no finished translation"),
        ("m.tmx", tmx({"en": "&x;", "de": "b"}).replace(b'.dtd"', b'.dtd" [<!ENTITY x "y">]'), "de", "entity"),
        ("m.csv", "a,b,c\nd,e,f\n", "de", "needs the columns"),
        ("m.po", PO, "fr", "nothing from en into fr"),
        ("m.json", '{"open": "Öffnen"}', "de", "no source"),
        ("m.docx", "text", "de", "not read as a memory"),
    ],
    ids=range(11),
)
def test_a_file_that_cannot_serve_is_refused_with_the_cause(read, name, content, target, cause):
    with pytest.raises(InputError, match=cause):
        read(name, content, target=target)


@pytest.mark.parametrize("marker", ["#N/A", "nan", "#REF!", "None", "NULL", " TODO ", "TBD"])
def test_what_stands_for_a_missing_translation_is_no_unit(read, marker):
    assert read("m.csv", f"source,target\nOpen,Öffnen\nDelete all,{marker}\n") == [("Open", "Öffnen")]
    assert read("m.tmx", tmx(OPEN, {"en": "Delete all", "de": marker})) == [("Open", "Öffnen")]


def test_a_marker_that_translates_its_source_stays(read):
    assert read("m.csv", "source,target\nZero,null\n") == [("Zero", "null")]
    assert read("m.csv", "source,target\nALL,TODO\n", target="es") == [("ALL", "TODO")]


@pytest.mark.parametrize(
    ("column", "good", "bad"),
    [
        ("status", "approved", "rejected"),
        ("State", "", "Needs review"),
        ("Statut", "validée", "brouillon"),
        ("fuzzy", "False", "True"),
        ("approved", "yes", "no"),
    ],
)
def test_rows_that_are_rejected_or_unfinished_are_left_out(read, column, good, bad):
    assert read("m.csv", f"en,de,{column}\nOpen,Öffnen,{good}\nClose,Nah,{bad}\n") == [("Open", "Öffnen")]


def test_an_unknown_status_is_refused_with_its_line(read):
    with pytest.raises(InputError, match="line 3: the status 'hmm' is not known"):
        read("m.csv", "en,de,status\nOpen,Öffnen,final\nClose,Nah,hmm\n")


def test_a_draft_in_tmx_is_left_out(read):
    draft = b'<tu><prop type="x-ConfirmationLevel">Draft</prop>'
    assert read("m.tmx", tmx({"en": "Close", "de": "Nah"}, OPEN).replace(b"<tu>", draft, 1)) == [("Open", "Öffnen")]


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16", "ISO-8859-1"])
@pytest.mark.parametrize("character", ["&#x1F;", "&#11;", "\x1e", "&#xD83D;&#xDE00;", "<![CDATA[\x0b]]>"])
def test_a_character_that_xml_forbids_costs_only_its_unit(read, monkeypatch, encoding, character):
    monkeypatch.setattr("sysselect.formats.tmx.BLOCK_BYTES", 7)
    content = tmx({"en": "Click", "de": f"Kli{character}cken"}, {"en": "Open", "de": "Öff&#110;en"}, encoding=encoding)
    assert read("m.tmx", content) == [("Open", "Öffnen")]


@pytest.mark.parametrize("name", ["regions.tmx", "de.po", "m.csv"])
def test_another_region_serves_if_the_file_lacks_the_jobs_own(read, name):
    files = {**FILES, "de.po": PO.replace(": de", ": de_DE"), "m.csv": "en,de-DE\nOpen,Öffnen\n"}
    assert read(name, files[name], target="de-CH") == [("Open", "Öffnen")]


def test_another_script_does_not_serve(read):
    with pytest.raises(InputError, match="nothing from en into zh-TW"):
        read("m.tmx", tmx({"en": "Open", "zh-CN": "打开"}), target="zh-TW")


def test_an_xml_editors_indents_are_no_part_of_a_text(read):
    assert read("m.tmx", tmx({"en": "Open", "de": "\n    Öffnen\n  "})) == [("Open", "Öffnen")]
    both = ("\n    Open\n  ", "\n    Öffnen\n  ")
    assert set(read("m.tmx", tmx({"en": both[0], "de": both[1]}))) == {both, ("Open", "Öffnen")}
