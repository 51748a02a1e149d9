import random

import pytest

from sysselect.features.text.placeholders import PLACEHOLDER

BRACES = [
    ("Hi {name}", "{name}さん", "{名前}さん"),
    ("Hi {name}", "Hallo {name}, {name}!", "Hallo { name }"),
    ("{} of {}", "{1} の {0}", "{1} の {}"),
    ("{0:N2} of {1,-8}", "{1,-8}: {0:N2}", "{1,-8}: {0:N 2}"),
    ("{user.name!r} has {items[0]}", "{user.name!r} hat {items[0]}", "{user.Name!r} hat {items[0]}"),
    ("On {0:MM/dd/yyyy}", "Am {0:dd.MM.yyyy}", "Am {0:TT.MM.JJJJ}"),
    ("On {day, date, short}", "Am {day,date,short}", "Am {day, Datum, kurz}"),
    ("It''s {0}", "C''est {0}", "C'est {0}"),
    ("{0,choice,0#no files|1#one file}", "{0,choice,0#keine Dateien|1#eine Datei}", "{0,Wahl,0#keine|1#eine}"),
    ("Hi {{name}}", "Hallo {{ name }}", "Hallo {name}"),
    ("Hi {{name}}", "Hallo {{name}}", "Hallo {{name}}}"),
    ("Sum: {{val, currency}}", "Summe: {{val, currency}}", "Summe: {{val, Währung}}"),
    ("{% if a %}Yes{% endif %}", "{% if a %}Ja{% endif %}", "{% wenn a %}Ja{% endif %}"),
    ("Hi { $user }", "Hallo {$user}", "Hallo { $Nutzer }"),
    ("About { -brand }", 'O { -brand(case: "loc") }', "O { -marka }"),
    ("{percent}% done", "%{percent} bitti", "% bitti"),
    ("Welcome", "Willkommen", "Willkommen, {name}"),
    ("{your name} and {0}", "{名前}と{0}", "{名前}と"),
]
VARIABLES = [
    ("Hi %{name}", "Hallo %{name}", "Hallo {name}"),
    ("Hi #{user.name}", "Hallo #{user.name}", "Hallo #{Nutzer.name}"),
    ("%<n>d left", "noch %<n>d", "noch %<n>"),
    ("Hi %user%", "%user%さん", "%User%さん"),
    ("In $HOME now", "$HOME内に", "In $HOMEPAGE"),
    ("In ${DIR:-/tmp}", "Unter ${DIR:-/tmp}", "Unter {DIR:-/tmp}"),
    ("Only ${price}", "Nur {price} $", "Nur {price}"),
    ("Hi $NAME$", "Hallo $NAME$", "Hallo $NAME"),
    ("Hi $name", "Hallo $name", "Hallo $name $nachname"),
    ("Open $t(menu.file)", "$t(menu.file) öffnen", "$t(Menü.Datei) öffnen"),
    ("The :attribute is required", ":Attribute fehlt", ":Attribut fehlt"),
    ("Between :min and :max", ":minから:maxまで", ":minimumから:maxまで"),
    ("$1 edited $2", "$2 von $1 bearbeitet", "Von $1 bearbeitet"),
    ("About &brandName;", "Über &brandName;", "Über &Markenname;"),
    (r"One\nTwo", r"Eins\nZwei", "Eins Zwei"),
    ("One. Two.", "Eins. Zwei.", r"Eins.\nZwei."),
]
ACCELERATORS = [
    ("&File", "ファイル(&F)", "ファイル"),
    ("E&xit", "&Beenden", "& Beenden"),
    ("Save &As...", "Speichern &unter …", "&Speichern &unter …"),
    ("&Find && Replace", "Suchen && &Ersetzen", "Suchen && Ersetzen"),
    ("_Open %s", "%s ö_ffnen", "%s öffnen"),
    ("Pre_ferences", "首选项(_F)", "首选项"),
]
ADDRESSES = [
    ("See https://a.org/help.", "https://a.org/helpを参照。", "Siehe https://a.org/hilfe."),
    ("(https://a.org/x?y=1)", "„https://a.org/x?y=1“", "https://a.org/x?y=12"),
    ("Go to www.a.org", "www.a.org'a gidin", "Gehe zu a.org"),
    ("See https://a.org/", "Siehe https://a.org", "Siehe https://a.org/de"),
    ("See a.com/help", "Siehe https://a.com/help", "Siehe a.com/hilfe"),
    ("Mail help@a.org.", "help@a.orgへ", "An hilfe@a.org"),
    ("See the docs", "Siehe die Doku", "Siehe https://a.org"),
]
MARKDOWN = [
    ("Run `make clean`.", "先运行`make clean`命令。", "Führe `sauber machen` aus."),
    ("`a` or `b`", "`b`ya da `a`", "`a` o `c`"),
    ('[Notes](notes.md "Read")', '[Hinweise](notes.md "Lesen")', '[Hinweise](hinweise.md "Lesen")'),
    ("See [notes](notes)", "Siehe [Hinweise](notes)", "Siehe [Hinweise](Hinweise)"),
    ("[Top](#top)", "[Oben](#top)", "Oben](#top)"),
    ("![Cat](cat.png)", "![Katze](cat.png)", "[Katze](cat.png)"),
    ("[![Build](b.svg)](ci/)", "[![Bau](b.svg)](ci/)", "![Bau](b.svg)"),
    ("See [the guide][guide]", "Siehe [Anleitung][guide]", "Siehe [Anleitung][anleitung]"),
    ("Be **quick**", "**急いで**ください", "Sei **schnell"),
]
TAGS = [
    ('<a href="/x" title="Open">Go</a>', "<a title='Öffnen' href='/x'>Los</a>", '<a href="/y" title="Auf">Los</a>'),
    ('<img src="a.png" alt="Cat">', '<img src="a.png" alt="Katze"/>', '<img src="a.png">'),
    ('<input value="Send">', '<input value="Senden">', '<input Wert="Senden">'),
    ('<option value="red">Red</option>', '<option value="red">Rot</option>', '<option value="rot">Rot</option>'),
    ('<a title="Edit %s">x</a>', '<a title="%s ändern">x</a>', '<a title="Ändern">x</a>'),
    ("<b>A</b> <i>B</i>", "<i>B</i> <b>A</b>", "<b>A <i></b>B</i>"),
    ("<b>Turn off</b> it", "<b>Schalte</b> es <b>aus</b>", "<b>Schalte</b> es <b>aus"),
    ("One<br>Two", "Eins<br />Zwei", "Eins<br><br>Zwei"),
    ("<0>Hi</0> <1/>", "<1/> <0>Hallo</0>", "<1/> </0>Hallo<0>"),
    ("Run <code>make</code>", "<code>make</code> ausführen", "<code>machen</code> ausführen"),
    ('<span translate="no">Owl</span> app', 'App <span translate="no">Owl</span>', '<span translate="no">Eule</span>'),
    ('<mrk mtype="protected">Owl</mrk>', 'Die <mrk mtype="protected">Owl</mrk>', '<mrk mtype="protected">Eule</mrk>'),
    ('<ph id="1">name</ph>', 'An <ph id="1">name</ph>', '<ph id="1">Name</ph>'),
    ('<bpt id="1"/>A<ept id="1"/>', 'B <bpt id="1"/>A<ept id="1"/>', '<ept id="1"/>A<bpt id="1"/>'),
    ('<bx id="1"/>A<ex id="2"/>', 'B <bx id="1"/>A<ex id="2"/>', '<ex id="2"/>A<bx id="1"/>'),
    ('<sc id="1"/>A<ec startRef="1"/>', 'B <sc id="1"/>A<ec startRef="1"/>', '<ec startRef="1"/>A<sc id="1"/>'),
    ('A<ept id="1"/> <bpt id="2"/>B', '<bpt id="2"/>B A<ept id="1"/>', 'A <bpt id="2"/>B'),
    ("The {}th", "Le {}<sup>e</sup>", "Le {}<sup>e"),
    ("Hello", "Hallo", "<p>Hallo</p>"),
    ("Hello you", "Hallo du", "Hallo<|im_end|> du"),
]
ALL = BRACES + VARIABLES + ACCELERATORS + ADDRESSES + MARKDOWN + TAGS


@pytest.mark.parametrize(("source", "right", "wrong"), ALL)
def test_a_right_translation_is_intact_and_a_wrong_one_broken(verdict, source, right, wrong):
    assert verdict(source, right) == "intact"
    assert verdict(source, wrong) == "broken"


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("It costs $1 a day", "Es kostet einen Dollar am Tag"),
        ("It costs $1 or $2", "1ドルか2ドルです"),
        ("US$m and A$AP", "Mio. USD und ASAP"),
        ("AT&T and R&D", "AT und T sowie Forschung"),
        ("A black&white film", "Ein Schwarzweißfilm"),
        ("Terms & Conditions", "AGB"),
        ("This is _very_ good", "Das ist _sehr_ gut"),
        ("Format: HH:MM[:ss]", "Формат: ЧЧ:ММ[:сс]"),
        ("Note:this is it :D", "Hinweis: Das ist es"),
        ("I don`t think it`s so", "Ich glaube nicht"),
        ("a < b and c > d", "a ist kleiner als b"),
        ("Type <your file name>", "Gib <Dateiname> ein"),
        ("Type <filename>", "Gib <filename> ein"),
        ("[Video][Update] Live", "[Film][Neu] Live"),
        (r"In C:\Users\name", r"In C:\Benutzer\Name"),
        ("f*** that s**t", "Sch*** drauf"),
    ],
)
def test_prose_is_not_taken_for_placeholders(verdict, source, text):
    assert verdict(source, text) == "intact"


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("So <laugh/>", "Also <lacht/>"),
        ("Type <filename>", "Saisissez <nom du fichier>"),
        ('<a title="Close">x</a>', '<a title="Close">y</a>'),
        ("<b>Save</b> it", "<b></b>Speichern"),
        ("Set `debug` now", "Setze „debug“"),
    ],
)
def test_what_may_be_right_is_only_doubtful(verdict, source, text):
    assert verdict(source, text) == "doubtful"


def test_a_name_or_a_shared_word_may_stay_in_an_attribute(verdict):
    assert verdict('<img alt="Logo" title="Zyxel">', '<img alt="Logo" title="Zyxel">') == "intact"
    assert verdict('<meta content="no-cache">', '<meta content="no-cache">') == "intact"


def test_a_house_style_may_translate_bracketed_words(verdict):
    assert verdict("So <laugh/>", "Also <lacht/>", translated_tags=True) == "intact"


def test_the_users_patterns_are_kept_and_hidden_from_the_other_checks(verdict):
    own = {"placeholders": (r"\[\[(\w+)\]\]", r"(?i)~q*~|z*")}
    assert verdict("Hi [[name]]", "Hallo [[Name]]") == "intact"
    assert verdict("Hi [[name]]", "Hallo [[Name]]", **own) == "broken"
    assert verdict("Hi", "Hallo [[name]]", **own) == "broken"
    assert verdict("[[a]] [[b]]", "[[b]] und [[a]]", **own) == "intact"
    assert verdict("%s% and %d%", "%d% und %s%", placeholders=(r"%\w%",)) == "intact"


def test_any_text_keeps_its_own_placeholders(verdict):
    chance = random.Random(2)
    pieces = [piece for row in ALL for text in row for piece in text.split()] + list("%{}<>[]()`'&_$:\\")
    for _ in range(3000):
        text = chance.choice(["", " "]).join(chance.choices(pieces, k=chance.randint(1, 6)))
        assert verdict(text, text, None, source_language=None) != "broken", text


def test_braces_are_intact_where_python_prints_the_same_values(verdict):
    chance = random.Random(3)
    for _ in range(500):
        text = " ".join(chance.choices(["{}", "{0}", "{1}", "{2}", "{x}", "{y}", "{x", "0}"], k=chance.randint(1, 4)))
        try:
            works = set(text.format("A", "B", x="C").split()) == {"A", "B", "C"}
        except (ValueError, IndexError, KeyError):
            works = False
        assert (verdict("{} {} {x}", text) == "intact") == works, text


@pytest.mark.parametrize("unit", ["{a,plural,other{", "<code>", "<a b=", "[a](", "[[a]", "%(", "`a", "a@", "{ ", "$t("])
def test_a_hostile_text_is_judged_without_deep_recursion(verdict, unit):
    text = (unit * 100_000)[:100_000]
    assert verdict("Hi <b>{name}</b>", text) == "broken"
    assert verdict(text, text) != "broken"


def test_the_pattern_for_masking_finds_whole_placeholders_and_no_prose():
    items = ["%1$d", "%(n)s", "%zu", "%2", "%user%", "{0:N2}", "{{a}}", "{ $b }", "${C}", "$D", ":e_f", '<a id="1">']
    assert PLACEHOLDER.findall(" 5% of $6 at 7:30, a < b ".join(items)) == items
