"""A team's file that began as a copy of the source, or is in another language."""

import json

import pytest

import sysselect

SOURCE = ["Save the file", "Your password has expired.", "Shipping takes three days.", "Ask for more help.", "Cancel"]
ENGINE = [
    "Datei speichern",
    "Ihr Passwort ist abgelaufen.",
    "Der Versand dauert drei Tage.",
    "Mehr Hilfe.",
    "Abbrechen",
]
OWN = ["Datei ablegen", "Das Kennwort gilt nicht mehr.", "Wir liefern in drei Tagen.", "Frag uns.", "Lieber nicht"]


def po(texts):
    header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'
    return header + "".join(
        f'msgid "{source}"\nmsgstr "{text}"\n\n' for source, text in zip(SOURCE, texts, strict=True)
    )


def xliff(texts, note=""):
    units = (
        f'<trans-unit id="{at}"><source>{source}</source><target>{text}</target>{note}</trans-unit>'
        for at, (source, text) in enumerate(zip(SOURCE, texts, strict=True))
    )
    return f'<xliff version="1.2"><file original="a" source-language="en"><body>{"".join(units)}</body></file></xliff>'


WRITERS = {
    "txt": lambda texts: "".join(f"{text}\n" for text in texts),
    "json": lambda texts: json.dumps({f"key{at}": text for at, text in enumerate(texts)}),
    "srt": lambda texts: "".join(
        f"1\n00:00:0{at},000 --> 00:00:0{at},900\n{text}\n\n" for at, text in enumerate(texts)
    ),
    "po": po,
    "xlf": xliff,
    "csv": lambda texts: (
        "source,target\n" + "".join(f"{source},{text}\n" for source, text in zip(SOURCE, texts, strict=True))
    ),
}
KINDS = [("txt", "txt"), ("json", "json"), ("srt", "srt"), ("po", "po"), ("xlf", "xlf"), ("csv", "po")]


@pytest.fixture
def combine(tmp_path):
    def write(name, kind, texts):
        (tmp_path / f"{name}.{kind}").write_text(WRITERS[kind](texts))
        return str(tmp_path / f"{name}.{kind}")

    def run(team_kind, kind, texts):
        systems = [write("a", kind, ENGINE), write("b", kind, ENGINE), f"team={write('own', team_kind, texts)}"]
        source = None if kind in ("po", "xlf") else write("en", kind, SOURCE)
        return sysselect.combine(systems, source=source, language="en-de")

    return run


@pytest.mark.parametrize("team_kind, kind", KINDS)
def test_the_engines_fill_what_is_still_the_source(combine, team_kind, kind):
    assert combine(team_kind, kind, [OWN[0], *SOURCE[1:]]).texts == [OWN[0], *ENGINE[1:]]


@pytest.mark.parametrize("team_kind, kind", KINDS)
def test_a_single_copy_may_be_meant(combine, caplog, team_kind, kind):
    texts = [SOURCE[0], *OWN[1:-1], SOURCE[-1]]
    assert combine(team_kind, kind, texts).texts == texts
    assert "repeats the source in 2 texts" in caplog.text


@pytest.mark.parametrize("kind", ["txt", "json", "po", "xlf"])
def test_a_gap_is_no_broken_candidate(combine, kind):
    assert combine(kind, kind, [OWN[0], "", "", "", ""]).summary.set_aside == 0


def test_sentences_that_the_engines_keep_too_show_no_gaps():
    british = [text.replace("Shipping", "Delivery") for text in SOURCE]
    assert sysselect.combine({"a": british, "b": british, "team": SOURCE}, source=SOURCE).texts == SOURCE


def test_a_list_may_be_the_teams():
    assert sysselect.combine({"a": ENGINE, "b": ENGINE, "team": [*OWN[:4], ""]}).texts == [*OWN[:4], ENGINE[4]]


@pytest.mark.parametrize("name", ["team", "Team"])
def test_a_tables_column_may_be_the_teams(tmp_path, name):
    own = [OWN[0], "", "Der Versand braucht drei Tage.", "", ""]
    rows = [("source", "a", "b", name), *zip(SOURCE, ENGINE, ENGINE, own, strict=True)]
    (tmp_path / "job.csv").write_text("".join(",".join(row) + "\n" for row in rows))
    assert sysselect.combine(tmp_path / "job.csv").texts == [
        mine or theirs for mine, theirs in zip(own, ENGINE, strict=True)
    ]


def test_a_freely_worded_column_of_the_team_is_never_left_out(tmp_path):
    free = ["Sichern", "Bitte neu wählen!", "Bald bei dir", "Frag uns", "Lieber nicht"]
    for file, name in (("unclear", "team"), ("clear", "mt:team")):
        rows = [("source", "a", "b", "c", name), *zip(SOURCE, ENGINE, ENGINE, ENGINE, free, strict=True)]
        (tmp_path / f"{file}.csv").write_text("".join(",".join(row) + "\n" for row in rows))
    with pytest.raises(sysselect.SysselectError, match="'mt:team' if it is"):
        sysselect.combine(tmp_path / "unclear.csv")
    assert sysselect.combine(tmp_path / "clear.csv").texts == free


def test_the_teams_notes_stay_where_an_engine_fills_the_gap(tmp_path):
    (tmp_path / "a.xlf").write_text(xliff(ENGINE))
    (tmp_path / "team.xlf").write_text(xliff([OWN[0], "", "", "", ""], "<note>Ask legal</note>"))
    sysselect.combine_to(tmp_path / "out.xlf", [tmp_path / "a.xlf", tmp_path / "team.xlf"])
    assert (tmp_path / "out.xlf").read_text().count("Ask legal") == len(SOURCE)


@pytest.mark.parametrize("copies, are_gaps", [(4, False), (5, True)])
def test_it_takes_more_short_phrases_than_sentences(copies, are_gaps):
    source = ["Memory cost", "Block size", "Time limit", "Open folder", "Save file"][:copies]
    engine = ["Speicherbedarf", "Blockgröße", "Frist", "Ordner öffnen", "Datei speichern"][:copies]
    texts = sysselect.combine({"a": engine, "b": engine, "team": source}, source=source).texts
    assert texts == (engine if are_gaps else source)


@pytest.fixture
def from_json(tmp_path):
    def run(shape, *files):
        for name, texts in zip(("en", "a", "team"), files, strict=True):
            (tmp_path / f"{name}.json").write_text(json.dumps(shape(texts)))
        systems = [tmp_path / "a.json", tmp_path / "team.json"]
        summary = sysselect.combine_to(tmp_path / "out.json", systems, source=tmp_path / "en.json", language="en-de")
        return json.loads((tmp_path / "out.json").read_text()), summary

    return run


@pytest.mark.parametrize("gaps", [SOURCE[2:], ["", "", ""]])
def test_a_list_is_filled_item_by_item(from_json, gaps):
    written, _ = from_json(lambda texts: {"first": texts[1], "tips": texts}, SOURCE, ENGINE, [OWN[0], SOURCE[1], *gaps])
    assert written["tips"][0] == OWN[0]
    assert written["tips"][2:] == ENGINE[2:]


def test_a_plural_that_is_half_translated_is_flagged(from_json):
    keys = ("files_one", "files_other", "b", "c", "d")
    own = [OWN[0], *SOURCE[1:]]
    written, summary = from_json(lambda texts: dict(zip(keys, texts, strict=True)), SOURCE, ENGINE, own)
    assert list(written.values()) == own[:2] + ENGINE[2:]
    assert summary.flagged == {"copy": 1}


def test_the_teams_comment_on_a_copy_stays(tmp_path):
    for name, texts, comment in (("en", SOURCE, ""), ("a", ENGINE, ""), ("team", SOURCE, "# Ask legal\n")):
        lines = (f"{comment}key{at}={text}\n" for at, text in enumerate(texts))
        (tmp_path / f"{name}.properties").write_text("".join(lines))
    systems = [tmp_path / "a.properties", tmp_path / "team.properties"]
    sysselect.combine_to(tmp_path / "out.properties", systems, source=tmp_path / "en.properties")
    assert f"# Ask legal\nkey1={ENGINE[1]}" in (tmp_path / "out.properties").read_text()


def test_without_a_source_copies_show_by_their_language():
    with pytest.raises(sysselect.SysselectError, match=r"3 texts, .* in en, .* give the source with -s"):
        sysselect.combine({"a": ENGINE, "b": ENGINE, "team": [OWN[0], *SOURCE[1:]]})


@pytest.mark.parametrize("team_kind, kind", KINDS)
def test_the_file_of_another_language_is_refused(combine, team_kind, kind):
    french = ["Enregistrer le fichier", "Votre mot de passe a expiré.", "La livraison prend trois jours.", "", ""]
    with pytest.raises(sysselect.SysselectError, match="in fr, which is not the job's language"):
        combine(team_kind, kind, french)


def test_the_team_may_translate_what_the_engines_could_not():
    engine = [ENGINE[0], *SOURCE[1:4], ENGINE[4], *ENGINE]
    assert sysselect.combine({"a": engine, "b": engine, "team": OWN * 2}).texts == OWN * 2


@pytest.mark.parametrize("texts", [SOURCE, ENGINE[::-1]], ids=["language", "order"])
def test_without_the_guards_any_file_may_be_the_teams(texts):
    systems = {"a": ENGINE, "b": ENGINE, "team": texts}
    with pytest.raises(sysselect.SysselectError, match="--no-guards"):
        sysselect.combine(systems)
    assert sysselect.combine(systems, guards=False).texts == texts


@pytest.mark.parametrize("team_kind, kind", KINDS)
@pytest.mark.parametrize(
    "filler", ["#N/A", "nan", "TODO", "[TODO]", "TODO: translate", "__STRING_NOT_TRANSLATED__", "0", "-"]
)
def test_what_only_holds_a_place_is_a_gap(combine, team_kind, kind, filler):
    assert combine(team_kind, kind, [OWN[0], *[filler] * 3, OWN[4]]).texts == [OWN[0], *ENGINE[1:4], OWN[4]]


def test_a_key_is_no_translation(combine):
    assert combine("json", "json", ["key0", *OWN[1:]]).texts == [ENGINE[0], *OWN[1:]]


def test_a_person_may_mean_a_marker_or_a_dash():
    team = ["null", "-"]
    assert sysselect.combine({"a": ["0", "Nichts"], "team": team}, source=["zero", "Nothing"]).texts == team


LABELS = [
    "Cancel",
    "Delete",
    "Settings",
    "Search",
    "Previous",
    "Password",
    "Welcome",
    "Yesterday",
    "Something",
    "Upload",
]
RUSSIAN = ["Отмена", "Удалить", "Настройки", "Поиск", "Назад", "Пароль", "Привет", "Вчера", "Что-то", "Загрузить"]


def test_copied_labels_are_gaps_too():
    systems = {"a": RUSSIAN, "b": RUSSIAN, "team": LABELS}
    assert sysselect.combine(systems, source=LABELS).texts == RUSSIAN
    with pytest.raises(sysselect.SysselectError, match="in en"):
        sysselect.combine(systems)


def test_a_copy_without_words_is_no_gap():
    source = [*SOURCE, "@user2 @user3"]
    engine = [*ENGINE, "@Nutzer2 @Nutzer3"]
    assert sysselect.combine({"a": engine, "b": engine, "team": source}, source=source).texts == [*ENGINE, source[-1]]


def test_the_language_is_checked_where_the_engines_had_only_the_gaps():
    with pytest.raises(sysselect.SysselectError, match="is in ru"):
        sysselect.combine({"a": [""] * 10 + ENGINE, "team": RUSSIAN + [""] * 5}, language="en-de")


def test_an_engine_in_another_language_decides_nothing():
    assert sysselect.combine({"a": ENGINE, "b": ENGINE, "c": SOURCE, "team": OWN}).texts == OWN
    with pytest.raises(sysselect.SysselectError, match="in en"):
        sysselect.combine({"a": ENGINE, "b": ENGINE, "c": SOURCE, "team": [OWN[0], *SOURCE[1:]]})


@pytest.mark.parametrize("size", [2, 12])
def test_the_other_script_of_a_language_is_refused(size):
    simplified, traditional = ([f"{text}{line}" for line in range(size)] for text in ("删除这个项目", "刪除這個項目"))
    with pytest.raises(sysselect.SysselectError, match="is in zh-Hant"):
        sysselect.combine({"a": simplified, "team": traditional}, language="en-zh")


def test_the_team_may_have_capitals(save):
    own = save("own.txt", WRITERS["txt"](OWN))
    engines = [save(f"{name}.txt", WRITERS["txt"](ENGINE)) for name in "ab"]
    assert sysselect.combine([f"Team={own}", *engines]).texts == OWN
    assert sysselect.combine({"a": ENGINE, "b": ENGINE, "TEAM": OWN}).texts == OWN


def test_a_tables_id_is_no_translation(save):
    job = save("job.csv", "id,source,a,b,team\nmenu.open,Open,Öffnen,Öffnen,menu.open\nmenu.end,End,Ende,Ende,Enden\n")
    assert sysselect.combine(job).texts == ["Öffnen", "Enden"]


def test_loanwords_and_names_show_no_gaps():
    kept = ["Team", "Newsletter", "Feedback", "Download", "Account", "Français", "Español"]
    engine = ["Mannschaft", "Rundbrief", "Rückmeldung", "Laden", "Konto", "Französisch", "Spanisch", "Hilfe"]
    systems = {"a": engine, "b": engine, "team": [*kept, "Hilfe"]}
    assert sysselect.combine(systems, source=[*kept, "Help"], language="en-de").texts == systems["team"]
