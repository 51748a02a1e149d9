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


@pytest.mark.parametrize("cells", [("legacy", ""), ("in menus only", "preferred"), ("avoid in menus", "")])
def test_a_usage_that_may_be_a_status_is_not_passed_over(bans, cells):
    with pytest.raises(InputError, match="is not known"):
        bans("English,German,Usage\nfolder,Mappe,{}\nfolder,Ordner,{}\n".format(*cells))
