import pytest

DOGS = "{n} dog | {n} dogs"
FILTER = "Text files|*.txt|All files|*.*"


@pytest.mark.parametrize(
    "source, text, language, expected",
    [
        (DOGS, "{n} Hund | {n} Hunde", "de", "intact"),
        (DOGS, "{n} pies | {n} psy | {n} psów", "pl", "intact"),
        (DOGS, "{n} Hund {n} Hunde", "de", "broken"),
        (DOGS, "{n} Hunde", "de", "broken"),
        (DOGS, "{n}匹の犬", "ja", "intact"),
        (DOGS, "{n}匹の犬 {n}匹の犬", "ja", "broken"),
        ("One apple|:count apples", "Ein Apfel, :count Äpfel", "de", "broken"),
        ("car | cars", "Auto Autos", "de", "broken"),
        ("One entry|Many entries", "Einträge", "de", "broken"),
        ("{0} None|[1,*] Some", "{0} Keine [1,*] Einige", "de", "broken"),
        ("car | cars", "車", "ja", "intact"),
        (FILTER, "Textdateien|*.txt|Alle Dateien|*.*", "de", "intact"),
        (FILTER, "Textdateien|*.txt|Alle Dateien", "de", "broken"),
        ("Home | The Daily News", "Startseite – The Daily News", "de", "intact"),
    ],
)
def test_the_bars_that_a_program_needs_stay(verdict, source, text, language, expected):
    assert verdict(source, text, language) == expected
