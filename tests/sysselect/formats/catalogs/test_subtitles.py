import pytest

from sysselect.features.exceptions import InputError

WEBVTT = """WEBVTT - A film
Language: de

STYLE
::cue { color: red }

intro
00:01.000 --> 00:02.000 align:start
<v Bob>Tom &amp; Jerry
zwei

NOTE By Ann.

00:03.000 --> 00:04.000
links

00:03.000 --> 00:04.000
rechts
"""


def srt(*cues):
    blocks = (f"{n}\n00:00:0{start},000 --> 00:00:0{start},900\n{text}\n\n" for n, (start, text) in enumerate(cues, 1))
    return "".join(blocks)


def shown(path):
    pysubs2 = pytest.importorskip("pysubs2")
    return [(cue.start, cue.plaintext) for cue in pysubs2.load(path)]


def test_cues_are_matched_by_their_timing_and_numbered_anew(engines, merged):
    paths = engines(
        "srt",
        srt((1, "Guten Morgen"), (5, "Bis baldigst")),
        srt((3, "Wie geht es\ndir?"), (5, "Bis bald")),
        srt((1, "Guten Morgen"), (5, "Bis bald")),
    )
    assert merged(paths) == srt((1, "Guten Morgen"), (3, "Wie geht es\ndir?"), (5, "Bis bald"))
    assert shown("out.srt") == [(1000, "Guten Morgen"), (3000, "Wie geht es\ndir?"), (5000, "Bis bald")]


def test_webvtt_keeps_its_header_styles_ids_settings_and_notes(engines, written):
    assert written(engines("vtt", WEBVTT, WEBVTT)).decode() == WEBVTT


def test_a_doubt_is_a_note_in_webvtt_and_never_shows(engines, written):
    doubts = {"1.000-2.000": ["odd --> text"], "3.000-4.000": ["odd"]}
    marked = written(engines("vtt", WEBVTT), doubts=doubts).decode()
    assert "}\n\nNOTE sysselect: odd - -> text\n\nintro\n" in marked
    assert written(engines("vtt", marked), doubts=doubts).decode() == marked
    assert written(engines("vtt", marked), reviewed=doubts).decode() == WEBVTT
    assert written(engines("srt", srt((1, "x"))), doubts={"1.000-1.900": ["odd"]}).decode() == srt((1, "x"))


def test_a_new_text_cannot_end_its_cue(engines, written):
    written(engines("srt", srt((1, "x"), (3, "y"))), {"1.000-1.900": "a\n\nb --> c"})
    assert shown("out.srt") == [(1000, "a\nb -> c"), (3000, "y")]
    assert b"\n<i>a</i> &amp; b &lt; c\n" in written(engines("vtt", WEBVTT), {"1.000-2.000": "<i>a</i> & b < c"})


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (srt((1, "x"), (3, "y")).replace("03,000", "03,100"), "b.srt, line 5: this cue is timed differently in a.srt"),
        (srt((1, "x"), (3, "y")).replace("03,000 -->", "03,000 ->"), "b.srt, line 5: this is no cue"),
        (srt((1, "x"), (3, "y")).replace("x\n\n", "x\n"), "b.srt, line 1: this is no cue"),
    ],
    ids=range(3),
)
def test_a_retimed_or_damaged_cue_is_refused(engines, read, other, cause):
    with pytest.raises(InputError, match=cause):
        read(*engines("srt", srt((1, "x"), (3, "y")), other))


def test_a_partial_team_file_may_have_a_nudged_cue(engines, merged):
    full = srt((1, "Guten Morgen."), (2, "Wie geht es?"), (3, "Bis bald."))
    team, *others = engines("srt", "1\n00:00:01,000 --> 00:00:02,050\nMoin!\n", full, full)
    merged([f"team={team}", *others])
    assert shown("out.srt") == [(1000, "Moin!"), (2000, "Wie geht es?"), (3000, "Bis bald.")]


def test_a_line_of_spaces_in_webvtt_belongs_to_its_cue_unless_another_follows(engines, merged):
    first = "WEBVTT\n\n00:01.000 --> 00:02.000\n \nHallo zusammen.\n"
    second = "2\n00:03.000 --> 00:04.000\nBis bald.\n"
    assert merged(engines("vtt", *[f"{first} \n{second}"] * 2)) == f"{first}\n{second}"
