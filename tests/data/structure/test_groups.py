import numpy as np
import pytest

from tests.data.structure.tables import crossed, found, frame, noise, shuffled

RUNS = np.repeat(np.arange(40), 6)
TRAIT = noise(40, 3)[RUNS]
DRAWN = np.random.default_rng(4).integers(40, size=240)


@pytest.mark.parametrize(
    "name", ["patient", "Subject", "customer_id", "USUBJID", "idnum", "ID", "household", "childid"]
)
def test_a_name_alone_marks_a_subject(name):
    assert found(frame(**{name: DRAWN})) == ("groups", name)


@pytest.mark.parametrize("name", ["district", "shop", "product_type", "region_id", "k", "school"])
def test_a_category_in_no_order_is_no_group(name):
    assert found(frame(**{name: DRAWN})) is None


@pytest.mark.parametrize(
    "rows",
    [
        frame(k=RUNS, height=TRAIT),
        frame(k=RUNS, visit=np.tile(np.arange(6), 40)),
        frame(k=RUNS, j=np.tile(np.arange(6), 40)),
        shuffled(frame(k=RUNS, height=TRAIT, wave=np.tile(np.arange(6), 40))),
        crossed(year=range(2000, 2012), k=[f"c{i}" for i in range(40)]),
    ],
    ids=["runs and a constant", "a visit", "a counter", "shuffled", "a panel sorted by year"],
)
def test_two_signs_of_the_layout_mark_a_subject_under_any_name(rows):
    assert found(rows) == ("groups", "k")


@pytest.mark.parametrize(
    "rows",
    [
        frame(k=RUNS),
        frame(k=DRAWN, height=noise(40)[DRAWN]),
        frame(k=RUNS, square=(RUNS - 9) ** 2, band=RUNS // 10),
        frame(k=RUNS, label=[f"n{7 * i % 40}" for i in RUNS]),
        frame(district=RUNS, region=[f"r{i % 3}" for i in RUNS]),
        frame(income=RUNS * 1000, height=TRAIT),
        frame(patient=DRAWN % 2),
        frame(child=DRAWN % 6),
        frame(id=np.arange(240)),
        frame(2400, family=np.random.default_rng(0).integers(1, 13, 2400)),
    ],
    ids=[
        "runs alone",
        "a constant alone",
        "its own square and band",
        "its own label",
        "districts in regions",
        "a measurement",
        "a flag",
        "a count of children",
        "no repeats",
        "a family's size",
    ],
)
def test_lookalikes_are_no_groups(rows):
    assert found(rows) is None


def test_subject_numbers_of_which_some_have_letters_are_found():
    codes = [f"{number}a" if number < 3 else str(number) for number in DRAWN]
    assert found(frame(subject=codes)) == ("groups", "subject")


def test_a_few_named_subjects_are_enough_with_a_sign_of_the_layout():
    assert found(frame(Subject=np.repeat(np.arange(6), 40))) == ("groups", "Subject")


def test_of_nested_columns_the_finest_subject_is_taken():
    rows = frame(school_id=RUNS // 4, pupil=RUNS, test_id=np.arange(240) // 2)
    assert found(rows) == ("groups", "pupil")
    rows = frame(school_id=RUNS // 4, k=RUNS, wave=np.tile(np.arange(6), 40))
    assert found(rows) == ("groups", "k")


def test_pupils_who_are_numbered_anew_in_each_school_are_not_the_group():
    assert found(crossed(school=range(20), pupil=range(12))) == ("groups", "school")


def test_a_subject_is_found_in_a_table_longer_than_the_sample():
    pairs = np.tile(np.arange(30_000), 2)
    rows = frame(60_000, k=pairs, year=np.repeat([2020, 2021], 30_000))
    assert found(rows) == ("groups", "k")


def test_a_subject_is_found_among_hundreds_of_columns():
    genes = {f"g{i}": noise(240, i) for i in range(300)}
    rows = frame(**genes)
    rows.insert(150, "patient", DRAWN)
    assert found(rows) == ("groups", "patient")
