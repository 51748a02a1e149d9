"""A PO catalog that travels as XLIFF."""

from translate.convert import po2xliff, xliff2po

import sysselect

HEADER = "Content-Type: text/plain; charset=UTF-8, and the other fields of the header"


def document(*forms):
    units = "".join(
        f'<trans-unit id="2[{at}]"><source>%d files</source><target>{text}</target></trans-unit>'
        for at, text in enumerate(forms)
    )
    return (
        '<xliff version="1.2"><file original="a.po" source-language="en" target-language="pl"><body>'
        f'<trans-unit id="1" restype="x-gettext-domain-header"><source>{HEADER}</source><target>{HEADER}</target>'
        f'</trans-unit><group restype="x-gettext-plurals">{units}</group></body></file></xliff>'
    )


def test_a_plural_comes_from_one_engine_and_the_header_is_no_segment(save):
    whole = ["%d dokument", "%d dokumenty", "%d dokumentów"]
    files = {"a": ["%d plik", "%d pliki", "plików"], "b": ["%d plik", "%d pliki", "pliki"], "c": whole}
    assert sysselect.combine([save(f"{name}.xlf", document(*forms)) for name, forms in files.items()]).texts == whole


def through_xliff(tmp_path, memory=(), **catalogs):
    """Convert PO catalogs with translate-toolkit, combine them, and give the entries that it converts back."""
    paths = []
    for name, (greeting, folder, plural) in catalogs.items():
        (tmp_path / f"{name}.po").write_text(
            f'msgid "Hello, %s!"\nmsgstr "{greeting}"\n\nmsgid "Open the folder"\nmsgstr "{folder}"\n\n'
            f'msgid "%d day"\nmsgid_plural "%d days"\nmsgstr[0] "{plural[0]}"\nmsgstr[1] "{plural[1]}"\n'
        )
        paths.append(tmp_path / f"{name}.xlf")
        with (tmp_path / f"{name}.po").open("rb") as catalog, paths[-1].open("wb") as converted:
            po2xliff.convertpo(catalog, converted, None)
    sysselect.combine_to(tmp_path / "out.xlf", paths, language="en-de", memory=memory)
    with (tmp_path / "out.xlf").open("rb") as combined:
        units = xliff2po.xliff2po().convertstore(combined).units
    return [(str(unit.target), unit.isfuzzy()) for unit in units if not unit.isheader()]


DAYS = ("%d Tag", "%d Tage")


def test_a_converters_approvals_neither_beat_the_team_nor_hide_a_fault(tmp_path):
    engine = ("Hallo!", "Ordner öffnen", DAYS)
    entries = through_xliff(tmp_path, team=("", "Mappe aufmachen", ("", "")), a=engine, b=engine)
    assert entries == [("Hallo!", True), ("Mappe aufmachen", False), *((form, False) for form in DAYS)]


def test_engines_that_approve_different_texts_are_checked(tmp_path):
    entries = through_xliff(tmp_path, a=("Hallo!", "Ordner öffnen", DAYS), b=("Hallo!", "Öffne den Ordner", DAYS))
    assert [is_fuzzy for _, is_fuzzy in entries] == [True, False, False, False]


def test_a_memorys_match_does_not_come_back_fuzzy(tmp_path, save):
    memory = save("memory.csv", "source,target\nOpen the folder,Mappe aufmachen\n")
    engines = {"a": ("Hallo, %s!", "Ordner öffnen", DAYS), "b": ("Hallo, %s!", "Öffne den Ordner", DAYS)}
    assert through_xliff(tmp_path, [memory], **engines)[1] == ("Mappe aufmachen", False)


def test_a_reviewers_sign_off_beats_the_teams_converted_entry(save):
    def converted(text, state):
        return document(text).replace("<target>", f'<target state="{state}">').replace('"2[0]"', '"2" approved="yes"')

    team = save("team.xlf", converted("%d plików", "translated"))
    reviewed = save("reviewed.xlf", converted("%d dokumentów", "signed-off"))
    assert sysselect.combine([team, reviewed]).texts == ["%d dokumentów"]
