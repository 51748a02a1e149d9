import csv

import pytest

import sysselect
from sysselect.features.exceptions import InputError
from sysselect.features.settings import Term, TermStatus
from sysselect.formats.glossary import read_glossary

EN_DE = ("en", "de")
ORDNER = Term("folder", "Ordner")
MAPPE = Term("folder", "Mappe", TermStatus.ADMITTED)
VERZEICHNIS = Term("folder", "Verzeichnis", TermStatus.FORBIDDEN)
DU = Term("", "du", TermStatus.FORBIDDEN)
TEAMS = Term("Teams", "Teams", match_case=True)

TBX_2008 = """<?xml version="1.0"?><!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd">
<martif type="TBX" xml:lang="en"><text><body>
<termEntry><langSet xml:lang="fr"><tig><term>dossier</term></tig></langSet>
<langSet xml:lang="de-DE"><tig><term>Ordner</term>
<termNote type="administrativeStatus">preferredTerm-admn-sts</termNote></tig>
<tig><term>Mappe</term><termNote type="normativeAuthorization">admittedTerm</termNote></tig>
<ntig><termGrp><term>Ver<hi>zeichnis</hi></term>
<termNote type="administrativeStatus">supersededTerm-admn-sts</termNote></termGrp></ntig></langSet>
<langSet xml:lang="en"><tig><term>folder</term></tig></langSet></termEntry>
<termEntry weblate-flags="terminology, forbidden"><langSet xml:lang="de-DE"><tig><term>du</term></tig></langSet>
</termEntry><termEntry><descrip type="Translation needed">No</descrip>
<langSet xml:lang="en"><tig><term>Teams</term></tig></langSet></termEntry>
<termEntry><langSet xml:lang="en"><tig><term>untranslated</term></tig></langSet></termEntry>
</body></text></martif>"""
TBX_2019 = """<tbx xmlns="urn:iso:std:iso:30042:ed-2" xmlns:min="http://www.tbxinfo.net/ns/min" xml:lang="en">
<text><body><conceptEntry id="1"><langSec xml:lang="en"><termSec><term>folder</term></termSec></langSec>
<langSec xml:lang="de"><termSec><term>Ordner</term></termSec><termSec><term>Verzeichnis</term>
<min:administrativeStatus>deprecatedTerm-admn-sts</min:administrativeStatus></termSec></langSec>
</conceptEntry></body></text></tbx>"""


def terms(path, languages=EN_DE):
    return list(read_glossary(path, languages=languages))


@pytest.mark.parametrize(
    "content",
    [
        "source\tQuelle\nsave as\tSpeichern, unter\n",
        'Terms\nTarget,Note,Source\nQuelle,,source\n"Speichern, unter",menu,save as\n',
        "source;Quelle\n\nsave as ; Speichern, unter\nsource;Quelle\n",
        "en;de\nsource;Quelle\nsave as;Speichern, unter\n",
    ],
)
def test_a_glossary_needs_no_header(save, content):
    expected = [Term("source", "Quelle"), Term("save as", "Speichern, unter")]
    assert terms(save("g.txt", content), (None, None)) == expected


@pytest.mark.parametrize(
    "content",
    [
        "file\tDatei\nsave\t\n",
        "save\t\nfile\tDatei\n",
        "a\tb\tc\nsource\tQuelle\nd\te\n",
        "source\ttarget\tforbidden\nfile\tDatei\tperhaps\n",
    ],
)
def test_a_glossary_never_loses_a_row_in_silence(save, content):
    with pytest.raises(InputError, match=r"g\.tsv"):
        read_glossary(save("g.tsv", content))


@pytest.mark.parametrize(
    "content, expected",
    [
        ("id,de,fr,en\n1,Ordner,dossier,folder\n2,,fichier,file\n", [ORDNER]),
        ("English,German,de_status\nfolder,Mappe,Admitted\n", [MAPPE]),
        (
            "source,target,status\nfolder,Verzeichnis,Do not use\n,du,forbidden\nTeams,,DNT\nfolder,Ordner,approved\n",
            [VERZEICHNIS, DU, TEAMS, ORDNER],
        ),
        ("source,target,forbidden terms\nfolder,Ordner,Verzeichnis\n", [ORDNER, VERZEICHNIS]),
        ("source,target,flags\nfolder,Verzeichnis,forbidden\nTeams,,read-only\n", [VERZEICHNIS, TEAMS]),
        (
            "Term [en],Status [en],Term [de],Description [de],Status [de],Term [fr],Status [fr]\n"
            "folder,obsolete,Ordner,,preferred,dossier,obsolete\nfolder,,Verzeichnis,,NOT_RECOMMENDED,,\n",
            [ORDNER, VERZEICHNIS],
        ),
        (
            "term;description;casesensitive;translatable;forbidden;tags;de_DE;de_DE_description;fr\n"
            "folder;;no;yes;no;;Ordner;;dossier\nTeams;;yes;no;no;;;;\ndu;;no;yes;yes;;;;\n",
            [ORDNER, TEAMS, DU],
        ),
        ("folder,dossier,EN,FR\nfolder,Ordner,EN,DE\nOrdner,folder,DE,EN\n", [ORDNER]),
        ("folder,Ordner,preferred\nfolder,Verzeichnis,forbidden\n", [ORDNER, VERZEICHNIS]),
    ],
)
def test_tables_are_read_as_their_tools_write_them(save, content, expected):
    assert terms(save("g.csv", content)) == expected


def test_a_workbook_is_a_table_too(tmp_path):
    from openpyxl import Workbook

    book = Workbook()
    for row in (["fr", "de", "en"], ["dossier", "Ordner", "folder"]):
        book.active.append(row)
    book.save(tmp_path / "g.xlsx")
    assert terms(tmp_path / "g.xlsx") == [ORDNER]


def test_tbx_is_read_in_both_editions_and_any_encoding(save, tmp_path):
    assert terms(save("g.tbx", TBX_2008), (None, "de")) == [ORDNER, MAPPE, VERZEICHNIS, DU, TEAMS]
    (tmp_path / "g.xml").write_text(TBX_2019, encoding="utf-16")
    assert terms(tmp_path / "g.xml", (None, None)) == [ORDNER, VERZEICHNIS]


def test_the_closest_form_of_a_language_is_taken(save):
    path = save("g.csv", "en-US,pt,pt-BR,zh-CN,zh-TW\nfile,ficheiro,arquivo,文件,檔案\n")
    found = [terms(path, ("en-GB", target))[0].target for target in ("pt-BR", "pt-PT", "zh", "zh-Hant")]
    assert found == ["arquivo", "ficheiro", "文件", "檔案"]


@pytest.mark.parametrize(
    "name, content, languages, message",
    [
        ("g.csv", "de,fr,en\nOrdner,dossier,folder\n", (None, None), "de, fr, en; name two of them"),
        ("g.csv", "en,fr\nfolder,dossier\n", EN_DE, "but the translations are in de"),
        ("g.csv", "term,fr\nfolder,dossier\n", EN_DE, "but the translations are in de"),
        ("g.csv", "folder,dossier,en,fr\n", EN_DE, "but the translations are in de"),
        ("g.csv", "en,fr,de\nfolder,dossier,\n", EN_DE, "no terms to use from en into de"),
        ("g.tbx", TBX_2019, ("fr", "de"), "but the source is in fr"),
        ("g.tbx", "folder,Ordner\n", EN_DE, "not well-formed"),
    ],
)
def test_a_glossary_without_the_jobs_languages_is_refused(save, name, content, languages, message):
    with pytest.raises(InputError, match=message):
        terms(save(name, content), languages)


@pytest.mark.parametrize("glossary", [{"folder": ""}, {"folder": 1}, ["folder"], [{"word": "folder"}], 7])
def test_a_glossary_of_another_shape_is_refused(glossary):
    with pytest.raises(InputError, match="the glossary"):
        sysselect.load_model().select(["Ordner"], "folder", glossary=glossary)


@pytest.mark.parametrize("name", ["columns", "forbidden", "all-miss", "matching"])
def test_the_shared_cases(shared, name):
    folder = shared / "cases/files" / f"glossary-{name}"
    result = sysselect.combine(folder / "in.csv", language="en-de", glossary=folder / "terms.csv")
    with (folder / "in.csv").open(encoding="utf-8") as file:
        assert result.texts == [row[1] for row in csv.reader(file)][1:]
    assert bool(result.summary.flagged) == (name == "all-miss")


@pytest.mark.parametrize(
    "status", ["verboten", "Interdite", "PROHIBIDA", "не использовать", "禁止", "NonTerm", "사용 금지"]
)
def test_a_ban_is_known_in_other_languages(tmp_path, status):
    path = tmp_path / "g.csv"
    path.write_text(f"en,de,Statut\nfolder,Ordner,validé\nfolder,Verzeichnis,{status}\n", encoding="utf-8")
    assert terms(path) == [ORDNER, VERZEICHNIS]


@pytest.mark.parametrize(
    "name, content, line",
    [
        ("g.csv", "source,target,status\nfolder,Ordner,\nfolder,Verzeichnis,nope\n", 3),
        ("g.csv", "folder,Ordner,ok\nfolder,Verzeichnis,nope\n", 2),
        ("g.tbx", TBX_2019.replace("deprecatedTerm-admn-sts", "nope"), 4),
    ],
    ids=["table", "bare", "tbx"],
)
def test_an_unknown_status_is_refused_with_its_line(tmp_path, name, content, line):
    (tmp_path / name).write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=f"line {line}: the status 'nope' is not known"):
        terms(tmp_path / name)


@pytest.mark.parametrize(("name", "delimiter"), [("g.csv", ","), ("g.tsv", "\t")])
def test_a_glossary_without_a_header_may_start_with_an_empty_status(save, name, delimiter):
    terms = read_glossary(save(name, "folder,Ordner,\nfolder,Mappe,forbidden\n".replace(",", delimiter)))
    assert [(term.target, term.status == "forbidden") for term in terms] == [("Ordner", False), ("Mappe", True)]
