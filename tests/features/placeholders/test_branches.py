import pytest

FILES = "{n, plural, one {# file in {dir}} other {# files in {dir}}}"
NESTED = "{who, select, female {{n, plural, one {Her <b>file</b>} other {Her # <b>files</b>}}} other {Theirs}}"
FLUENT = "{ $n ->\n    [one] One tab\n   *[other] { $n } tabs\n}"


def plural(*keys, text="# x {dir}"):
    return "{n, plural, " + " ".join(f"{key} {{{text}}}" for key in keys) + "}"


@pytest.mark.parametrize(
    ("language", "needed"),
    [
        ("de", ["one"]),
        ("fr", ["one"]),
        ("cs", ["one", "few"]),
        ("ru", ["one", "few", "many"]),
        ("sl", ["one", "two", "few"]),
        ("ar", ["one", "two", "few", "many"]),
        ("ja", []),
        ("tr", []),
        ("xx", []),
        (None, []),
    ],
)
def test_a_translation_has_the_plural_forms_of_its_language(verdict, language, needed):
    assert verdict(FILES, plural(*needed, "other"), language) == "intact"
    for missing in [*needed, "other"]:
        assert verdict(FILES, plural(*{*needed, "other"} - {missing}), language) == "broken"


@pytest.mark.parametrize(
    ("source", "text", "language"),
    [
        (FILES, "In {dir} {n, plural, one {ist eine Datei} other {sind {n, number} Dateien}}", "de"),
        (FILES, plural("=0", "=1", "other"), "de"),
        (FILES, "{dir}に{n}個のファイル", "ja"),
        (FILES, "{n, plural, one {# fichier d''ici {dir}} other {# fichiers, c'est {dir}}}", "fr"),
        ("{dir}に{n}個", plural("one", "other"), "en"),
        ("{n, plural, other {Files: #}}", "{n, plural, other {Файлов: #}}", "ru"),
        ("{n, selectordinal, one {#st} two {#nd} few {#rd} other {#th}}", "{n, selectordinal, other {#.}}", "de"),
        ("{g, select, male {He} female {She} other {They}} left", "O gitti", "tr"),
        (NESTED, NESTED.replace("Her", "Ihre").replace("Theirs", "Deren").replace("file", "Datei"), "de"),
        ("{n, plural, other {# '{'a'}'}}", "{n, plural, other {'{'b'}' #}}", "de"),
        (FLUENT, "{ $n ->\n [one] Jedna karta\n [few] { $n } karty\n *[many] { $n } kart\n}", "pl"),
        (FLUENT, "{ $n } 個のタブ", "ja"),
        ("{ $n -> [one] A tab *[other] Tabs }", "{ $n -> [one] Ein Reiter *[other] Reiter }", "de"),
        ("{ -app } left", "{ -app.gender ->\n [feminine] { -app } ушла\n *[other] { -app } ушёл\n}", "ru"),
        ("{ $n } tabs", "{ $n ->\n [one] Ein Reiter\n *[other] { $n } Reiter\n}", "de"),
    ],
)
def test_a_translation_may_arrange_its_branches_freely(verdict, source, text, language):
    assert verdict(source, text, language) == "intact"


@pytest.mark.parametrize(
    ("source", "text", "language"),
    [
        (FILES, plural("eins", "other"), None),
        (FILES, plural("one", "one", "other"), "de"),
        (FILES, plural("one", "other").replace("plural", "Plural"), "de"),
        (FILES, plural("one", "other").replace("{n", "{Zahl"), "de"),
        (FILES, plural("one", "other")[:-1], "de"),
        (FILES, plural("one", "other") + "}", "de"),
        (FILES, plural("one", "other", text="x {dir}"), "de"),
        (FILES, "{n, plural, one {# x} other {# x {dir}}}", "de"),
        (FILES, plural("one", "other", text="# fichier d'{dir}"), "fr"),
        (FILES, "{n} Dateien in {dir}", "de"),
        (FILES, "{n, plural, one {файл {dir}} few {# {dir}} many {# {dir}} other {# {dir}}}", "ru"),
        (plural("=0", "one", "other"), plural("one", "other"), "de"),
        (plural("offset:1 one", "other"), plural("one", "other"), "de"),
        ("{r, select, admin {A} other {B}}", "{r, select, Chef {C} other {D}}", "de"),
        ("{g, select, male {A} other {B}}", "{g, select, männlich {C} other {D}}", "de"),
        (NESTED, NESTED.replace("<b>file</b>", "Datei"), "de"),
        ("Files", "{n, plural, one {Datei} other {Dateien}}", "de"),
        (FLUENT, FLUENT.replace("*", ""), "de"),
        (FLUENT, FLUENT.replace("[one]", "[eins]"), "de"),
        (FLUENT, FLUENT.replace("[other]", "[andere]"), "de"),
        (FLUENT, FLUENT.replace("{ $n } ", ""), "de"),
        (FLUENT, FLUENT.replace("\n", " "), "de"),
        (FLUENT, FLUENT, "ru"),
    ],
)
def test_a_changed_keyword_argument_or_structure_is_broken(verdict, source, text, language):
    assert verdict(source, text, language) == "broken"


def test_an_untranslated_branch_is_doubtful(verdict):
    source = "{role, select, admin {Owner} other {Guest}}"
    assert verdict(source, "{role, select, admin {Owner} other {Gast}}") == "doubtful"
    assert verdict(source, "{role, select, admin {Inhaber} other {Gast}}") == "intact"


@pytest.mark.parametrize(
    ("singular", "branches", "language", "expected"),
    [
        ("# file", "one {Eine Datei}", "de", "intact"),
        ("# file", "one {Un fichier}", "fr", "broken"),
        ("# file", "=0 {Aucun fichier} one {Un fichier}", "fr", "intact"),
        ("One file", "one {Un fichier}", "fr", "doubtful"),
        ("One file", "one {# fichier}", "fr", "intact"),
        ("One file", "one {Один файл} few {# файла} many {# файлов}", "ru", "broken"),
    ],
)
def test_a_singular_spells_out_its_count_only_if_it_serves_one_number(verdict, singular, branches, language, expected):
    source = f"{{n, plural, one {{{singular}}} other {{# files}}}}"
    assert verdict(source, f"{{n, plural, {branches} other {{# x}}}}", language) == expected


@pytest.mark.parametrize("source, expected", [("Sync account", "intact"), ("{ $name } account", "broken")])
def test_a_fluent_term_may_gain_grammatical_cases(verdict, source, expected):
    assert verdict(source, "{ $case ->\n   *[nom] Konto\n    [loc] koncie\n}", "pl") == expected
