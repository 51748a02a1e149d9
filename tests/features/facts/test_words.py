import pytest

from sysselect.features.analysis import Texts
from sysselect.features.facts.common_words import guess_language
from sysselect.features.facts.negation import NEGATIONS, negations_of
from sysselect.features.guards.negation import count_negations
from sysselect.features.text.languages import default_tokenizer

# A negated sentence, and the same sentence without its negation.
SENTENCES = {
    "ar": ("لا يمكن فتح هذا الملف من هنا.", "يمكن فتح هذا الملف من هنا."),
    "cs": ("Soubor se nepodařilo uložit, ale je v koši.", "Soubor se podařilo uložit nebo je v koši."),
    "de": ("Das ist kein Fehler.", "Das ist ein Fehler."),
    "en": ("You can’t open the file.", "You can open the file."),
    "es": ("No se puede abrir el archivo.", "Se puede abrir el archivo."),
    "fi": ("Älä sammuta laitetta, kun se on päällä.", "Sammuta laite, kun se on päällä."),
    "fr": ("Le fichier n’est pas dans le dossier.", "Le fichier est dans le dossier."),
    "he": ("אני לא רוצה את זה.", "אני רוצה את זה."),
    "hi": ("यह फ़ाइल नहीं खुलती है।", "यह नई फ़ाइल खुलती है।"),
    "ja": ("ファイルを開けません。", "必ずファイルを開かなければなりません。"),
    "ko": ("파일을 열 수 없습니다.", "파일을 열 수 있습니다."),
    "pt": ("Você não pode abrir o arquivo.", "Você pode abrir o arquivo no menu."),
    "ru": ("Это не ошибка, и мы его знаем.", "Это ошибка, и мы его знаем."),
    "th": ("ไม่สามารถเปิดไฟล์ได้", "เปิดไฟล์อย่างรวดเร็ว"),
    "tr": ("İşlem için bu dosya açılmıyor.", "İşlem için bu dosya açılıyor."),
    "zh": ("请勿关闭设备。", "不过请特别注意未来的更新。"),
}


@pytest.mark.parametrize("language", SENTENCES)
def test_a_negation_is_found_and_its_lookalikes_are_not(language):
    negations = negations_of(language)
    counts = count_negations(Texts(SENTENCES[language], default_tokenizer(language)), negations)
    assert counts.plain.tolist() == [1, 0]


@pytest.mark.parametrize(
    ("language", "text"), [("de", "Das ist unmöglich."), ("en", "Go without it."), ("cs", "Nikdo")]
)
def test_what_may_stand_for_a_negation_is_implied(language, text):
    counts = count_negations(Texts([text], "13a"), negations_of(language))
    assert (counts.plain[0], counts.total[0]) == (0, 1)


@pytest.mark.parametrize("language", NEGATIONS)
def test_no_list_matches_an_empty_word(language):
    assert negations_of(language).pattern.search(" 12 . ") is None


@pytest.mark.parametrize("language", sorted(set(SENTENCES) - {"ja", "th", "zh"}))
def test_common_words_give_a_language_away(language):
    assert guess_language(SENTENCES[language]) == language
