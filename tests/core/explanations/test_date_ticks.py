import pytest

from tui_eval._core.explanations.date_ticks import date_ticks, days_of


@pytest.mark.parametrize(
    ("start", "end", "labels"),
    [
        ("2019-03-01", "2024-06-01", ["2020", "2022", "2024"]),
        ("2023-11-15", "2024-10-01", ["2024-01", "2024-04", "2024-07", "2024-10"]),
        ("2024-02-27 09:00", "2024-03-01", ["2024-02-28", "2024-02-29", "2024-03-01"]),
        ("2024-02-27 09:30", "2024-02-27 12:10", ["02-27 10:00", "02-27 11:00", "02-27 12:00"]),
        ("0001-01-01", "0003-06-01", ["0001", "0002", "0003"]),
    ],
)
def test_ticks_fall_on_round_dates(start, end, labels):
    ticks = date_ticks(days_of(start), days_of(end), 4)
    assert [label.zfill(4) for _, label in ticks] == labels
    assert all(days_of(start) <= day <= days_of(end) for day, _ in ticks)
