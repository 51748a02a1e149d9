import pytest

import sysselect
from sysselect import InputError
from sysselect.features.guards import system_text

SOURCE = ["Save changes", "Delete the account", "Open the settings", "Sign out", "Yes", "Administration", "New window"]
LABELS = {
    "de": "Änderungen speichern|Konto löschen|Einstellungen öffnen|Abmelden|Ja|Verwaltung|Neues Fenster",
    "de2": "Änderungen sichern|Das Konto entfernen|Optionen öffnen|Ausloggen|Ja|Verwaltung|Neues Fenster",
    "fr": "Enregistrer|Supprimer le compte|Ouvrir les paramètres|Se déconnecter|Oui|Gestion|Nouvelle fenêtre",
    "Hans": "保存更改|删除账户|打开设置|退出|是|管理|新窗口",
    "Hans2": "保存修改|删除帐号|打开设定|注销|是|管理|新建窗口",
    "Hant": "儲存變更|刪除帳戶|開啟設定|登出|是|管理|新視窗",
    "ja": "変更を保存する|アカウントを削除する|設定を開く|サインアウト|はい|管理|新しいウィンドウ",
    "hi": "बदलाव सहेजें|खाता हटाएं|सेटिंग खोलें|बाहर निकलें|हाँ|व्यवस्था देखें|नई खिड़की",
    "mr": "बदल जतन करा|खाते हटवा|सेटिंग्ज उघडा|बाहेर पडा|होय|व्यवस्थापन पहा|नवीन चौकट",
    "Cyrl": "Сачувај измене|Обриши налог|Отвори подешавања|Одјави се|Да|Управљање|Нови прозор",
    "Latn": "Sačuvaj izmene|Obriši nalog|Otvori podešavanja|Odjavi se|Da|Upravljanje|Novi prozor",
}


def systems(*names):
    return {name: LABELS[name].split("|") for name in names}


@pytest.mark.parametrize("source", [None, SOURCE])
@pytest.mark.parametrize(
    ("names", "language", "cause"),
    [
        (("de", "fr"), None, "language: de is in de, and fr is in fr"),
        (("Hans", "ja"), None, "language: Hans is in zh, and ja is in ja"),
        (("Hans", "Hant"), None, "script: Hans is in Hans, and Hant is in Hant"),
        (("Hans", "Hant"), "en-zh", "script: Hans is in Hans, and Hant is in Hant"),
        (("Cyrl", "Latn"), None, "script: Cyrl is in Cyrl, and Latn is in Latn"),
        (("Cyrl", "Latn"), "en-sr", "script: Cyrl is in Cyrl, and Latn is in Latn"),
    ],
)
def test_systems_that_differ_with_no_majority_are_refused(names, language, cause, source):
    with pytest.raises(InputError, match=f"the systems differ in {cause};"):
        sysselect.combine(systems(*names), source=source, language=language)
    assert sysselect.combine(systems(*names), source=source, language=language, guards=False).texts


@pytest.mark.parametrize(
    ("names", "language"),
    [
        (("fr", "de"), "en-de"),
        (("de", "fr"), "en-fr"),
        (("mr", "hi"), "en-hi"),
        (("ja", "Hans", "Hans2"), None),
        (("fr", "de", "de2"), None),
        (("Hant", "Hans", "Hans2"), None),
        (("Hant", "Hans", "Hans2"), "en-zh"),
    ],
)
def test_a_system_in_another_language_than_the_job_wins_no_label(caplog, names, language):
    result = sysselect.combine(systems(*names), source=SOURCE, language=language, weights={names[0]: 1000})
    assert names[0] not in {each.system for each in result.selections}
    assert f"{names[0]} is in another language or script" in caplog.text


@pytest.mark.parametrize(("names", "language"), [(("de", "fr"), "en-es"), (("de", "de2"), "en-fr")])
def test_labels_of_which_none_is_in_the_named_language_are_refused(names, language):
    with pytest.raises(InputError, match="but the translations are in de"):
        sysselect.combine(systems(*names), source=SOURCE, language=language)


def test_one_long_refusal_does_not_condemn_a_system(caplog):
    refusal = "That line quotes the words of a well known song, which nobody should spread any further."
    failing = [refusal, *systems("de2")["de2"][1:3]]
    sysselect.combine({"a": failing, "b": systems("de")["de"][:3]}, source=SOURCE[:3], language="en-de")
    assert "another language" not in caplog.text


def test_engines_of_one_language_pass(caplog):
    assert sysselect.combine(systems("de", "de2")).texts
    assert "another language" not in caplog.text


@pytest.mark.parametrize("failure", [None, "I'm sorry, but I can't help with translating this text."])
def test_an_engine_that_fails_on_a_stretch_or_refuses_has_no_other_language(half, caplog, failure):
    test = half("test")
    one, other, *_ = test.systems.values()
    count = len(one) // 2
    failed = [failure] * len(one) if failure else test.source[:count] + one[count:]
    assert sysselect.combine({"a": failed, "b": other}).texts
    assert "another language" not in caplog.text


def test_sound_systems_in_the_named_language_need_no_identifier(half, monkeypatch):
    monkeypatch.delattr(system_text, "identify")
    test = half("test")
    assert sysselect.combine(test.systems, source=test.source, language="en-de").texts
