import pytest

from sysselect.features.exceptions import InputError
from sysselect.formats.names import SystemPath, name_systems


def names(arguments, known=""):
    return " ".join(name_systems([SystemPath.parse(each) for each in arguments.split()], known.split()))


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("dev.deepl.de dev.google.de", "deepl google"),
        ("test/deepl/out.txt test/google/out.txt", "deepl google"),
        ("a/deepl.txt /elsewhere/google.TXT.gz", "deepl google"),
        ("Claude-3.5.txt Gemini-1.5.txt", "Claude-3.5 Gemini-1.5"),
        ("a.txt a.v2.txt", "a a.v2"),
        ("out.txt out.gz", "txt gz"),
        ("systems/deepl.txt", "deepl"),
        ("mine=dev.x.de dev.deepl.de", "mine deepl"),
        ("- /dev/fd/63 b.txt", "stdin pipe63 b"),
    ],
)
def test_a_name_is_what_tells_the_paths_apart(arguments, expected):
    assert names(arguments) == expected
    assert names(" ".join(reversed(arguments.split()))).split() == expected.split()[::-1]


def test_a_file_with_an_equals_sign_is_a_path(save):
    assert names(f"{save('beam=5.txt', 'x')} b.txt") == "beam=5 b"


def test_a_models_longest_name_in_the_path_wins():
    known = "Claude-3 Claude-3.5 deepl deep"
    assert names("test.Claude-3.5.de x/deepl/out.de test.new.de", known).split()[:2] == ["Claude-3.5", "deepl"]
    assert names("test.deepl.de test.new.de", known) == "deepl new"


@pytest.mark.parametrize(
    ("arguments", "known"),
    [("a/b.txt", "a b"), ("a.1.txt a.2.txt", "a"), ("x=a.txt x=b.txt", ""), ("/dev/fd/63", "pipe63")],
)
def test_ambiguous_names_are_refused(arguments, known):
    with pytest.raises(InputError, match="NAME="):
        names(arguments, known)
