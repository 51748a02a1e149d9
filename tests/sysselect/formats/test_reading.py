from pathlib import Path

import numpy as np
import pytest

from sysselect.dataset import Segment
from sysselect.features.exceptions import InputError
from sysselect.formats import InputPaths, SystemPath, dataset_from_lists, open_dataset


def test_sources_references_and_documents_line_up(save):
    inputs = InputPaths(
        [save("b.txt", "b1\nb2\n"), SystemPath(save("a.txt", "a1\na2\n"), "a")],
        save("s.txt", "s1\ns2\n"),
        [save("r.txt", "r1\n\n"), "a.txt"],
        save("d.txt", "news\td1\nd2 \n"),
        "en-de",
    )
    dataset = open_dataset(inputs)
    assert list(dataset.segments()) == [
        Segment(("a1", "b1"), ("a", "b"), "s1", ("r1", "a1"), "d1"),
        Segment(("a2", "b2"), ("a", "b"), "s2", ("", "a2"), "d2"),
    ]
    assert (dataset.source_language, dataset.target_language) == ("en", "de")
    assert dataset.paths == tuple(map(Path, ["b.txt", "a.txt", "s.txt", "r.txt", "d.txt"]))


def test_the_same_file_twice_is_one_system(save):
    assert open_dataset(InputPaths([save("a.txt", "x"), "./a.txt", save("b.txt", "y")])).systems == ("a", "b")


def test_text_files_join_a_table(save, read):
    table = save("all.csv", "source,ref,a,c\ns,r,A,C\n")
    [segment] = read(table, save("b.txt", "B\n"), references=[save("r.txt", "R\n")])
    assert segment == Segment(("A", "B", "C"), ("a", "b", "c"), "s", ("R",))
    with pytest.raises(InputError, match=r"s\.txt has 2 lines, all\.csv has 1 segments"):
        read(table, source=save("s.txt", "1\n2\n"))


@pytest.mark.parametrize(
    ("systems", "options", "cause"),
    [
        ([], {}, "at least one"),
        (["t.csv", "u.csv"], {}, "cannot be read together"),
        (["x=t.csv"], {}, "cannot be named"),
        (["t.csv", "a.txt"], {}, "already has the system a"),
        (["l.nbest", "a.txt"], {}, "have no systems"),
        (["t.csv"], {"candidates": 2}, "-n takes one"),
        (["a.txt"], {"candidates": 0}, "between 1"),
        (["a.txt"], {"candidates": 1025}, "1,024"),
        (["a.txt"], {"candidates": 2}, "3 lines, which is not a multiple of -n 2"),
        (["a.txt"], {"source": "s.xml"}, "among the systems"),
        (["a.txt"], {"references": ["t.csv"]}, "is a table"),
        (["a.txt"], {"references": ["./a.txt"]}, "no system is left"),
    ],
)
def test_inputs_that_do_not_fit_together_are_refused(save, read, systems, options, cause):
    save("t.csv", "a,b\n1,2\n"), save("u.csv", "c,d\n1,2\n"), save("a.txt", "1\n2\n3\n")
    save("s.xml", "<dataset/>")
    save("l.nbest", "0 ||| x ||| a= 1\n"), save("qe.tsv", "line\tsystem\tscore\n4\ta\t1\n")
    with pytest.raises(InputError, match=cause):
        read(*systems, **options)


def test_blocks_of_candidates_have_no_systems(save, read):
    segments = read(save("all.txt", "1\n2\n3\n\n\n\n\n"), candidates=2, source=save("s.txt", "s\nt\n"))
    assert segments == [Segment(("1", "2"), None, "s"), Segment(("3", ""), None, "t")]


def test_lists_give_the_segments_that_files_give():
    dataset = dataset_from_lists({"b": ["b1"], "a": np.array(["a1"])}, ["s"], [["r"], ["q"]], ["d"], "de")
    assert list(dataset.segments()) == [Segment(("a1", "b1"), ("a", "b"), "s", ("r", "q"), "d")]
    assert (dataset.systems, dataset.target_language) == (("a", "b"), "de")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"references": [["r1"], ["r2"]]}, "transposed"),
        ({"references": ["r1", "r2"]}, r"references\[0\] is of type str"),
        ({"references": "r"}, "list of lists"),
        ({"source": "ab"}, "source is of type str"),
        ({"documents": [1, 2]}, r"documents\[0\] is of type int"),
        ({"systems": [["x", "y"]]}, "must map"),
        ({"systems": {}}, "must map"),
        ({"systems": {"a": ["x"], "b": ["x", "y"]}}, r"systems\['a'\] has 1, systems\['b'\] has 2"),
        ({"systems": {"a": [None]}}, "NoneType"),
        ({"systems": {"a": []}}, "no segments"),
        ({"systems": {"a": ["x" * 100_001]}}, "100,000"),
        ({"systems": {str(number): ["x"] for number in range(1025)}}, "1,024"),
    ],
)
def test_lists_of_the_wrong_shape_are_refused(arguments, cause):
    with pytest.raises(InputError, match=cause):
        dataset_from_lists(**{"systems": {"a": ["x", "y"]}} | arguments)


def test_the_error_for_transposed_lists_is_short_and_shows_the_odd_length():
    with pytest.raises(InputError, match=r"systems\['a'\] has 1,000.*transposed") as refusal:
        dataset_from_lists({"a": ["x"] * 1000}, references=[["r"]] * 1000)
    assert len(str(refusal.value)) < 400


@pytest.mark.parametrize("link", [None, Path.symlink_to, Path.hardlink_to])
@pytest.mark.parametrize("role", ["source", "references", "documents", "other_files"])
def test_a_file_with_another_role_is_not_a_system(save, caplog, role, link):
    save("other.txt", "line\tsystem\tscore\n1\ta\t1\n")
    path = "./other.txt"
    if link:
        path = "link.txt"
        link(Path(path), "other.txt")
    value = {"references": [path], "other_files": [path]}.get(role, path)
    assert open_dataset(InputPaths([save("a.txt", "1\n2\n"), "other.txt"], **{role: value})).systems == ("a",)
    assert "NAME=other.txt" in caplog.text
    assert open_dataset(InputPaths(["a.txt", "own=other.txt"], **{role: value})).systems == ("a", "own")


def test_a_source_that_has_lost_its_text_is_refused(save, read):
    systems = save("a.txt", "1\n2\n3\n4\n"), save("b.txt", "1\n2\n3\n4\n")
    with pytest.raises(InputError, match="in 3 of 4 segments, first in segment 2"):
        read(*systems, source=save("s.txt", "s\n\n \n\n"))
    with pytest.raises(InputError, match="source is blank"):
        list(dataset_from_lists({"a": ["x"] * 3}, [""] * 3).segments())
    assert len(read(*systems, source=save("s.txt", "s\n\nt\nu\n"))) == 4
