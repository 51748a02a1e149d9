import random
from dataclasses import replace

import pytest

import sysselect
from sysselect.features.corpus import plain_form
from sysselect.features.exceptions import InputError
from sysselect.features.guards import glossary as matching
from sysselect.features.guards.rules import Rule
from sysselect.features.text import reading
from sysselect.features.text.address import informal_address
from sysselect.features.text.phrases import PhraseIndex
from sysselect.features.text.reading import loosely, read_words, split_words

FOLDER = {"folder": "Ordner"}
NO_DU = [{"target": "du", "status": "forbidden"}]


def select(source, *candidates, language="en-de", **options):
    return sysselect.load_model().select(list(candidates), source, language=language, **options)


def breaches(source, text, glossary, language="en-de", **options):
    return list(map(str, select(source, text, language=language, glossary=glossary, **options).breaches))


@pytest.mark.parametrize(
    "language, term, right, wrong",
    [
        ("de", "Ordner", "In allen Ordnern", "In Ordnung"),
        ("de", "Ordner", "Der Ordnername", "Das Verzeichnis"),
        ("de", "Ordner", "Des Unterordners", "Der {Ordner}"),
        ("de", "Ordner", "Or&dner", "https://example.com/Ordner"),
        ("de", "Ordner", "<b>O</b>rdner", '<a title="Ordner">hier</a>'),
        ("de", "Ordner", "„**Ordner**“", "ordner.txt, mein_ordner und `Ordner`"),
        ("de", "Tab", "Alle Tabs", "Alle Tabellen im Tabellenblatt"),
        ("de", "Tab", "Der Browsertab", "Der Maßstab der Tabelle"),
        ("de", "Auftrag", "Die Auftragsnummer", "Der Antrag"),
        ("de", "Anlage", "Von Anlageabschreibungswerten", "Die Lage"),
        ("de", "Lage", "Die Lage", "Die Vorlage"),
        ("de", "Konto", "Ihre Konten", "Die Kontrolle"),
        ("de", "anmelden", "Melden Sie sich an, um fortzufahren", "Melden Sie Fehler an den Support"),
        ("de", "sich anmelden", "Melde dich jetzt an", "Melde dich ab und fang an"),
        ("de", "anmelden", "Um sich anzumelden", "Melden Sie es. Rufen Sie an."),
        ("de", "auswählen", "Wählen Sie die Datei, die Sie brauchen, aus.", "Wählen Sie aus der Liste"),
        ("de", "grafische Ansicht", "In grafischen Ansichten", "Grafische Daten, Ansicht"),
        ("nl", "aanmelden", "Meld u aan met uw account", "Meld u af"),
        ("es", "añadir", "Añada un archivo", "Agregue un archivo"),
        ("es", "red", "Las redes", "Reducir la pared"),
        ("en", "sign in", "Please sign them in", "Sign the form in ink"),
        ("en", "C++", "Written in C++.", "Written in C."),
        ("zh", "文件夹", "打开文件夹(&F)", "打开文件"),
        ("zh", "API", "调用API接口", "调用RAPID接口"),
        ("ja", "フォルダー", "サブフォルダを開く", "ディレクトリを開く"),
        ("ja", "タブ", "タブを閉じる", "タブレットを閉じる"),
        ("ja", "保存する", "保存します", "セーブします"),
        ("ko", "폴더", "폴더에서 열기", "디렉터리에서 열기"),
        ("th", "โฟลเดอร์", "เปิดโฟลเดอร์นี้", "เปิดแฟ้มนี้"),
        ("ar", "مجلد", "افتح المجلد", "افتح الدليل"),
        ("ar", "رسالة", "أرسل رسالتك", "أرسل خطابك"),
        ("ar", "رسالة", "وبرسائلهم", "إرسال"),
        ("ar", "كلمة المرور", "أدخل كلمةَ مرورك", "أدخل كلمة السر"),
        ("ar", "إعدادات", "في اعداداتك", "في خياراتك"),
        ("he", "הודעה", "בהודעתך", "במכתבך"),
        ("he", "מסמך", "והמסמכים", "והקבצים"),
        ("he", "שם", "מה שמך", "מה כינויך"),
        ("ko", "계정", "사용자계정으로부터", "사용자 어카운트로부터"),
        ("ko", "사용자 계정", "사용자계정을", "사용자 이름을"),
        ("ko", "비밀번호", "비밀 번호를", "암호를"),
        ("ko", "앱", "앱에서는", "프로그램에서는"),
        ("de", "Haus", "Die Modellbauhäuser", "Die Modellbauhäute"),
        ("de", "Datum", "Die Wiedervorlagedaten", "Die Wiedervorlagedatei"),
        ("de", "reiten", "Er ritt", "Der Berechnungsschritt"),
        (None, "Ordner", "In allen Ordnern", "In Ordnung"),
    ],
)
def test_a_term_is_found_as_a_whole_word_in_any_form(language, term, right, wrong):
    index = PhraseIndex(language)
    index.add(term, term, in_any_form=True)
    found = [any(index.find(loosely(read_words(text, language, "&"), language))) for text in (right, wrong)]
    assert found == [True, False]


@pytest.mark.parametrize(
    "source, term, is_asked_for",
    [
        ("Open the folders", "folder", True),
        ("Open F&older", "folder", True),
        ("Open _Folder", "folder", True),
        ("Open {folder} at www.example.com/folder", "folder", False),
        ("Save & open f&older", "folder", True),
        ('Open<x id="1"/>folder', "folder", True),
        ("{n, plural, one {folder} other {folders}}", "folder", True),
        ("Open /home/folder/notes", "folder", False),
        ("Open the table", "tab", False),
        ("Open it now", "IT", False),
        ("Open the window", "Windows", False),
        ("Turn the light off", "turn off", True),
        ("Please sign. In time", "sign in", False),
    ],
)
def test_a_term_is_asked_for_only_where_the_source_has_it(source, term, is_asked_for):
    assert bool(breaches(source, "Etwas anderes", {term: "Begriff"})) == is_asked_for


def test_a_term_is_not_looked_for_in_the_users_own_placeholders():
    assert not breaches("Open [[folder]]", "[[folder]] öffnen", FOLDER, placeholder=r"\[\[\w+\]\]")


def test_the_longer_of_two_source_terms_counts():
    glossary = {"data": "Daten", "data sheet": "Merkblatt", "sheet": "Bogen"}
    assert breaches("Open the data sheet", "Prospekt öffnen", glossary) == ['misses the term "Merkblatt"']


def test_a_term_can_be_forbidden_everywhere_in_all_its_forms():
    formal = "Wir senden Ihnen den Code durch die App."
    informal = "Wir senden dir den Code durch die App."
    chosen = select("We send you the code through the app.", informal, informal, formal, glossary=NO_DU)
    assert (chosen.text, chosen.flags) == (formal, [])
    assert breaches("We send you the code.", informal, NO_DU) == ['has the forbidden term "du"']
    assert breaches("Your files", "Deine Dateien", NO_DU)
    assert not breaches("You can go.", "Usted puede irse.", [{"target": "tú", "forbidden": True}], "en-es")


@pytest.mark.parametrize(
    "language, pronoun, informal, others",
    [
        ("fr", "tu", "Saisis ton nom|Nous t'envoyons un code|On t’a vu|Le nom de ton compte", "Un ton|A-t-il"),
        ("fr", "tu", "Ton compte|Connecte-toi", "Le ton monte|Changer de ton.|Ton de la voix|Ctrl+T et un T-shirt"),
        (
            "es",
            "tú",
            "Es tuyo|Vamos a enviarte un código|Tus datos",
            "El equipo de TI|Comparte el té|Inserte una parte",
        ),
        ("it", "tu", "I tuoi file|Ti inviamo|Per inviarti un codice", "I file aperti|Gli esperti|Converti le parti"),
        ("pt", "tu", "A tua conta|Enviamos-te um código", "A sua conta"),
        ("nl", "jij", "Voer je naam in|Jouw account", "Voer uw naam in"),
        ("pl", "ty", "Twoje konto|Wyślemy Ci kod|Witamy Cię", "Ci użytkownicy"),
        ("uk", "ти", "У твоїх файлах", "У ваших файлах"),
        ("ro", "tu", "Îți trimitem|Îţi trimitem", "Vă trimitem"),
    ],
)
def test_the_informal_pronoun_is_found_in_its_forms_and_not_their_homographs(language, pronoun, informal, others):
    def has_pronoun(text):
        return pronoun in dict(informal_address(split_words(text), text, language)).values()

    assert list(filter(has_pronoun, f"{informal}|{others}".split("|"))) == informal.split("|")


def test_a_ban_on_the_informal_pronoun_finds_its_possessive_and_spares_an_acronym():
    glossary = [{"target": "tú", "status": "forbidden"}]
    assert breaches("The team is yours", "El equipo es tuyo", glossary, "en-es")
    assert not breaches("The IT team", "El equipo de TI", glossary, "en-es")


@pytest.mark.parametrize(
    "language, right, wrong, sentence",
    [
        ("ja", "サーバー", "サーバ", "{}を再起動"),
        ("ja", "サーバ", "サーバー", "ファイル{}を再起動"),
        ("de", "E-Mail", "E Mail", "Die {} öffnen"),
        ("de", "WLAN", "Wlan", "Das {} öffnen"),
    ],
)
def test_a_forbidden_spelling_does_not_pass_for_the_right_one(language, right, wrong, sentence):
    glossary = [{"source": "thing", "target": right}, {"source": "thing", "target": wrong, "status": "forbidden"}]
    found = [breaches("Open the thing", sentence.format(each), glossary, f"en-{language}") for each in (right, wrong)]
    assert found == [[], [f'misses the term "{right}"', f'has the forbidden term "{wrong}"']]


def test_a_ban_on_a_loanwords_short_spelling_spares_the_long_one():
    glossary = [{"target": "サーバ", "status": "forbidden"}]
    assert breaches("Restart the server", "サーバを再起動", glossary, "en-ja")
    assert not breaches("Restart the server", "サーバーを再起動", glossary, "en-ja")


def test_a_ban_can_depend_on_case():
    glossary = [{"target": "Sie", "forbidden": True, "case sensitive": True}]
    assert breaches("Can you open it?", "Können Sie es öffnen?", glossary)
    assert not breaches("Can they open it?", "Können sie es öffnen?", glossary)


def test_a_term_that_is_forbidden_for_one_source_term_may_translate_another():
    glossary = [
        {"source": "folder", "target": "Verzeichnis", "status": "deprecated"},
        {"source": "root", "target": "Stammverzeichnis"},
    ]
    assert not breaches("Open the directory", "Verzeichnis öffnen", glossary)
    assert not breaches("Open the folder in the root", "Ordner im Stammverzeichnis öffnen", glossary)
    assert breaches("Open the folder in the root", "Verzeichnis im Stammverzeichnis öffnen", glossary)


def test_a_name_that_is_not_to_be_translated_stays_and_the_common_word_is_free():
    glossary = [{"source": "Smart Delivery", "status": "do not translate"}]
    candidates = ["Kluge Lieferung öffnen", "Kluge Lieferung öffnen", "Smart Delivery öffnen"]
    assert select("Open Smart Delivery", *candidates, glossary=glossary).text == candidates[2]
    assert not breaches("A smart delivery", "Eine kluge Lieferung", glossary)


def test_a_preferred_term_beats_an_admitted_one_which_has_no_flag():
    glossary = [{"source": "folder", "target": "Mappe", "status": "admitted"}, {"source": "folder", "target": "Ordner"}]
    assert select("Open folder", "Mappe öffnen", "Mappe öffnen", "Ordner öffnen", glossary=glossary).position == 2
    chosen = select("Open folder", "Verzeichnis öffnen", "Mappe öffnen", glossary=glossary)
    assert (chosen.position, chosen.flags) == (1, [])


def test_a_choice_that_misses_a_term_is_flagged_with_its_name():
    result = sysselect.combine({"a": ["Verzeichnis öffnen"]}, source=["Open folder"], language="en-de", glossary=FOLDER)
    [chosen] = result.selections
    assert chosen.flags == ["term"] and result.summary.flagged == {"term": 1}
    assert chosen.explanation()["breaches"] == {"a": ['misses the term "Ordner"']}
    assert "Ordner" in chosen.doubts[0]


def test_a_candidate_that_misses_a_term_keeps_its_vote(pool_of):
    systems = {"a": ["Verzeichnis öffnen"], "b": ["Ordner öffnen"], "c": ["Die Mappe öffnen"]}
    plain, guided = (pool_of(systems, source=["Open folder"], glossary=each) for each in (None, FOLDER))
    assert guided.votes.tolist() == plain.votes.tolist()
    assert guided.breaks(Rule.TERM).tolist() == (~guided.eligible).tolist() == [True, False, True]


@pytest.mark.parametrize("wrong", ["Der Ordner enthält 21 Dateien.", "Der Ordner enthält Dateien."])
def test_a_wrong_or_lost_number_is_worse_than_a_missed_term(wrong):
    chosen = select("The folder holds 12 files.", wrong, "Das Verzeichnis enthält 12 Dateien.", glossary=FOLDER)
    assert (chosen.position, chosen.flags) == (1, ["term"])


def test_an_engine_that_knows_the_terms_chooses_among_synonyms():
    nouns = ["Ordner", "Bericht", "Drucker", "Kalender", "Vertrag"]
    glossary = {"item": "Artikel", "tab": ["Reiter", "Registerkarte"]}
    source = [f"Item {number} of the {noun}" for number, noun in enumerate(nouns * 4)] + ["Close this tab"]

    def output(item, tab):
        return [f"{item} {number} vom {noun}" for number, noun in enumerate(nouns * 4)] + [f"{tab} schließen"]

    def last(item):
        systems = {"a": output("Ding", "Reiter"), "b": output("Stück", "Reiter"), "c": output(item, "Registerkarte")}
        return sysselect.combine(systems, source=source, language="en-de", glossary=glossary).texts[-1]

    assert (last("Artikel"), last("Teil")) == ("Registerkarte schließen", "Reiter schließen")


def test_a_rare_word_is_only_taken_apart_for_a_term_whose_letters_it_has(monkeypatch):
    index = PhraseIndex("de")
    index.add("Ordner", "Ordner")
    words = read_words("Quasarprojektordner und Quasarprojektmappe", "de")
    taken_apart = []
    monkeypatch.setattr(reading, "parts_of", lambda word, language: taken_apart.append(word) or frozenset({"ordner"}))
    assert [each.start for each in index.find(words)] == [0]
    assert taken_apart == ["quasarprojektordner"]


def test_the_index_finds_what_a_plain_search_does():
    draw = random.Random(0)
    words = ["ab", "cd", "ef", "gh"]
    for _ in range(50):
        phrases = {" ".join(draw.choices(words, k=draw.randint(1, 3))) for _ in range(6)}
        text = " ".join(draw.choices(words, k=8))
        index = PhraseIndex(None)
        for phrase in phrases:
            index.add(phrase, phrase)
        found = {phrase for each in index.find(read_words(text, None)) for phrase in each.values}
        assert found == {phrase for phrase in phrases if phrase in text}


def test_a_glossary_is_indexed_once_and_again_when_it_changes(monkeypatch):
    glossary = {"unindexed": ["neu"], "folder": ["Ordner"]}
    assert breaches("Open folder", "Mappe öffnen", glossary)
    seen = []
    monkeypatch.setattr(matching, "plain_form", lambda text: seen.append(text) or plain_form(text))
    assert breaches("Close folder", "Mappe schließen", glossary)
    assert "unindexed" not in seen
    glossary["folder"].append("Mappe")
    assert not breaches("Open folder", "Mappe öffnen", glossary)
    assert "unindexed" in seen


def test_a_glossary_needs_a_source():
    with pytest.raises(InputError, match="--glossary needs the source"):
        select(None, "Ordner öffnen", glossary=FOLDER)


def test_a_glossary_that_is_the_wrong_way_round_is_refused():
    systems = {"a": ["Ordner öffnen", "Datei speichern"]}
    with pytest.raises(InputError, match="wrong way round"):
        sysselect.combine(systems, source=["Open folder", "Save file"], glossary={"Ordner": "folder"})


def test_a_glossary_for_another_language_than_the_texts_is_refused(half):
    systems, source = half("dev")[:2]
    with pytest.raises(InputError, match="the glossary's languages do not fit"):
        sysselect.combine(systems, source=source, glossary=[{"en": "folder", "ru": "папка"}])


def test_a_model_that_stored_pairs_of_terms_opens_and_leaves_the_glossary_to_the_run(tmp_path):
    default = sysselect.load_model()
    replace(default, settings=replace(default.settings, glossary=(("folder", "Ordner"),))).save(tmp_path / "old.model")
    model = sysselect.load_model(tmp_path / "old.model")
    assert model.select(["Mappe öffnen"], "Open folder").flags == []
    assert model.select(["Mappe öffnen"], "Open folder", glossary=FOLDER).flags == ["term"]


@pytest.mark.parametrize(
    "language, terms, texts",
    [
        ("ru", "жесткий диск|жёсткий диск|жёсткий ди\u0301ск", "жёстких дисков|жестких дисков|жёстких ди\u0301сков"),
        ("ru", "учетная запись|учётная запись", "учётных записей|учетной записью"),
        ("uk", "папка|па\u0301пка", "у па\u0301пці|у папці"),
        ("ro", "ședință|şedinţă", "ședințele|şedinţele"),
        ("ro", "carte", "cărți|cărţi"),
        ("tr", "şifre", "şifreler"),
        ("de", "Größe|Grösse", "Größen|Grössen|GRÖSSE|Schriftgrössen|Schriftgrößen"),
        ("de", "Fuß|Fuss", "Füße|Füsse"),
        ("de", "große Straße|grosse Strasse", "großen Straßen|grossen Strassen"),
        ("ar", "مجلد|مُجَلَّد", "بِالْمُجَلَّدَاتِ|بالمجلدات"),
        ("he", "מסמך|מִסְמָךְ", "הַמִּסְמָכִים|המסמכים"),
    ],
)
def test_optional_marks_do_not_count_in_any_form(language, terms, texts):
    for term in terms.split("|"):
        for text in texts.split("|"):
            assert not breaches("The thing", text, {"thing": term}, f"en-{language}"), (term, text)
            assert breaches(text, "Something else", {term: "widget"}, f"{language}-en"), (term, text)


def test_a_ban_covers_optional_marks_unless_they_make_the_right_term():
    ban = {"source": "drive", "target": "жесткий диск", "status": "forbidden"}
    assert breaches("No drives", "Нет жёстких дисков", [ban], "en-ru")
    glossary = [ban, {"source": "drive", "target": "жёсткий диск"}]
    assert not breaches("No drives", "Нет жёстких дисков", glossary, "en-ru")
    assert breaches("No drives", "Нет жестких дисков", glossary, "en-ru")


def test_sharp_s_counts_in_a_ban_and_where_it_tells_words_apart():
    assert not breaches("The sizes", "Die Grössen", [{"target": "Größe", "status": "forbidden"}])
    assert not breaches("Die Maße", "The dimensions", {"Masse": "mass"}, "de-en")


def test_a_term_with_capitals_matches_without_its_optional_marks():
    glossary = [{"source": "Tree", "target": "Ёлка", "case sensitive": True}]
    assert not breaches("Open Tree", "Откройте приложение Елка", glossary, "en-ru")
