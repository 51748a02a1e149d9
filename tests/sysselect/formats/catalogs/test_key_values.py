"""What holds for every format of keys and values."""

import csv
import json
from pathlib import Path
from random import Random
from xml.sax.saxutils import escape

import pytest

import sysselect
from sysselect.features.exceptions import InputError

# The head, an entry, a comment and the tail of each format.
SYNTAX = {
    "properties": ("", "{} = {}\n", "# {}\n", ""),
    "strings": ("", '"{}" = "{}";\n', "/* {} */\n", ""),
    "ftl": ("", "{} = {}\n", "# {}\n", ""),
    "xml": ("<resources>\n", '  <string name="{}">{}</string>\n', "  <!-- {} -->\n", "</resources>\n"),
    "resx": ("<root>\n", '  <data name="{}"><value>{}</value></data>\n', "  <!-- {} -->\n", "</root>\n"),
}
SUFFIXES = [*SYNTAX, "json", "arb"]
DECLARATION = '<?xml version="1.0" encoding="utf-8"?>\n'


def catalog(suffix, *pairs, comments=False):
    if suffix not in SYNTAX:
        return "{\n" + ",\n".join(f'  "{key}": "{text}"' for key, text in pairs) + "\n}\n"
    head, entry, comment, tail = SYNTAX[suffix]
    if head:
        head = DECLARATION + head
        pairs = [(key, escape(text)) for key, text in pairs]
    entries = (comment.format(f"About {key}") * comments + entry.format(key, text) for key, text in pairs)
    return head + "".join(entries) + tail


def texts_in(read, path):
    return {each.id: each.texts[0] for each in read(path)}


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_entries_are_matched_by_key_and_keep_their_order_and_comments(engines, merged, suffix):
    right = [("open", "Datei öffnen"), ("help", "Hilfe"), ("save", "Datei speichern"), ("quit", "Beenden")]
    paths = engines(
        suffix,
        catalog(suffix, right[3], right[2]),
        catalog(suffix, right[0], ("save", "Datei retten"), right[3], comments=True),
        catalog(suffix, *right[:3], comments=True),
    )
    assert merged(paths) == catalog(suffix, *right, comments=True)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_the_source_guards_placeholders_and_what_all_lack_is_left_out(engines, save, merged, read, suffix):
    source = save(f"en.{suffix}", catalog(suffix, ("new", "New"), ("hi", "Hello, %s"), ("gone", "Gone"), ("ok", "Yes")))
    empty = [] if suffix == "ftl" else [("gone", "")]
    files = [catalog(suffix, ("hi", text), *empty, ("ok", "Ja")) for text in ("Hallo", "Hallo", "Hallo, %s")]
    assert merged(engines(suffix, *files), source=source) == catalog(suffix, ("hi", "Hallo, %s"), ("ok", "Ja"))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_key_that_the_source_lacks_is_kept(engines, save, written, suffix):
    content = catalog(suffix, ("old", "Älter"), ("ok", "Ja"))
    assert (
        written(engines(suffix, content), source=save(f"en.{suffix}", catalog(suffix, ("ok", "Yes"))))
        == content.encode()
    )


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_repeated_key_is_refused_with_its_lines(engines, read, suffix):
    content = catalog(suffix, ("a", "first"), ("b", "y"), ("a", "z"))
    first = 1 + content.partition("first")[0].count("\n")
    with pytest.raises(InputError, match=rf"a.{suffix}, line {first + 2}: 'a' is on line {first} too"):
        read(*engines(suffix, content))


@pytest.mark.parametrize("suffix", [*SYNTAX, "arb"])
def test_marks_do_not_pile_up_and_a_review_clears_them(engines, written, read, suffix):
    content = catalog(suffix, ("a", "x"), ("b", "y"), comments=True)
    doubts = {"b": ["it is --> odd */", "and\nlong"]}
    marked = written(engines(suffix, content), doubts=doubts)
    assert b"odd" in marked and texts_in(read, f"out.{suffix}") == {"a": "x", "b": "y"}
    assert [each.remembered for each in read(f"out.{suffix}")] == [True, False]
    paths = engines(suffix, marked)
    assert written(paths, doubts=doubts) == written(paths) == marked
    assert written(paths, reviewed=["b"]) == content.encode()


@pytest.mark.parametrize("suffix", ["properties", "strings", "xml", "resx", "json"])
def test_any_new_text_is_read_back_by_us_and_by_another_reader(engines, written, read, toolkit, suffix):
    random = Random(0)
    pieces = [*"ab ä😀\"'\\\n\t=:#@?&<>;%", "  ", "<b>", "]]>", "/*"]
    texts = {f"k{n}": f"{random.choice('@?#a')}{''.join(random.choices(pieces, k=6))}z" for n in range(150)}
    written(engines(suffix, catalog(suffix, *((key, "ä") for key in texts))), texts)
    assert texts_in(read, f"out.{suffix}") == texts
    assert {key.lstrip("."): unit.target or unit.source for key, unit in toolkit(f"out.{suffix}").items()} == texts


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_persons_text_in_the_output_is_never_replaced(engines, save, written, suffix):
    paths = engines(suffix, catalog(suffix, ("a", "x")), catalog(suffix, ("a", "y")))
    assert b"y" in written(paths, {"a": "y"}, output=f"de.{suffix}")
    assert b"x" in written(paths, output=f"de.{suffix}")
    with pytest.raises(InputError, match=r"a translation of 'a' on line \d+ would be lost"):
        written(paths, output=save(f"de.{suffix}", catalog(suffix, ("a", "mine"))))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_references_are_matched_by_key(engines, save, read, suffix):
    reference = save(f"ref.{suffix}", catalog(suffix, ("c", "z"), ("a", "y")))
    segments = read(*engines(suffix, catalog(suffix, ("a", "x"), ("b", "x"), ("c", "x"))), references=[reference])
    assert [each.references for each in segments] == [["y"], [], ["z"]]


def test_catalogs_are_scored_as_their_lines_would_be(half, save, command):
    dev = half("dev")
    for name, lines in {**dev.systems, "en": dev.source, "ref": dev.reference}.items():
        pairs = [(f"k{number}", line) for number, line in enumerate(lines[:20])]
        save(f"{name}.json", json.dumps(dict(pairs[::-1] if name == "ref" else pairs)))
        save(f"{name}.txt", "".join(f"{line}\n" for _, line in pairs))
    keyed, plain = (
        command("evaluate", *(name + suffix for name in dev.systems), "-s", f"en{suffix}", "-r", f"ref{suffix}")
        for suffix in (".json", ".txt")
    )
    assert keyed.status == 0 and keyed.out == plain.out


def test_the_source_must_be_in_the_systems_format(engines, save, read):
    with pytest.raises(InputError, match=r"en\.ftl is Fluent, and -s and -r need the systems' own format, JSON"):
        read(*engines("json", '{"a": "x"}'), source=save("en.ftl", "a = x\n"))


def test_choices_go_to_text_tables_and_json_lines(engines):
    result = sysselect.combine(engines("json", '{"a": {"b": "x\\ny"}}', '{"a": {"b": "x\\ny"}}'))
    for path in ("out.txt", "out.tsv", "out.jsonl"):
        result.save(path)
    assert Path("out.txt").read_text() == "x y\n"
    with Path("out.tsv").open(newline="") as table:
        assert [(row["id"], row["text"]) for row in csv.DictReader(table, delimiter="\t")] == [("a.b", "x\ny")]
    assert json.loads(Path("out.jsonl").read_text())["tgt_text"] == {"sysselect": "x\ny"}
    with pytest.raises(InputError, match="gettext needs input in that format"):
        result.save("out.po")


@pytest.mark.parametrize(
    ("content", "expected"),
    [(b"a=\\u00e4\nb:x\n", b"a=\\u00e4\nb=\\u00fc\\u2026\n"), (b"a=\xe4\nb:x\n", b"a=\xe4\nb=\xfc\\u2026\n")],
)
def test_properties_keep_their_escapes_or_latin_1(engines, written, read, content, expected):
    assert written(engines("properties", content), {"b": "ü…"}) == expected
    assert texts_in(read, "out.properties") == {"a": "ä", "b": "ü…"}


def test_a_backslash_at_the_end_of_properties_swallows_nothing(engines, written, read):
    written(engines("properties", "a=x \\\n  y\nb=z\\", "b=z\nc=w\n"))
    assert texts_in(read, "out.properties") == {"a": "x y", "b": "z", "c": "w"}


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_apple_strings_stay_utf_16(engines, written, read, encoding):
    content = '\ufeff/* A licence */\n\n// Title\nCFName = "\\U00e4 \\"x\\"";  // short\n"b"="y"; "c"="z";\n'
    paths = engines("strings", content.encode(encoding), '"b" = "w";')
    assert written(paths).startswith(content.encode(encoding))
    assert texts_in(read, "out.strings") == {"CFName": 'ä "x"', "b": "y", "c": "z"}


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        ("strings", '"a" = "x";\n"b" = "y"\n"c" = "z";\n'),
        ("strings", '"a" = "x";\n"b" = "ein "y"";\n'),
        ("properties", "a=x\nb=C:\\users\n"),
        ("ftl", "a = x\nb = { $y\n"),
        ("ftl", "a = x\nb = y\n  .t = u\n  .t = v\n"),
        ("json", '{"a": "x",\n"b": "y",}'),
        ("json", '{"a": "x",\n"b": "\\ud83d"}'),
        ("resx", '<root>\n<data name="a"><value>x <b>y</b></value></data></root>'),
        ("xml", '<resources>\n<plurals name="a"><item quantity="eins">x</item></plurals></resources>'),
    ],
)
def test_a_malformed_entry_is_refused_with_its_line(engines, read, suffix, content):
    with pytest.raises(InputError, match=f"a.{suffix}, line 2: "):
        read(*engines(suffix, content))


def test_resx_keeps_what_is_no_text(engines, written, read, toolkit):
    content = DECLARATION + (
        '<root>\n  <resheader name="version">\n    <value>2.0</value>\n  </resheader>\n'
        f'  <data name="icon" mimetype="application/base64"><value>{"A" * 200_000}</value></data>\n'
        '  <data name="&gt;&gt;ok.Name"><value>ok</value></data>\n'
        '  <data name="ok.Text" xml:space="preserve">\n    <value>Ja</value>\n    <comment>Short</comment>\n'
        "  </data>\n</root>\n"
    )
    paths = engines("resx", content.replace("\n", "\r\n"))
    assert texts_in(read, paths[0]) == {"ok.Text": "Ja"}
    assert written(paths) == Path(paths[0]).read_bytes()
    written(paths, doubts={"ok.Text": ["odd"]})
    assert toolkit("out.resx")["ok.Text"].getnotes() == "Short\nsysselect: odd"


@pytest.mark.parametrize(
    "other_source, expected",
    [("Done", "Ouvrir l''archive {0}"), ("It''s {0}", "Ouvrir l''archive {0}"), ("It's {0}", "Ouvrir l'archive {0}")],
)
def test_apostrophes_are_doubled_where_message_format_would_drop_them(engines, save, merged, other_source, expected):
    paths = engines("properties", *["a=Ouvrir l'archive {0}\nb=L'aide\n"] * 2)
    source = save("en.properties", f"a=Open the archive {{0}}\nb=Help\nc={other_source}\n")
    assert merged(paths, source=source).startswith(f"a={expected}\nb=L'aide\n")


def test_the_quoting_of_message_format_is_left_as_it_is(engines, save, merged):
    text = "a=L'heure {0,date,HH 'h' mm} de '{'nom'}'\n"
    source = save("en.properties", "a=The time {0,date,HH 'h' mm} of '{'name'}'\n")
    assert merged(engines("properties", text, text), source=source).startswith(text.replace("L'", "L''"))
