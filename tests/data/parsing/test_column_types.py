from datetime import UTC, datetime

import pytest

from tests.data.files import table_of, values_of
from tui_eval._core.support.errors import InputError


@pytest.fixture
def read(tmp_path):
    def read(cells, **options):
        rows = "".join(f'"{cell}",{i % 2}\n' for i, cell in enumerate(cells))
        return table_of(tmp_path, "a,b\n" + rows, **options)

    return read


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1e3", "+2", ".5", "-4.", " 7 "], [1000, 2, 0.5, -4, 7]),
        (["1,234.5", "12,34,567", "1'000", "999"], [1234.5, 1234567, 1000, 999]),
        (["1.234,5", "0,25", "1 000"], [1234.5, 0.25, 1000]),
        (["$5", "-$1,200.50", "($3.00)", "$-2", "7"], [5, -1200.5, -3, -2, 7]),
        (["5,5 €", "1 200 €"], [5.5, 1200]),
        (["12.5%", "-50 %"], [0.125, -0.5]),
        (["3 kg", "4.5kg", "NA"], [3, 4.5, None]),
        (["−2", "3-", "(4)", "１２"], [-2, -3, -4, 12]),
        (["1", "NA", "n/a", "?", "", "#DIV/0!", "NaN", "2"], [1, *[None] * 6, 2]),
        (["TRUE", "false", "True", "NA"], [1, 0, 1, None]),
        (["NA", "EU", "", "None", " EU "], ["NA", "EU", None, "None", "EU"]),
        (["none", "missing"], ["none", "missing"]),
        (["1st", "2nd", "3rd", "1st"], ["1st", "2nd", "3rd", "1st"]),
        (["10-19", "20-29", "10-19"], ["10-19", "20-29", "10-19"]),
    ],
)
def test_cells_are_read_as_people_mean_them(read, cells, expected):
    assert values_of(read(cells))["a"] == expected


@pytest.mark.parametrize(
    ("cells", "note"),
    [
        (["1,200", "3"], "thousands are separated"),
        (["5%", "6%"], "1% is 0.01"),
        (["5 kg", "6 kg"], 'the unit "kg" is dropped'),
        (["1", "?"], '"?" is missing'),
        (["31/01/2024", "01/02/2024"], "the day comes first"),
    ],
)
def test_what_was_assumed_of_a_column_is_noted(read, cells, note):
    assert read(cells).column("a").notes == (note,)


@pytest.mark.slow
@pytest.mark.parametrize("stray", ["n.d.", "<0.1", "5k", "5%", "1,23,4", "(5", "inf", "1e999"])
def test_stray_text_is_refused_with_its_line_value_and_remedy(read, stray):
    cells = ["1.5", "2", stray, "4"]
    with pytest.raises(InputError) as caught:
        values_of(read(cells))
    assert str(caught.value).startswith(f'Column "a", line 4: "{stray}" is not a')
    assert "--missing" in str(caught.value)
    assert values_of(read(cells, missing=(stray,)))["a"] == [1.5, 2, None, 4]


def test_stray_text_in_the_first_row_is_not_taken_for_a_header(read):
    with pytest.raises(InputError, match='line 2: "twelve"'):
        values_of(read(["twelve", "2", "3", "4", "5"]))


@pytest.mark.parametrize("odd", ["5 g", "5", "$5"])
def test_mixed_units_are_refused(read, odd):
    with pytest.raises(InputError, match="line 32"):
        values_of(read([f"{i} kg" for i in range(30)] + [odd]))


def test_numbers_outnumbered_by_one_word_are_still_numbers(read):
    with pytest.raises(InputError, match="below"):
        values_of(read([*range(12), *["below"] * 40]))


@pytest.mark.parametrize(
    ("form", "kind"), [("${}", "number"), ("u{}", "text"), ("{}-01-31", "date")]
)
def test_a_column_of_many_values_is_typed_like_one_of_few(read, form, kind):
    assert read(map(form.format, range(1000, 4000))).column("a").kind == kind


def test_codes_of_which_many_have_letters_are_text(read):
    assert read([*range(100), *(f"PC {i}" for i in range(30))]).column("a").kind == "text"


@pytest.mark.parametrize("content", ["a;b\n1,234;1\n950;2\n", "a;b\n1.234;1\n950;2\n"])
def test_a_mark_that_could_be_decimal_or_thousands_is_refused(tmp_path, content):
    with pytest.raises(InputError, match="two ways") as caught:
        values_of(table_of(tmp_path, content))
    assert caught.value.field == "decimal"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "moment"),
    [
        *((text, (2024, 1, 31)) for text in ("2024-01-31", "2024/1/31", "31/01/2024", "1/31/24")),
        *((text, (2024, 1, 31)) for text in ("31 Jan 2024", "31-JAN-24", "January 31st, 2024")),
        ("01.02.2024", (2024, 2, 1)),
        ("2024-02", (2024, 2, 1)),
        ("29/02/1972", (1972, 2, 29)),
        ("1/31/2024 12:30 AM", (2024, 1, 31, 0, 30)),
        ("1/31/2024 1:30:15 PM", (2024, 1, 31, 13, 30, 15)),
        ("2024-01-31T10:00:00.5+05:30", (2024, 1, 31, 10, 0, 0, 500_000)),
        ("1903-12-17 10:35:00Z", (1903, 12, 17, 10, 35)),
    ],
)
def test_dates_count_days_since_1970(read, text, moment):
    days = datetime(*moment, tzinfo=UTC).timestamp() / 86400
    assert values_of(read([text, "NA"]))["a"] == [pytest.approx(days, abs=1e-9), None]


def test_a_date_that_does_not_exist_is_refused(read):
    with pytest.raises(InputError, match='"2023-02-29" is not a date'):
        values_of(read(["2023-02-27", "2023-02-28", "2023-02-29"]))
