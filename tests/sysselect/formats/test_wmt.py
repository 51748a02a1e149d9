from collections import Counter
from xml.etree import ElementTree

import pytest

from sysselect.dataset import Segment
from sysselect.features.exceptions import InputError
from sysselect.formats import InputPaths, open_dataset


def part(tag, attributes, **texts):
    segments = "".join(f'<seg id="{key[1:]}">{text}</seg>' for key, text in texts.items())
    return f"<{tag} {attributes}><p>{segments}</p></{tag}>"


def wmt(*parts):
    source = part("src", 'lang="en"', s1="One", s2="Two &amp; more")
    return f'<dataset id="set"><doc id="d" origlang="en">{source}{"".join(parts)}</doc></dataset>'


A = part("hyp", 'system="a" lang="pt-BR"', s2="Dois", s1="Um")
B = part("hyp", 'system="b" lang="pt-BR"', s2="Duas")
REFERENCE = part("ref", 'translator="A" lang="pt-BR"', s1="Uma")


def test_segments_match_by_id_within_and_across_files(save, read):
    expected = [
        Segment(["Um", ""], ("a", "b"), "One", ("Uma",), "d", "d:1"),
        Segment(["Dois", "Duas"], ("a", "b"), "Two & more", (), "d", "d:2"),
    ]
    assert read(save("all.xml", wmt(REFERENCE, B, A))) == expected
    assert read(save("1.xml", wmt(B)), save("2.xml", wmt(REFERENCE, A))) == expected


def test_languages_come_from_the_file_and_the_option_must_agree(save):
    dataset = open_dataset(InputPaths([save("all.xml", wmt(A))]))
    assert (dataset.source_language, dataset.target_language) == ("en", "pt-BR")
    assert open_dataset(InputPaths(["all.xml"], language="en-GB-pt")).target_language == "pt-BR"
    for language in ("gl", "pt_PT", "pt-en", "es-pt"):
        with pytest.raises(InputError, match=r"-l gives the .* but it is .* in all\.xml"):
            open_dataset(InputPaths(["all.xml"], language=language))


def test_files_in_different_target_languages_are_refused(save, read):
    with pytest.raises(InputError, match="target languages differ"):
        read(save("1.xml", wmt(A)), save("2.xml", wmt(B.replace("pt-BR", "es"))))


def test_files_that_disagree_on_a_reference_are_refused(save, read):
    with pytest.raises(InputError, match="translator A different texts for d:1"):
        read(save("1.xml", wmt(REFERENCE, A)), save("2.xml", wmt(REFERENCE.replace("Uma", "Outra"), B)))


def test_a_test_suite_has_no_references(cases, read):
    assert [len(each.references) for each in read(str(cases / "wmt-test-suite/t.xml"))] == [1, 0]


def test_the_hypothesis_goes_before_supplemental_text(cases, ship, tmp_path):
    written = ship(tmp_path / "out.xml", "A", str(cases / "wmt-supplemental/t.xml"))
    assert [each.tag for each in ElementTree.fromstring(written).find("doc")] == ["src", "hyp", "supplemental"]


def test_a_submission_is_not_renumbered_for_want_of_a_whole_test_set(save, ship):
    first = wmt(A).replace("</dataset>", '<doc id="x">' + part("src", 'lang="en"', s7="X") + "</doc></dataset>")
    second = first.replace('id="x"', 'id="y"').replace('system="a"', 'system="b"')
    with pytest.raises(InputError, match="no file has every segment"):
        ship("out.xml", "a", save("1.xml", first), save("2.xml", second))


def test_a_submission_has_sources_and_one_hypothesis(save, ship):
    expected = wmt(part("hyp", 'system="sysselect" lang="pt-BR"', s1="Um", s2="Dois"))
    written = ship("out.xml", "a", save("all.xml", wmt(REFERENCE, A, B)))
    assert ElementTree.canonicalize(written, strip_text=True) == ElementTree.canonicalize(expected)


@pytest.mark.parametrize("has_test_set", [True, False])
def test_text_files_become_a_submission(save, ship, read, has_test_set):
    systems = [save("a.txt", "<1>\n2\n"), *[save("test.xml", wmt())] * has_test_set]
    options = {"source": save("s.txt", "One\nTwo & more\n"), "documents": save("d.txt", "d\nd\n")}
    ship("out.xml", "a", *systems, language="en-pt", **({} if has_test_set else options))
    found = [(each.id, each.source, *each.texts) for each in read("out.xml")]
    assert found == [("d:1", "One", "<1>"), ("d:2", "Two & more", "2")]


def test_a_character_that_xml_cannot_hold_is_refused(save, ship):
    with pytest.raises(InputError, match=r"segment 2 holds U\+000C"):
        ship("out.xml", "a", save("a.txt", "1\n2\f\n"), save("test.xml", wmt()), language="pt")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (wmt(A)[:-3], "line 1: this is not well-formed"),
        (wmt(), "no system's translations"),
        (wmt(A, A), "of a occurs twice"),
        (wmt(part("hyp", 'system="a"', s3="x")), "d:3 of a is not in the source"),
        (wmt(part("hyp", "", s1="x")), "<hyp> has no system"),
        (wmt(part("hyp", 'system="a"', s1="x" * 100_001)), "100,000"),
        ("<xliff/>", r"\.xlf"),
        ('<!DOCTYPE dataset [<!ENTITY e "long">]>' + wmt(A).replace("Um", "&e;"), "not expanded"),
        ('<!DOCTYPE dataset [<!ENTITY e "long">]>' + wmt(A).replace('"a"', '"&e;"'), "not expanded"),
        ('<!DOCTYPE dataset [<!ENTITY e SYSTEM "other.txt">]>' + wmt(A).replace("Um", "&e;"), "not expanded"),
        ('<!DOCTYPE dataset SYSTEM "other.dtd">' + wmt(A).replace("Um", "&e;"), "not expanded"),
    ],
    ids=range(11),
)
def test_faulty_files_and_entities_are_refused(save, read, content, cause):
    # Loading either file would give a syntax error in place of the cause.
    save("other.txt", "<"), save("other.dtd", "<")
    with pytest.raises(InputError, match=cause):
        read(save("all.xml", content))


def test_submissions_with_one_name_need_naming(save, read):
    with pytest.raises(InputError, match="NAME=PATH"):
        read(save("1.xml", wmt(A)), save("2.xml", wmt(A)))
    assert read("1.xml", "mine=2.xml")[0].systems == ("a", "mine")


@pytest.mark.parametrize(
    ("name", "corpus"), [("florestest2021.xh-zu.all.xml", "wmt21-xh-zu"), ("wmttest2022.de-fr.all.xml", "wmt22-de-fr")]
)
def test_real_files_give_the_segments_of_their_text_files(shared, read, ship, tmp_path, name, corpus):
    def contents(segments):
        return Counter((each.document, each.source, *each.references, *each.systems, *each.texts) for each in segments)

    from_text = []
    for half in (shared / "corpora" / corpus / "dev", shared / "corpora" / corpus / "test"):
        from_text += read(
            *map(str, half.glob("systems/*")),
            source=str(half / "source.txt"),
            references=[str(half / "ref.txt")],
            documents=str(half / "docs.txt"),
        )
    from_xml = read(path := str(shared / "formats" / name))
    assert contents(from_xml) == contents(from_text)

    ship(tmp_path / "out.xml", from_xml[0].systems[0], path)
    submitted = [(each.id, each.source, each.texts[0]) for each in read(str(tmp_path / "out.xml"))]
    assert submitted == [(each.id, each.source, each.texts[0]) for each in from_xml]
