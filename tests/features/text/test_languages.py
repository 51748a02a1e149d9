import pytest

from sysselect.features.text.languages import default_tokenizer, language_by_script
from sysselect.features.text.tags import parse_languages, primary_language


@pytest.mark.parametrize(
    ("code", "tokenizer"),
    [("cmn", "zh"), ("zho_Hant", "zh"), ("yue", "zh"), ("jpn", "char"), ("tha_Thai", "char"), ("deu", "13a")],
)
def test_every_code_of_a_language_finds_its_tokeniser(code, tokenizer):
    assert default_tokenizer(primary_language(parse_languages(code)[1])) == tokenizer


@pytest.mark.parametrize(
    ("texts", "language"),
    [
        (["请打开 Google Chrome 浏览器。", "", "123"], "zh"),
        (["ファイルを開きます。", "設定"], "ja"),
        (["เปิดไฟล์"], "th"),
        (["Datei öffnen", "Öffnen", "请打开这个文件然后重试。"], None),
        (["Откройте файл."], None),
        ([], None),
    ],
)
def test_an_unspaced_language_is_known_by_the_script_of_most_texts(texts, language):
    assert language_by_script(texts) == language
