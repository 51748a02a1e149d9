"""Any bytes give a result or a refusal."""

import math
from contextlib import suppress

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from sysselect.dataset import Choice
from sysselect.features.exceptions import InputError
from sysselect.formats import InputPaths, open_dataset, read_judgements, write_choices
from sysselect.formats.glossary import read_glossary

SAMPLES = {
    "txt": "one\r\ntwo é\n",
    "gz": "\x1f\x8b",
    "csv": 'id,source,a,b\n1,s,"x, ""y""",z\n2,t,u,v\n',
    "tsv": 'line\tsystem\tscore\n1\t"a"\t-1,5\n2\tb\t3\n',
    "nbest": "0 ||| a ||| f= 1 2 g: 3 ||| 0\n1 ||| b ||| f= 3 4 h=1 ||| 0\n",
    "jsonl": '{"doc_id": "d", "src_text": "s", "tgt_text": {"a": "x", "refA": "r"}}\n' * 2,
    "xml": '<dataset><doc id="d"><src lang="en"><p><seg id="1">s</seg></p></src>'
    '<hyp system="a" lang="de"><seg id="1">x</seg></hyp></doc></dataset>',
    "xlf": '<xliff version="1.2"><file><trans-unit id="1"><source>s<x id="1"/></source>'
    '<target><g id="2">x &lt;/g&gt;</g><ph id="3">%s</ph><cp hex="D800"/>'
    "</target></trans-unit></file></xliff>",
    "po": 'msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=n!=1;\\n"\n\n'
    '#, fuzzy\nmsgctxt "c"\nmsgid "s"\nmsgstr ""\n'
    '"x\\n"\n\nmsgid "t"\nmsgid_plural "u"\nmsgstr[0] "y"\nmsgstr[1] "z"\n\n#~ msgid "v"\n#~ msgstr "w"\n',
    "arb": '{"@@locale": "de", "a": {"b": "x", "c": ["y", 1]}, "@a": {}, "n_one": "z\\n", "n_other": "w", "e": null}',
    "android.xml": '<resources><!-- c --><string name="a">x \\\'<b>y</b></string><plurals name="n">'
    '<item quantity="other">z</item></plurals><string-array name="l"><item>"w"</item></string-array></resources>',
    "strings": '/* c */\n"a" = "x\\U00e4\\n"; // d\nb = "y";\n',
    "properties": "# c\na = x\\u00e4 \\\n  y\nb:z\n",
    "ftl": "# c\na = x { $n ->\n  [one] y\n *[other] z\n }\n  .t = w\n-b = v\n",
    "resx": '<root><data name="a"><value>x</value><comment>c</comment></data><data name="b" type="t">y</data></root>',
    "srt": "1\n00:00:01,000 --> 00:00:02,000\nx\ny\n\n2\n00:00:03,000 --> 00:00:04,000\nz\n",
    "vtt": "WEBVTT\n\nNOTE c\n\nid\n00:01.000 --> 00:02.000 line:0\n<v A>x\n\n00:03.000 --> 00:04.000\nz\n",
}
PIECES = [*'\n\r\t\0",;|=<>&{}-0²', "|||", "\ufeff", "<!-- -->", "<seg/>", "<doc/>", "<g/>", "<ph/>", "null"]

EDITS = st.lists(
    st.tuples(st.integers(0, 250), st.integers(0, 9), st.sampled_from(PIECES).map(str.encode) | st.binary()), max_size=3
)


def damaged(sample, edits):
    content = sample.encode()
    for start, length, insertion in edits:
        start %= len(content) + 1
        content = content[:start] + insertion + content[start + length :]
    return content


@pytest.mark.parametrize("suffix", SAMPLES)
@given(edits=EDITS, noise=st.none() | st.binary())
def test_system_files(tmp_path_factory, suffix, edits, noise):
    folder = tmp_path_factory.getbasetemp()
    (path := folder / f"fuzz.{suffix}").write_bytes(noise or damaged(SAMPLES[suffix], edits))
    with suppress(InputError):
        dataset = open_dataset(InputPaths([str(path)]))
        choices = [Choice(each, each.texts[0], "a") for each in dataset.segments()]
        write_choices(str(folder / "out.txt"), dataset, choices)
        assert (folder / "out.txt").read_bytes().count(b"\n") == len(choices) > 0
        (folder / f"out.{suffix}").unlink(missing_ok=True)
        write_choices(str(folder / f"out.{suffix}"), dataset, choices)


def damaged_table(factory, edits, noise):
    (path := factory.getbasetemp() / "side.tsv").write_bytes(noise or damaged(SAMPLES["tsv"], edits))
    return path


@given(edits=EDITS, noise=st.none() | st.binary())
@example(edits=[], noise=None)
def test_judgements_are_refused_or_are_finite_scores_of_systems_in_the_file(tmp_path_factory, edits, noise):
    path = damaged_table(tmp_path_factory, edits, noise)
    try:
        judgements = read_judgements(path)
    except InputError:
        assert edits or noise
        return
    assert judgements.scores and not judgements.pairs
    content = path.read_bytes().decode().replace('"', "")
    for (line, system), score in judgements.scores.items():
        assert line >= 1 and math.isfinite(score)
        assert system and all(word in content for word in system.replace('"', "").split())


@given(edits=EDITS, noise=st.none() | st.binary())
def test_a_glossary_is_refused_or_has_whole_pairs(tmp_path_factory, edits, noise):
    with suppress(InputError):
        terms = read_glossary(damaged_table(tmp_path_factory, edits, noise))
        assert terms and all(term[1] for term in terms)
