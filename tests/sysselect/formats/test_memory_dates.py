from datetime import UTC, datetime

import pytest

from sysselect.features.exceptions import InputError
from sysselect.formats.memory import read_memory


def dates_of(save, *cells):
    path = save("m.csv", "source;target;date\n" + "".join(f"Save;Sichern;{cell}\n" for cell in cells))
    return [unit.date for unit in read_memory(path, "utf-8", ("en", "de"))]


@pytest.mark.parametrize(
    "cell",
    [
        "25/03/2024",
        "3/25/24 12:00 AM",
        "25.03.2024",
        "2024/03/25",
        "25-Mar-24",
        "March 25, 2024",
        "2024年3月25日",
        "2024년 3월 25일 (월) 00:00",
        "25. März 2024",
        "25 de marzo de 2024",
        "25 марта 2024 г.",
        "25.03.2024 00:00 Uhr",
        "2024-03-25 00:00:00 UTC",
        "45376",
        "1711324800",
    ],
)
def test_a_date_is_read_as_spreadsheets_spell_it(save, cell):
    assert dates_of(save, cell, "n/a") == [datetime(2024, 3, 25, tzinfo=UTC).timestamp(), None]


def test_one_date_shows_the_order_of_the_others(save):
    assert dates_of(save, "1/2/2024", "1/13/2024")[0] == datetime(2024, 1, 2, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ("2/1/2024", "the day or the month"),
        *((cell, "cannot be read") for cell in ("Mitte 2024", "2024年春", "令和6年3月2日")),
    ],
)
def test_dates_in_doubt_are_refused(save, other, cause):
    with pytest.raises(InputError, match=cause):
        dates_of(save, "1/2/2024", other)


@pytest.mark.parametrize("name", ["Last modified", "updated_at", "Datum", "Geändert am", "更新日"])
def test_the_date_of_the_last_change_is_found_under_its_usual_names(save, name):
    path = save("m.csv", f"source,target,created,{name}\nSave,Sichern,2020-01-01,2024-03-25\n")
    (unit,) = read_memory(path, "utf-8", ("en", "de"))
    assert unit.date == datetime(2024, 3, 25, tzinfo=UTC).timestamp()
