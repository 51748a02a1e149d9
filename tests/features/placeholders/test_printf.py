import random
import re
import shutil
import subprocess

import pytest


@pytest.mark.parametrize(
    ("source", "right", "wrong"),
    [
        ("%s has %d files", "%2$d Dateien hat %1$s", "%d Dateien hat %s"),
        ("%1$s has %2$d files", "%s hat %d Dateien", "%2$s hat %1$d Dateien"),
        ("%s of %s", "%2$s の %1$s", "%2$s の %s"),
        ("Size: %dx%d", "Größe: %d × %d", "Größe: %d"),
        ("Read %zu bytes", "%zu Bytes gelesen", "%u Bytes gelesen"),
        ("%d%% done", "%%%d bitti", "%d% fertig"),
        ("%d%% done", "%d Prozent fertig", "%d % de fait"),
        ("100%% sure", "100 %% sicher", "100 % sicher"),
        ("Took %.2f s", "Dauer: %5.2f s", "Dauer: %,2f s"),
        ("%*d left", "noch %*d", "noch %d"),
        ("Hello %@", "Hallo %1$@", "Hallo @"),
        ("%lld items", "%lld個の項目", "%ld個の項目"),
        ("%(n)d by %(who)s", "Von %(who)s: %(n)d", "Von %(wer)s: %(n)d"),
        ("Bad %(value)r", "%(value)r ist falsch", "%(value) ist falsch"),
        ("The %dth try", "Der %d. Versuch", "Der Versuch"),
        ("Wait %ds", "%d秒待つ", "%s秒待つ"),
        ("Got %v", "%v erhalten", "% erhalten"),
        ("50% off for %s", "50 % de remise pour %s", "50 % de remise"),
        ("Saved", "Gespeichert", "%s gespeichert"),
        ("Copy %1 to %2", "%2 に %1 をコピー", "%1 に %1 をコピー"),
        ("%L1 of %n file(s)", "%L1 von %n Datei(en)", "%L1 von Datei(en)"),
        ("%1% done", "%1 % fertig", "1 % fertig"),
        ("%1x%2 pixels", "%1 × %2 Pixel", "%1 × %3 Pixel"),
        ("%1 is 50% full", "%1 %50 dolu", "%50 dolu"),
        ("%1h %2m %3s", "%1 Std. %2 Min. %3 Sek.", "%1 Std. %2 Min."),
        ("%1 of %2", "%1 van de %2e", "%1 van de"),
        ("%1's files", "%1s Dateien", "Dateien"),
        ("%1 file, %2 folder", "%2-Ordner, %1-Datei", "%1-Datei"),
        ("Open %1", "%1'i aç", "Aç"),
        ("%b %d, %Y", "%Y年%m月%d日", "Monat Tag, Jahr"),
        ("%m/%d", "%d.%m.", "M/T"),
        ("%I:%M %p", "%H:%M", "Uhr"),
    ],
)
def test_a_format_must_take_the_same_arguments(verdict, source, right, wrong):
    assert verdict(source, right) == "intact"
    assert verdict(source, wrong) == "broken"


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("50% off", "50 % de remise"),
        ("A 5% solution", "Eine 5 %ige Lösung"),
        ("A 20%ish leap", "Ein Sprung um etwa 20 %"),
        ("Up 5% on a year", "5%-os növekedés, 5%-a"),
        ("Half of them", "%50'si"),
        ("%20 indirim, %30'u bitti", "20% off, 30% is gone"),
        ("Price (in %)", "Preis (in Prozent)"),
        ("5%d'entre eux", "5 % von ihnen"),
        ("See https://example.org/a%20dog?q=%e2%80", "Siehe https://example.org/a%20dog?q=%e2%80 zu 5 %"),
    ],
)
def test_a_percentage_is_no_directive(verdict, source, text):
    assert verdict(source, text) == "intact"


def test_a_turkish_percentage_is_no_argument_of_qt(verdict):
    assert verdict("%1 arttı", "It rose 1%", "en", source_language="tr") == "intact"
    assert verdict("%2 arttı", "It rose two percent", "en", source_language="tr") == "intact"
    assert verdict("%1 açılamadı", "Could not open", "en", source_language="tr") == "broken"


def test_what_may_be_a_plural_form_is_only_doubtful(verdict):
    assert verdict("%(num)d days", "יומיים", "he") == "doubtful"
    assert verdict("a minute ago", "%(count)s минуту назад", "ru") == "doubtful"
    assert verdict("%(num)d days", "Tage") == "broken"
    assert verdict("%(name)s left", "غادر", "ar") == "broken"


def formats(seed, number):
    """Make pairs of formats, of which the second has the first's directives shuffled, renumbered, lost or changed."""
    chance = random.Random(seed)
    kinds = ["s", "d", "u", "zu", "ld", "c", "f", "p"]
    for _ in range(number):
        arguments = list(enumerate(chance.choices(kinds, k=chance.randint(1, 4)), 1))
        changed = chance.sample(arguments, len(arguments) - (chance.random() < 0.15))
        if changed and chance.random() < 0.15:
            changed[0] = (changed[0][0], chance.choice(kinds))
        numbered = chance.choice([0, 0.5, 1, 1])
        directives = [f"%{place}${kind}" if chance.random() < numbered else f"%{kind}" for place, kind in changed]
        source = "see " + " and ".join(f"%{kind}" for _, kind in arguments)
        yield source, "sieh " + chance.choice([" und ", "x", "の", " %% ", "-"]).join(directives)


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext")
def test_the_verdicts_are_those_of_msgfmt(verdict, tmp_path):
    pairs = list(formats(seed=1, number=2000))
    header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n'
    entries = [f'#, c-format\nmsgctxt "{n}" msgid "{a}" msgstr "{b}"\n' for n, (a, b) in enumerate(pairs)]
    (tmp_path / "a.po").write_text(header + "".join(entries), encoding="utf-8")
    run = subprocess.run(["msgfmt", "--check-format", "a.po"], cwd=tmp_path, capture_output=True, encoding="utf-8")
    refused = {int(line) // 2 - 2 for line in re.findall(r"a\.po:(\d+):", run.stderr)}
    assert 500 < len(refused) < 1500
    assert {n for n, pair in enumerate(pairs) if verdict(*pair) == "broken"} == refused
