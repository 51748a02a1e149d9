import pytest

from sysselect.features.exceptions import InputError
from sysselect.features.settings import TermStatus
from sysselect.formats.glossary import read_glossary


@pytest.fixture
def bans(tmp_path):
    def read(text):
        (tmp_path / "terms.csv").write_text(text)
        terms = read_glossary(tmp_path / "terms.csv", languages=("en", "de"))
        return {term.target for term in terms if term.status == TermStatus.FORBIDDEN}

    return read


@pytest.mark.parametrize(
    "name, right, wrong",
    [
        ("Term type", "preferred", "forbidden"),
        ("Bewertung", "", "verboten"),
        ("Allowed?", "yes", "no"),
        ("Erlaubt", "ja", "nein"),
        ("Banned", "", "x"),
        ("Do not use", "no", "yes"),
        ("Comment", "as in Windows", "do not use; too technical"),
        ("Wrong", "Verzeichnis", ""),
        ("Is forbidden", "", "yes"),
        ("Do not use (Y/N)", "N", "Y"),
        ("Terms to avoid", "Verzeichnis", ""),
        ("Banned DE", "Verzeichnis", ""),
        ("Blacklist", "Verzeichnis", ""),
    ],
)
def test_a_ban_counts_under_any_name(bans, name, right, wrong):
    assert bans(f"English,German,{name}\nfolder,Ordner,{right}\nfolder,Verzeichnis,{wrong}\n") == {"Verzeichnis"}


@pytest.mark.parametrize(
    "name, cells",
    [
        ("Screen", ("Inbox", "Deleted", "Settings")),
        ("Synonym?", ("no", "no", "yes")),
        ("Plural", ("FALSCH", "FALSCH", "FALSCH")),
        ("Comment", ("do not use Verzeichnis", "", "")),
        ("Source status", ("deprecated", "preferred", "")),
        ("Notes", ('"Verzeichnis is wrong, do not use"', "", "")),
        ("Rejected by", ("Anna", "", "")),
        ("Do not use (fr)", ("yes", "", "")),
        ("French", ("interdit", "", "")),
        ("Usage", ("in menus only", "noun", "")),
    ],
)
def test_other_columns_ban_nothing(bans, name, cells):
    assert not bans("English,German,{}\nfolder,Ordner,{}\nfile,Datei,{}\nuser,Nutzer,{}\n".format(name, *cells))


def terms(path, text):
    path.write_text(text)
    return {(each.source, each.target, each.status) for each in read_glossary(path, languages=("en", "de"))}


@pytest.mark.parametrize("top", ["", "# Glossary in tab-separated format\n", "source\ttarget\tnotes\n"])
def test_only_some_rows_may_have_a_comment(tmp_path, top):
    found = terms(tmp_path / "terms.txt", f"{top}folder\tOrdner\tin the menus\nsign in\tanmelden\n")
    assert found == {("folder", "Ordner", TermStatus.PREFERRED), ("sign in", "anmelden", TermStatus.PREFERRED)}


@pytest.mark.parametrize(
    "en, de",
    [
        ("English", "German"),
        ("English_United_States", "German_Germany"),
        ("English United States", "German - Germany"),
        ("Englisch", "Deutsch"),
    ],
)
def test_a_language_may_have_a_column_for_each_synonym(tmp_path, en, de):
    text = (
        f"Entry_ID,{en},Term_Info,{en},Term_Info,{de},Term_Info,{de},Term_Info\n"
        "0,folder,CasePermissive,directory,NonTerm,Ordner,CasePermissive;HalfPrefix,Mappe,NonTerm;CasePermissive\n"
        "1,file,,,,Datei,,Akte,NonTerm\n"
    )
    assert terms(tmp_path / "terms.csv", text) == {
        ("folder", "Ordner", TermStatus.PREFERRED),
        ("directory", "Ordner", TermStatus.PREFERRED),
        ("folder", "Mappe", TermStatus.FORBIDDEN),
        ("directory", "Mappe", TermStatus.FORBIDDEN),
        ("file", "Datei", TermStatus.PREFERRED),
        ("file", "Akte", TermStatus.FORBIDDEN),
    }


def test_the_fields_of_synonyms_may_stand_before_them(bans):
    assert bans("Status,German,Status,German,English\nforbidden,Mappe,approved,Ordner,folder\n") == {"Mappe"}


@pytest.mark.parametrize(
    "text, cause",
    [
        ("Nr\tVon\tNach\n1\tfolder\tOrdner\n2\tfile\tDatei\n", "holds ids"),
        ("Key,Von,Nach\nmenu.folder,folder,Ordner\n", "is not known"),
    ],
)
def test_an_unknown_header_is_not_read_as_terms(bans, text, cause):
    with pytest.raises(InputError, match=cause):
        bans(text)


@pytest.mark.parametrize("cells", [("legacy", ""), ("in menus only", "preferred"), ("avoid in menus", "")])
def test_a_usage_that_may_be_a_status_is_not_passed_over(bans, cells):
    with pytest.raises(InputError, match="is not known"):
        bans("English,German,Usage\nfolder,Mappe,{}\nfolder,Ordner,{}\n".format(*cells))


def test_memoqs_marks_for_endings_are_no_part_of_a_term(tmp_path):
    found = terms(tmp_path / "terms.csv", "English,Term_Info,German,Term_Info\nfold|er,,Ordn|er,\naccount,,Kont*,\n")
    pairs = {each[:2] for each in found}
    assert {("folder", "Ordner"), ("account", "Konto")} <= pairs
    assert ("er", "er") not in pairs


@pytest.mark.parametrize("note", ["noun", '"Mappe" is wrong', "Never Mappe", "Forbidden: Mappe"])
def test_omegats_notes_are_free_text(tmp_path, note):
    found = terms(tmp_path / "glossary.txt", f"folder\tOrdner\t{note}\nfile\tAkte\tforbidden\n")
    assert found == {("folder", "Ordner", TermStatus.PREFERRED), ("file", "Akte", TermStatus.FORBIDDEN)}
