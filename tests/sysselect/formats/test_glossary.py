import pytest

from sysselect.features.exceptions import InputError
from sysselect.formats import read_glossary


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
    assert read_glossary(save("g.txt", content)) == [("source", "Quelle"), ("save as", "Speichern, unter")]


@pytest.mark.parametrize(
    "content", ["file\tDatei\nsave\t\n", "save\t\nfile\tDatei\n", "a\tb\tc\nsource\tQuelle\nd\te\n"]
)
def test_a_glossary_never_loses_a_row_in_silence(save, content):
    with pytest.raises(InputError, match=r"g\.tsv"):
        read_glossary(save("g.tsv", content))


def test_the_languages_pick_the_columns(save):
    path = save("g.csv", "de,fr,en\nOrdner,dossier,folder\n")
    assert read_glossary(path, languages=("en", "de-DE")) == [("folder", "Ordner")]
    with pytest.raises(InputError, match="de, fr, en; name two of them"):
        read_glossary(path)


def test_a_forbidden_term_is_not_asked_for(save):
    path = save("g.csv", "source,target,status\nfolder,Ordner,preferred\nfolder,Verzeichnis,Forbidden\n")
    assert read_glossary(path) == [("folder", "Ordner")]
